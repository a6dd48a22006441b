"""The tournament's page, and what the teacher does while it is under way."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from device.classroom.hub.hub import Hub
from device.classroom.hub.sheet import Sheet
from device.classroom.protocol.messages import MatchRules
from referee.actions import Goals
from referee.inputs import Json, Model, validate
from referee.messages import Message
from referee.tournament.fixtures import Result
from referee.tournament.names import require_room_for_pupils, typed_name
from referee.tournament.planning import CHANGEOVER_S
from web.common.app import add_to_menu
from web.common.guard import Denied, public, unlocked
from web.common.languages import say, translator
from web.hub.forms import read_form
from web.hub.spreadsheets import mark_of

UNTIMED_MATCH_S = 7 * 60
"""For the estimate of the time needed, when there is no time limit."""

NOTHING_SENT = Message(
    "nothing_sent", "No match could be sent: every table is busy or offline, or every team is playing."
)


class TournamentSwitches(Model):
    automatic: bool | None = None
    ended: bool | None = None


class FixtureForm(Model):
    fixture: str
    confirmed: bool = False
    """The teacher accepts that later matches are cancelled."""


class ResultForm(FixtureForm):
    home: Goals
    away: Goals
    home_shootout: Goals = 0
    away_shootout: Goals = 0


class ConsentForm(FixtureForm):
    accepted: bool


class TeamForm(Model):
    team: int
    name: str = ""
    pupils: str = ""
    drops_out: bool = False


class LateForm(Model):
    pupils: str = ""
    as_team: bool = False


def tournament_pages(hub: Hub) -> Blueprint:
    pages = Blueprint("tournament", __name__, url_prefix="/tournament")
    add_to_menu(pages, "page", Message("tournament", "Tournament"), "trophy", 11)
    pages.add_app_template_global(mark_of)
    _add_showing(pages, hub)
    _add_teams(pages, hub)
    _add_results(pages, hub)
    return pages


def _add_showing(pages: Blueprint, hub: Hub) -> None:
    def show(template: str) -> str:
        overview = hub.overview
        chosen = overview.lesson.match_rules or MatchRules()
        return render_template(
            template,
            overview=overview,
            sheet=overview.sheet,
            online={table.name for table in overview.tables if table.online},
            chosen=chosen,
            round_s=(chosen.time_limit_s or UNTIMED_MATCH_S) + CHANGEOVER_S,
            asked_round=request.args.get("round", 0, int),
        )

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

    @pages.get("/teams")
    @public
    def teams() -> ResponseReturnValue:
        """For the projector, likewise."""
        sheet = hub.sheet
        return {
            "teams": _line_ups(sheet, unlocked()) if sheet else [],
            "finished": bool(sheet and sheet.finished),
        }


def _line_ups(sheet: Sheet, with_pupils: bool) -> list[Json]:
    tournament, readings = sheet.tournament, sheet.school_class.readings
    return [
        {
            "name": tournament.public_name(number),
            "present": bool(team.pupils),
            "pupils": [{"name": name, "reading": readings.get(name)} for name in team.pupils if with_pupils],
        }
        for number, team in enumerate(tournament.teams)
    ]


def _add_teams(pages: Blueprint, hub: Hub) -> None:
    @pages.post("/team")
    def change_team() -> ResponseReturnValue:
        form = read_form(TeamForm)
        with hub.competition() as competition:
            pupils = [] if form.drops_out else _lines(form.pupils)
            competition.change(
                tournament=competition.sheet.tournament.with_team(form.team, form.name, pupils)
            )
        return {}

    @pages.post("/late")
    def add_late() -> ResponseReturnValue:
        form = read_form(LateForm)
        pupils = [typed_name(line) for line in _lines(form.pupils) or [""]]
        with hub.competition() as competition:
            sheet, joined = competition.sheet, []
            changed = sheet.tournament
            require_room_for_pupils(len(pupils) + sum(len(team.pupils) for team in changed.teams))
            if form.as_team:
                changed = changed.with_late_team(pupils, sheet.begun, translator())
                joined = [len(changed.teams) - 1] * len(pupils)
            for pupil in () if form.as_team else pupils:
                joined.append(changed.team_with_room())
                changed = changed.with_late_pupil(pupil)
            competition.change(tournament=changed)
            news = [
                _where(competition.sheet, pupil, team) for pupil, team in zip(pupils, joined, strict=True)
            ]
        return {"said": " ".join(map(say, news))}


def _where(sheet: Sheet, pupil: str, team: int) -> Message:
    values = {"pupil": pupil, "team": sheet.tournament.teams[team].name}
    for table, fixture in sheet.at_tables.items():
        if team in fixture.teams:
            return Message(
                "joined_at", "%(pupil)s has joined %(team)s, at %(table)s.", values | {"table": table}
            )
    return Message("joined_team", "%(pupil)s has joined %(team)s.", values)


def _add_results(pages: Blueprint, hub: Hub) -> None:
    @pages.post("/send")
    def send() -> ResponseReturnValue:
        if not (sent := hub.send_out()) and hub.overview.tables:
            raise Denied(409, NOTHING_SENT)
        return {"sent": sent}

    @pages.post("/switch")
    def switch() -> ResponseReturnValue:
        form = read_form(TournamentSwitches)
        with hub.competition() as competition:
            if form.automatic is not None:
                competition.change(automatic=form.automatic)
            if form.ended is False:  # Or the lesson's clock would end it again at once.
                competition.change(lesson_s=None)
            if form.ended is not None:
                competition.end(form.ended)
        return {}

    @pages.post("/result")
    def enter_result() -> ResponseReturnValue:
        form = read_form(ResultForm)
        score = {"home": form.home, "away": form.away}
        shootout = {"home": form.home_shootout, "away": form.away_shootout}
        given = {"score": score, "shootout": shootout} if form.home == form.away else {"score": score}
        with hub.competition() as competition:
            _warn(competition.sheet, form, result := validate(Result, given))
            competition.enter(form.fixture, result)
        return {}

    @pages.post("/consent")
    def consent() -> ResponseReturnValue:
        form = read_form(ConsentForm)
        with hub.competition() as competition:
            sheet = competition.sheet
            if form.accepted and (latest := sheet.booking(sheet.fixture(form.fixture)).latest):
                _warn(sheet, form, latest.result)
            competition.settle(form.fixture, form.accepted)
        return {}

    @pages.post("/again")
    def play_again() -> ResponseReturnValue:
        form = read_form(FixtureForm)
        with hub.competition() as competition:
            _warn(competition.sheet, form, None)
            competition.play_again(form.fixture)
        return {}


def _warn(sheet: Sheet, form: FixtureForm, result: Result | None) -> None:
    """Refuses a change that cancels later matches, until the teacher has confirmed it."""
    if not form.confirmed and (undone := sheet.undone_by(sheet.fixture(form.fixture).key, result)):
        names = (
            " – ".join(sheet.tournament.teams[team].name for team in fixture.teams) for fixture in undone
        )
        values = {"matches": ", ".join(names)}
        raise Denied(
            409, Message("needs_confirming", "This cancels later matches: %(matches)s. Go on?", values)
        )


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]
