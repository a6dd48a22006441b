"""What the teacher takes away: sheets to print, spreadsheets, and the guide."""

from collections import Counter

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from device.classroom.hub.classes import NO_CLASS
from device.classroom.hub.hub import Hub
from device.classroom.hub.sheet import Sheet
from device.classroom.protocol.messages import MatchRules
from referee.messages import Message
from referee.surveys import SURVEYS
from web.common.app import add_to_menu
from web.common.downloads import spreadsheet
from web.common.guard import Denied, public
from web.common.languages import translator
from web.hub import spreadsheets

MOST_GOALS_CHARTED = 6
"""The chart's last row is this many or more."""


def printing_pages(hub: Hub) -> Blueprint:
    pages = Blueprint("printing", __name__)
    add_to_menu(pages, "guide", Message("teachers_guide", "Guide"), "question", 16)

    def current() -> Sheet:
        if (sheet := hub.sheet) is None:
            raise Denied(404, NO_CLASS)
        return sheet

    @pages.get("/guide")
    @public
    def guide() -> ResponseReturnValue:
        return render_template("hub/guide.html")

    @pages.get("/tournament/<any(sheet, certificates):name>")
    def sheet(name: str) -> ResponseReturnValue:
        return render_template(f"hub/{name}.html", sheet=current())

    @pages.get("/tournament/worksheet")
    def worksheet() -> ResponseReturnValue:
        sheet, game = current(), (hub.overview.lesson.match_rules or MatchRules()).game
        played = [fixture for fixture in sheet.fixtures if fixture.result]
        notes = [note for fixture in played if (note := sheet.booking(fixture).latest)]
        scores = [fixture.result.score for fixture in played if fixture.result]
        goals = Counter(min(score.home + score.away, MOST_GOALS_CHARTED) for score in scores)
        return render_template(
            "hub/worksheet.html",
            sheet=sheet,
            survey=SURVEYS.get(game),
            counts=sum((Counter(note.counts) for note in notes if note.game == game), Counter[str]()),
            goals=[goals[count] for count in range(MOST_GOALS_CHARTED + 1)],
        )

    @pages.get("/tournament/<any(standings, results):name>.<any(csv, xlsx):kind>")
    def rows(name: str, kind: str) -> ResponseReturnValue:
        listed = spreadsheets.standings if name == "standings" else spreadsheets.results
        return spreadsheet(listed(current(), translator()), f"{name}.{kind}")

    return pages
