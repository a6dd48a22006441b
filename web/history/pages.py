"""The pages and API of one table's past matches, on its own box or on the hub that hosts it."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from device.storage.backup import erase_from_copies
from device.storage.journal import Journal, MatchRecord, is_whole
from device.table.table import Table
from device.watching.replays import Replays
from referee.messages import Message
from web.common.app import under_table_prefix
from web.common.downloads import spreadsheet
from web.common.guard import Denied
from web.history import exports
from web.history.games import story_of
from web.history.keepsakes import add_keepsakes

MATCHES_A_PAGE = 30
LAST_PAGE = 100_000

NO_SUCH_MATCH = Message("no_such_match", "That match is not in the history.")
NOT_ERASED = Message(
    "not_erased",
    "The disk is full or read-only, so this is not erased yet. "
    "If Touchline is switched off before the disk works again, it will come back.",
)


def history_pages(source: Callable[[], tuple[Table, Journal]], replays: Replays | None = None) -> Blueprint:
    """`source` is asked during a request, with any prefix's URL variables in `g.table_args`."""
    pages = Blueprint("history", __name__)
    under_table_prefix(pages, own_variables=("match_id", "number"))
    pages.add_app_template_global(exports.team_name)

    def journal() -> Journal:
        return source()[1]

    def record_of(match_id: str) -> MatchRecord:
        record = journal().match(match_id)
        if record is None or record.state is None:
            raise Denied(404, NO_SUCH_MATCH)
        return record

    _add_pages(pages, source, record_of, replays)
    add_keepsakes(pages, journal, record_of, replays)

    @pages.get("/api/matches")
    def matches_json() -> ResponseReturnValue:
        return {"format": exports.EXPORT_FORMAT, "matches": list(map(exports.summary, journal().matches()))}

    def matches_sheet(ending: str) -> ResponseReturnValue:
        return spreadsheet(exports.match_rows(journal().matches()), f"touchline-matches.{ending}")

    @pages.get("/api/matches/<match_id>")
    def match_json(match_id: str) -> ResponseReturnValue:
        return exports.report(record_of(match_id), journal().entries(match_id))

    def match_sheet(ending: str, match_id: str) -> ResponseReturnValue:
        rows = exports.timeline_rows(record_of(match_id), journal().entries(match_id))
        return spreadsheet(rows, f"touchline-{match_id}.{ending}")

    for ending in ("csv", "xlsx"):
        pages.add_url_rule(f"/api/matches.{ending}", f"matches_{ending}", partial(matches_sheet, ending))
        pages.add_url_rule(
            f"/api/matches/<match_id>.{ending}", f"match_{ending}", partial(match_sheet, ending)
        )
    return pages


def _add_pages(
    pages: Blueprint,
    source: Callable[[], tuple[Table, Journal]],
    record_of: Callable[[str], MatchRecord],
    replays: Replays | None,
) -> None:
    def live_id() -> str | None:
        """The match that is being played now."""
        snapshot = source()[0].snapshot
        return snapshot.match_id if snapshot.in_play else None

    def match_page(match_id: str, asking: bool = False) -> str:
        record, journal = record_of(match_id), source()[1]
        entries = journal.entries(match_id)
        story = story_of(record, entries)
        g.own_url = url_for(".match", match_id=match_id)
        return render_template(
            "history/match.html",
            record=record,
            story=story,
            filmed=[goal for goal in story.goals() if replays and replays.of_goal(match_id, goal.number)],
            # A play that comes between the two reads is no damage.
            whole=is_whole(record, entries) or record != record_of(match_id),
            damaged_copy=bool(journal.damaged_copies()),
            live=match_id == live_id(),
            asking=asking,
        )

    @pages.get("/history")
    def matches() -> ResponseReturnValue:
        page, journal = min(max(request.args.get("page", 0, int), 0), LAST_PAGE), source()[1]
        records = journal.matches(MATCHES_A_PAGE + 1, page * MATCHES_A_PAGE)
        return render_template(
            "history/matches.html",
            records=records[:MATCHES_A_PAGE],
            page=page,
            older=len(records) > MATCHES_A_PAGE,
            live_id=live_id(),
            damaged=bool(journal.damaged_copies()),
            warning=None if journal.saved else journal.warning,
        )

    @pages.get("/history/<match_id>")
    def match(match_id: str) -> ResponseReturnValue:
        return match_page(match_id)

    @pages.post("/history/<match_id>/delete")
    def delete(match_id: str) -> ResponseReturnValue:
        table, journal = source()
        snapshot = table.snapshot
        if match_id == snapshot.match_id and snapshot.locked:
            raise Denied(409, snapshot.locked)
        if match_id == live_id() and request.form.get("seen_as") == "past":  # An undo has reopened it since.
            return match_page(match_id, asking=True), 409
        # The copies go first, so that after a power cut there is still a match to delete.
        data = journal.path.parent if journal.path and journal.match(match_id) else None
        copies_done = not data or erase_from_copies(data, match_id) & journal.delete_damaged_copies(
            [match_id]
        )
        table.delete_match(match_id)
        if not (journal.saved and copies_done):
            raise Denied(507, NOT_ERASED)
        return redirect(url_for(".matches"))

    @pages.post("/history/delete-damaged")
    def delete_damaged() -> ResponseReturnValue:
        if not source()[1].delete_damaged_copies():
            raise Denied(507, NOT_ERASED)
        return redirect(url_for(".matches"))
