"""Past matches: the list, each one's timeline, and their exports."""

import json
from collections.abc import Iterable, Iterator

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from device.box import Box
from device.storage.journal import Entry, MatchRecord
from referee.geometry import SIDES, Side
from referee.inputs import Json
from referee.messages import Message
from web.common.app import add_to_menu
from web.common.downloads import csv_bytes, download
from web.common.guard import Denied
from web.common.languages import say, translator

EXPORT_FORMAT = 1
MATCHES_A_PAGE = 30
LAST_PAGE = 100_000

NO_SUCH_MATCH = Message("no_such_match", "That match is not in the history.")
SIDE_NAMES = {"home": Message("home", "Blue team"), "away": Message("away", "Yellow team")}

MATCH_COLUMNS = (
    "id began game board home away home_goals away_goals home_shootout away_shootout winner clock_s"
)
TIMELINE_COLUMNS = "number clock_s source action call side team why home_goals away_goals stands"


def history_pages(box: Box) -> Blueprint:
    pages = Blueprint("history", __name__)
    add_to_menu(pages, "matches", Message("history", "Past matches"), "trophy", 30)
    pages.add_app_template_global(team_name)

    def record_of(match_id: str) -> MatchRecord:
        record = box.journal.match(match_id)
        if record is None or record.state is None:
            raise Denied(404, NO_SUCH_MATCH)
        return record

    def report(match_id: str) -> Json:
        record = record_of(match_id)
        entries = timeline(box.journal.entries(match_id))
        return {"format": EXPORT_FORMAT, **_summary(record), "board": record.board, "entries": entries}

    @pages.get("/history")
    def matches() -> ResponseReturnValue:
        page = min(max(request.args.get("page", 0, int), 0), LAST_PAGE)
        records = box.journal.matches(MATCHES_A_PAGE + 1, page * MATCHES_A_PAGE)
        older = len(records) > MATCHES_A_PAGE
        return render_template(
            "history/matches.html", records=records[:MATCHES_A_PAGE], page=page, older=older
        )

    @pages.get("/history/<match_id>")
    def match(match_id: str) -> ResponseReturnValue:
        return render_template("history/match.html", record=record_of(match_id))

    @pages.post("/history/<match_id>/delete")
    def delete(match_id: str) -> ResponseReturnValue:
        box.table.delete_match(match_id)
        return redirect(url_for(".matches"))

    @pages.get("/api/matches")
    def matches_json() -> ResponseReturnValue:
        return {"format": EXPORT_FORMAT, "matches": [_summary(record) for record in box.journal.matches()]}

    @pages.get("/api/matches.csv")
    def matches_csv() -> ResponseReturnValue:
        rows = map(_match_row, box.journal.matches())
        return download(csv_bytes([MATCH_COLUMNS.split(), *rows]), "touchline-matches.csv")

    @pages.get("/api/matches/<match_id>")
    def match_json(match_id: str) -> ResponseReturnValue:
        return report(match_id)

    @pages.get("/api/matches/<match_id>.csv")
    def match_csv(match_id: str) -> ResponseReturnValue:
        rows = _timeline_rows(record_of(match_id), timeline(box.journal.entries(match_id)))
        return download(csv_bytes([TIMELINE_COLUMNS.split(), *rows]), f"touchline-{match_id}.csv")

    return pages


def team_name(record: MatchRecord, side: Side) -> str:
    return record.setup.teams[side].name or say(SIDE_NAMES[side])


def timeline(entries: Iterable[Entry]) -> list[Json]:
    """The entries in the reader's language. One `stands` unless it was refused, undone, or is an undo."""
    translate = translator()
    lines: list[Json] = []
    standing: list[Json] = []
    for entry in entries:
        calls = [call | {"why": translate(call["why"])} for call in entry.ruling["calls"]]
        line: Json = entry.as_json() | {"calls": calls, "stands": False}
        lines.append(line)
        if entry.refused:
            continue
        if line["action"]["do"] != "undo":
            standing.append(line)
        elif standing:
            standing.pop()
    for line in standing:
        line["stands"] = True
    return lines


def _summary(record: MatchRecord) -> Json:
    return {
        "id": record.id,
        "began": record.began,
        "game": record.board["game"],
        "setup": record.setup.model_dump(mode="json"),
        "clock_s": round(record.clock_s, 1),
        "state": record.state,
    }


def _match_row(record: MatchRecord) -> list[object]:
    assert record.state
    tallies = [record.state[tally][side] for tally in ("score", "shootout") for side in SIDES]
    names = [team_name(record, side) for side in SIDES]
    about = [record.id, record.began, record.board["game"], record.board["name"]]
    return [*about, *names, *tallies, record.state["winner"], round(record.clock_s)]


def _timeline_rows(record: MatchRecord, lines: Iterable[Json]) -> Iterator[list[object]]:
    """A row for each call, and one for an action that made none."""
    for line in lines:
        played = [
            line["number"],
            line["clock_s"],
            line["source"],
            json.dumps(line["action"], ensure_ascii=False),
        ]
        after = [*(line["state"]["score"][side] for side in SIDES), int(line["stands"])]
        for call in line["calls"] or [{}]:
            side = call.get("side")
            team = team_name(record, side) if side in SIDES else None
            yield [*played, call.get("call"), side, team, call.get("why"), *after]
