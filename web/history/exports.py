"""Past matches as JSON and as rows for a spreadsheet. Programs read the rows, so a new column goes last."""

import json
from collections.abc import Iterable, Iterator, Sequence

from device.storage.journal import Entry, MatchRecord
from referee.games import GAMES
from referee.geometry import SIDES, Side
from referee.inputs import Json
from referee.messages import Message
from web.common.languages import say, translator
from web.history.story import standing

EXPORT_FORMAT = 1
SIDE_NAMES = {"home": Message("home", "Blue team"), "away": Message("away", "Yellow team")}

MATCH_COLUMNS = (
    "id began game board home away home_goals away_goals home_shootout away_shootout winner clock_s period"
)
TIMELINE_COLUMNS = (
    "number clock_s source action call side team why home_goals away_goals stands "
    "period home_shootout away_shootout"
)

Rows = Iterator[list[object]]


def team_name(record: MatchRecord, side: Side) -> str:
    return record.setup.teams_shown(translator())[side].name or say(SIDE_NAMES[side])


def summary(record: MatchRecord) -> Json:
    return {
        "id": record.id,
        "began": record.began,
        "game": record.board["game"],
        "setup": record.setup.model_dump(mode="json")
        | {"rules": _changed_defaults(record) | record.setup.rules},
        "clock_s": round(record.clock_s, 1),
        "state": record.state,
    }


def report(record: MatchRecord, entries: Sequence[Entry]) -> Json:
    return {"format": EXPORT_FORMAT, **summary(record), "board": record.board, "entries": timeline(entries)}


def timeline(entries: Sequence[Entry]) -> list[Json]:
    """The entries in the reader's language. One `stands` unless it was refused, undone, or is an undo."""
    translate, stands = translator(), {entry.number for entry in standing(entries)}
    return [
        entry.as_json()
        | {
            "calls": [call | {"why": translate(call["why"])} for call in entry.ruling["calls"]],
            "stands": entry.number in stands,
        }
        for entry in entries
    ]


def match_rows(records: Iterable[MatchRecord]) -> Rows:
    yield [*MATCH_COLUMNS.split()]
    for record in records:
        state = record.state
        assert state
        about = [record.id, record.began, record.board["game"], record.board["name"]]
        names = [team_name(record, side) for side in SIDES]
        tallies = [*_tally(state, "score"), *_tally(state, "shootout")]
        yield [*about, *names, *tallies, state["winner"], round(record.clock_s), state["period"]]


def timeline_rows(record: MatchRecord, entries: Sequence[Entry]) -> Rows:
    """A row for each call, and one for an action that made none.

    The tallies are those after the action; the period is the one in which it was played.
    """
    yield [*TIMELINE_COLUMNS.split()]
    period = None
    for line in timeline(entries):
        state = line["state"]
        played = [
            line["number"],
            line["clock_s"],
            line["source"],
            json.dumps(line["action"], ensure_ascii=False),
        ]
        after = [
            *_tally(state, "score"),
            int(line["stands"]),
            period or state["period"],
            *_tally(state, "shootout"),
        ]
        for call in line["calls"] or [{}]:
            side = call.get("side")
            team = team_name(record, side) if side in SIDES else None
            yield [*played, call.get("call"), side, team, call.get("why"), *after]
        period = state["period"]


def _changed_defaults(record: MatchRecord) -> Json:
    """Always spelt out, since an export that leaves such a setting out means its former default."""
    game = GAMES[record.board["game"]]
    return {name: game.settings_model.model_fields[name].default for name in game.former_settings}


def _tally(state: Json, key: str) -> list[object]:
    return [state[key][side] for side in SIDES]
