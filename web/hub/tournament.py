"""The tournament's pages, from the class list to the champion."""

import random
from typing import Annotated, Literal, TypeVar

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from device.classroom.hub.competition import Sheet
from device.classroom.hub.dispatch import REST_S
from device.classroom.hub.hub import NO_CLASS, Hub
from device.classroom.protocol.messages import MatchRules
from referee.actions import Goals
from referee.inputs import InputError, Model, validate
from referee.messages import Message
from referee.tournament.class_list import FILE_LIMIT_BYTES, pupil_name, read_class_file
from referee.tournament.fixtures import Result
from referee.tournament.teams import LARGEST_TEAM, make_teams
from referee.tournament.tournament import Tournament
from web.common.app import add_to_menu
from web.common.downloads import csv_bytes, download
from web.common.guard import Denied, accepts, public
from web.common.languages import translator
from web.hub import spreadsheets
from web.hub.forms import read_form

FORM_FIELDS_BYTES = 8 << 10
USUAL_MATCH_S = 7 * 60
"""For the estimate of the time needed. Billon's rule sheet says 4 to 10 minutes."""
T = TypeVar("T")
Kind = Literal["round_robin", "knock_out"]
TeamSize = Annotated[int, Field(ge=1, le=LARGEST_TEAM)]

NOTHING_SENT = Message(
    "nothing_sent", "No match could be sent: every table is busy or offline, or every team is playing."
)


class ClassForm(Model):
    names: str = ""
    size: TeamSize
    kind: Kind


class DrawForm(Model):
    size: TeamSize | None = None
    """Without it, the teams stay as they are."""
    kind: Kind


class Switches(Model):
    automatic: bool | None = None
    ended: bool | None = None


class FixtureForm(Model):
    fixture: str


class ResultForm(FixtureForm):
    home: Goals
    away: Goals
    home_shootout: Goals = 0
    away_shootout: Goals = 0


class TeamForm(Model):
    team: int
    name: str = ""
    pupils: str = ""


class LateForm(Model):
    pupils: str = ""
    as_team: bool = False


def tournament_pages(hub: Hub) -> Blueprint:
    pages = Blueprint("tournament", __name__, url_prefix="/tournament")
    add_to_menu(pages, "page", Message("tournament", "Tournament"), "trophy", 20)
    _add_reading(pages, hub)
    _add_drawing(pages, hub)
    _add_running(pages, hub)
    return pages


def _sheet(hub: Hub) -> Sheet:
    if (sheet := hub.sheet) is None:
        raise Denied(404, NO_CLASS)
    return sheet


def _add_reading(pages: Blueprint, hub: Hub) -> None:
    def show(template: str) -> str:
        overview = hub.overview
        online = {table.name for table in overview.tables if table.online}
        chosen = overview.match_rules or MatchRules()
        match_s = (chosen.time_limit_s or USUAL_MATCH_S) + REST_S
        return render_template(template, sheet=overview.sheet, online=online, chosen=chosen, match_s=match_s)

    @pages.get("")
    def page() -> ResponseReturnValue:
        return show("hub/tournament.html" if hub.sheet else "hub/class-list.html")

    @pages.get("/progress")
    def progress() -> ResponseReturnValue:
        return show("hub/progress.html")

    @pages.get("/leaders")
    @public
    def leaders() -> ResponseReturnValue:
        """For the projector: without the PIN it names teams, but not who is in them."""
        return show("hub/leaders.html")

    @pages.get("/sheet")
    def sheet() -> ResponseReturnValue:
        return render_template("hub/sheet.html", sheet=_sheet(hub))

    @pages.get("/<any(standings, results):name>.csv")
    def spreadsheet(name: str) -> ResponseReturnValue:
        rows = spreadsheets.standings if name == "standings" else spreadsheets.results
        return download(csv_bytes(rows(_sheet(hub), translator())), f"{name}.csv")


def _add_drawing(pages: Blueprint, hub: Hub) -> None:
    @pages.post("/class")
    @accepts(FILE_LIMIT_BYTES + FORM_FIELDS_BYTES)
    def read_class() -> ResponseReturnValue:
        form, upload = read_form(ClassForm), request.files.get("file")
        if hub.sheet:
            raise Denied(409, Message("class_exists", "There is a class already. Delete it first."))
        try:
            pupils = read_class_file(upload.read() if upload else form.names.encode())
        except InputError as error:
            raise InputError(error.cause, upload.filename if upload else None) from None
        hub.draw(Tournament.of(make_teams(_shuffled(pupils), form.size, translator()), form.kind))
        return {}

    @pages.post("/draw")
    def draw_again() -> ResponseReturnValue:
        form, teams = read_form(DrawForm), _sheet(hub).tournament.teams
        if form.size:
            pupils = [pupil for team in teams for pupil in team.pupils]
            teams = make_teams(_shuffled(pupils), form.size, translator())
        hub.draw(Tournament.of(_shuffled([team for team in teams if team.pupils]), form.kind))
        return {}

    @pages.post("/team")
    def change_team() -> ResponseReturnValue:
        form = read_form(TeamForm)
        with hub.competition() as competition:
            tournament = competition.sheet.tournament
            competition.change(tournament=tournament.with_team(form.team, form.name, _lines(form.pupils)))
        return {}

    @pages.post("/late")
    def add_late() -> ResponseReturnValue:
        form = read_form(LateForm)
        pupils = _lines(form.pupils) or [pupil_name("")]
        with hub.competition() as competition:
            tournament = competition.sheet.tournament
            if form.as_team:
                tournament = tournament.with_late_team(pupils, competition.sheet.begun, translator())
            else:
                for pupil in pupils:
                    tournament = tournament.with_late_pupil(pupil)
            competition.change(tournament=tournament)
        return {}

    @pages.post("/delete")
    def delete() -> ResponseReturnValue:
        hub.delete_class()
        return {}


def _add_running(pages: Blueprint, hub: Hub) -> None:
    @pages.post("/send")
    def send() -> ResponseReturnValue:
        if not (sent := hub.send_out()):
            raise Denied(409, NOTHING_SENT)
        return {"sent": sent}

    @pages.post("/switch")
    def switch() -> ResponseReturnValue:
        form = read_form(Switches)
        with hub.competition() as competition:
            if form.automatic is not None:
                competition.change(automatic=form.automatic)
            if form.ended is not None:
                tournament = competition.sheet.tournament
                competition.change(tournament=tournament.model_copy(update={"ended": form.ended}))
        return {}

    @pages.post("/result")
    def enter_result() -> ResponseReturnValue:
        form = read_form(ResultForm)
        score = {"home": form.home, "away": form.away}
        shootout = {"home": form.home_shootout, "away": form.away_shootout}
        result = {"score": score, "shootout": shootout} if form.home == form.away else {"score": score}
        with hub.competition() as competition:
            competition.enter(form.fixture, validate(Result, result))
        return {}

    @pages.post("/again")
    def play_again() -> ResponseReturnValue:
        with hub.competition() as competition:
            competition.play_again(read_form(FixtureForm).fixture)
        return {}


def _shuffled(items: list[T]) -> list[T]:
    return random.sample(items, len(items))


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]
