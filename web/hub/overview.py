"""The room as JSON: briefly for the hub's own screens, and in full for other programs."""

from device.classroom.hub.competition import Sheet
from device.classroom.hub.hub import Hub, Overview
from device.classroom.hub.roster import Presence
from device.classroom.protocol.messages import TableState
from referee.inputs import Json
from referee.messages import Message, Translate

NAME_IN_USE = Message("two_tables", "Two tables have this name. Rename one on its settings page.")
NEEDS_A_WINNER = Message(
    "needs_a_winner", "A knock-out match ended level. Give it a winner on the Tournament page."
)


def tables_json(overview: Overview) -> Json:
    def entry(table: Presence) -> Json:
        said = table.state.model_dump(exclude={"format", "session"}) if table.state else {"state": None}
        about = {"name": table.name, "online": table.online, "hosted": table.hosted, "status": status(table)}
        return {**about, **said, "clock_s": round(table.clock_s(overview.now), 1)}

    return {"tables": [entry(table) for table in overview.tables]}


def screen_json(hub: Hub, problem: Message | None, translate: Translate) -> Json:
    overview = hub.overview
    addresses = {name: f"/tables/{hosted.id}/" for name, hosted in hub.hosted.items()}
    # With tablets alone, nobody misses the broker.
    boxes_expected = not addresses or len(overview.tables) > len(addresses)
    level = overview.sheet and overview.sheet.needs_a_winner
    notices = [overview.warning, problem if boxes_expected else None, NEEDS_A_WINNER if level else None]
    return {
        "tables": [
            {**_card(table, overview, translate), "address": addresses.get(table.name)}
            for table in overview.tables
        ],
        "left_s": overview.left_s,
        "notices": [notice.say(translate) for notice in notices if notice],
        "sheet": overview.sheet.serial if overview.sheet else None,
    }


def status(table: Presence) -> str:
    """The one thing that the teacher most needs to know of it."""
    state = table.state
    if not table.online or state is None:
        return "no_tablet" if table.hosted else "offline"
    if state.question:
        return "question"
    if state.in_play:
        return "paused" if state.paused else "playing"
    return "ready" if state.state.awaiting == "start" else "finished"


def _is_friendly(name: str, state: TableState, sheet: Sheet | None) -> bool:
    """Whether, during a tournament, the table's match is not one that counts."""
    if sheet is None or not sheet.under_way:
        return False
    fixture = sheet.at_tables.get(name)
    return fixture is None or sheet.ticket(fixture.key) != state.fixture


def _card(table: Presence, overview: Overview, translate: Translate) -> Json:
    card: Json = {"name": table.name, "status": status(table)}
    if state := table.state:
        problem = translate(state.problem) if state.problem and table.online else None
        card |= {
            "teams": state.teams.model_dump(),
            "score": state.state.score.model_dump(),
            "shootout": state.state.shootout.model_dump(),
            "winner": state.state.winner,
            "clock_s": round(table.clock_s(overview.now), 1),
            "running": state.running and table.online,
            "friendly": state.in_play and _is_friendly(table.name, state, overview.sheet),
            "muted": state.muted,
            "camera": state.camera,
            "problem": NAME_IN_USE.say(translate) if table.clashes else problem,
        }
    return card
