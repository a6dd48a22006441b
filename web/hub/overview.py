"""The room as JSON: briefly for the hub's own screens, and in full for other programs."""

from collections.abc import Iterator

from device.classroom.hub.hub import Hub, Overview
from device.classroom.hub.roster import Presence
from device.classroom.hub.sheet import Sheet
from device.classroom.protocol.messages import TableState
from referee.game import NIL_NIL
from referee.geometry import SIDES
from referee.inputs import Json
from referee.messages import Message, Translate
from referee.tournament.fixtures import Fixture

NAMESAKE = Message(
    "namesake",
    "Another box asks for this name. Rename it, or, if it replaces this table, "
    "remove this one on Add tables.",
)
NEEDS_A_WINNER = Message(
    "needs_a_winner", "A knock-out match ended level. Give it a winner on the Tournament page."
)
DISPUTED = Message("disputed", "A table has changed a finished result. Decide on the Tournament page.")
TIME_IS_UP = Message(
    "countdown_over",
    "The countdown has run out, so no match is sent automatically. Set a new one, or clear it.",
)
NOT_ERASED_HERE = Message(
    "not_erased",
    "The hub's disk is full or read-only, so the names are still on it. "
    "Free some space and leave the hub on.",
)


def tables_in_use(overview: Overview) -> list[Presence]:
    """Those that are online; before any is, all that the hub knows."""
    return [table for table in overview.tables if table.online] or overview.tables


def tables_json(overview: Overview) -> Json:
    def entry(table: Presence) -> Json:
        said = table.state.model_dump(exclude={"format", "session"}) if table.state else {"state": None}
        about = {"name": table.name, "online": table.online, "hosted": table.hosted, "status": status(table)}
        return {**about, **said, "clock_s": round(table.clock_s(overview.now), 1)}

    return {"tables": [entry(table) for table in overview.tables]}


def screen_json(hub: Hub, problem: Message | None, translate: Translate) -> Json:
    overview = hub.overview
    addresses = {name: f"/tables/{hosted.id}/" for name, hosted in hub.hosted.items()}
    return {
        "tables": [
            {**_card(table, overview, translate), "address": addresses.get(table.name)}
            for table in overview.tables
        ],
        "left_s": overview.left_s,
        "notices": [notice.say(translate) for notice in _notices(overview, problem) if notice],
        "sheet": overview.sheet.serial if overview.sheet else None,
    }


def status(table: Presence) -> str:
    """The one thing that the teacher most needs to know of it."""
    state = table.state
    if table.paper:
        return "no_device"
    if not table.online or state is None:
        return "no_tablet" if table.hosted else "offline"
    if state.question:
        return "question"
    if state.in_play:
        return "paused" if state.paused else "playing"
    return "ready" if state.state.awaiting == "start" else "finished"


def _notices(overview: Overview, broker_problem: Message | None) -> Iterator[Message | None]:
    yield overview.warning if overview.erased_here else NOT_ERASED_HERE
    if not overview.tables or any(table.kept.kind == "box" for table in overview.tables):
        yield broker_problem
    if names := ", ".join(overview.not_paused):
        yield Message("not_paused", "The pause did not reach: %(tables)s.", {"tables": names})
    if names := ", ".join(overview.yet_to_erase):
        yield Message(
            "yet_to_erase",
            "A deleted class's names are still at: %(tables)s. Each erases them when it next connects.",
            {"tables": names},
        )
    if sheet := overview.sheet:
        yield NEEDS_A_WINNER if sheet.needs_a_winner else None
        yield DISPUTED if sheet.disputed else None
        if names := ", ".join(_holding_up(sheet, overview)):
            yield Message("holding_up", "The next round is waiting for: %(tables)s.", {"tables": names})
        stalled = overview.left_s == 0 and sheet.school_class.automatic and not sheet.finished
        yield TIME_IS_UP if stalled else None


def _holding_up(sheet: Sheet, overview: Overview) -> list[str]:
    """The tables that are not playing their Swiss fixture, although another has finished its own."""
    rounds = {fixture.round for fixture in sheet.at_tables.values()}
    if not sheet.tournament.rounds_to_pair or not any(f.result and f.round in rounds for f in sheet.fixtures):
        return []
    idle = (table for table in overview.tables if status(table) not in ("playing", "finished", "no_device"))
    return [table.name for table in idle if table.name in sheet.at_tables]


def _card(table: Presence, overview: Overview, translate: Translate) -> Json:
    sheet, state = overview.sheet, table.state
    card: Json = {"name": table.name, "status": status(table), "clock_s": 0}
    if state:
        card |= _match_of(state, table.online, translate) | {"clock_s": round(table.clock_s(overview.now), 1)}
    if table.namesake:
        card["problem"] = NAMESAKE.say(translate)
    if sheet is None:
        return card
    shown = sheet.by_key.get(sheet.key_of(state.fixture or "") or "") if state else None
    booked = sheet.at_tables.get(table.name)
    if booked and booked is not shown and not (state and state.in_play):
        return card | _yet_to_play(table, booked, sheet, overview)
    counts = shown is not None and (shown is booked or shown.result is not None)
    card["friendly"] = bool(state and state.in_play and not counts)
    if shown and counts:
        card["numbers"] = dict(zip(SIDES, shown.teams, strict=True))
        if (
            shown.result and state and not state.in_play
        ):  # What counts, whatever the table has made of it since.
            card |= shown.result.model_dump(include={"score", "shootout"}) | {"winner": shown.result.winner}
    return card


def _match_of(state: TableState, online: bool, translate: Translate) -> Json:
    return {
        "teams": state.teams.model_dump(),
        **state.state.model_dump(include={"score", "shootout", "winner"}),
        "running": state.running and online,
        "held": state.held,
        "muted": state.muted,
        "camera": state.camera,
        "problem": translate(state.problem) if state.problem and online else None,
    }


def _yet_to_play(table: Presence, fixture: Fixture, sheet: Sheet, overview: Overview) -> Json:
    """A fixture that no device reports: at a paper table, or at one that has yet to take it."""
    numbers = dict(zip(SIDES, fixture.teams, strict=True))
    clock = table.paper_clock
    timed = clock is not None and clock.ticket == sheet.ticket(fixture.key)
    rules = overview.lesson.match_rules
    limits = [sheet.booking(fixture).limit_s, rules.time_limit_s if rules else None]
    return {
        "numbers": numbers,
        "teams": {side: sheet.tournament.public_name(number) for side, number in numbers.items()},
        "score": None if table.paper else NIL_NIL.model_dump(),
        "shootout": None,
        "winner": None,
        "clock_s": round(table.clock_s(overview.now), 1) if timed else 0,
        "running": bool(timed and clock and clock.running),
        "limit_s": min(filter(None, limits), default=None),
    }
