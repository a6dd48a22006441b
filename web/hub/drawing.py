"""From a class list to teams, a draw and a plan for the lesson; and saving, opening and deleting a class."""

import random
from collections.abc import Sequence
from typing import Annotated, Literal, TypeVar

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from device.classroom.hub.classes import CLASS_IS_OPEN
from device.classroom.hub.hosting import MOST_HOSTED
from device.classroom.hub.hub import Hub
from device.classroom.protocol.messages import MatchRules
from referee.games import GAMES
from referee.inputs import Model
from referee.tournament.planning import Plan, propose, team_count
from referee.tournament.teams import LARGEST_TEAM, Entrant, make_teams, named_teams, own_groups, share_out
from referee.tournament.tournament import DrawKind, Tournament
from web.common.guard import Denied, accepts
from web.common.languages import translator
from web.hub.class_lists import REQUEST_LIMIT_BYTES, list_json, requested_list
from web.hub.forms import read_form
from web.hub.joining import AddedKind, numbered_table
from web.hub.overview import NOT_ERASED_HERE, tables_in_use

PUPILS_A_TABLE = 4
T = TypeVar("T")
Minutes = Annotated[int, Field(ge=5, le=180)]


class DrawForm(Model):
    """Whatever is left out is proposed."""

    size: Annotated[int, Field(ge=1, le=LARGEST_TEAM)] | Literal["groups"] | None = None
    """`groups` are the list's own, or in a new draw the teams as they are."""
    kind: DrawKind | None = None
    minutes: Minutes | None = None
    """Without them, the tournament is not fitted to a lesson."""
    tables: Annotated[int, Field(ge=1, le=400)] | None = None
    table_kind: AddedKind = "hosted"
    game: str | None = None
    checked: bool = False
    """The teacher has seen what was read."""


class LessonForm(Model):
    minutes: Minutes | None = None
    """Without them, one more round."""


class ClassForm(Model):
    class_id: str | None = None
    name: str = ""


def drawing_pages(hub: Hub) -> Blueprint:
    pages = Blueprint("drawing", __name__)
    _add_reading(pages, hub)
    _add_keeping(pages, hub)
    return pages


def _add_reading(pages: Blueprint, hub: Hub) -> None:
    @pages.post("/api/class-list")
    @accepts(REQUEST_LIMIT_BYTES)
    def class_list() -> ResponseReturnValue:
        return list_json(requested_list(), translator())

    @pages.post("/tournament/preview")
    @accepts(REQUEST_LIMIT_BYTES)
    def preview() -> ResponseReturnValue:
        form, read = read_form(DrawForm, others_allowed=True), requested_list()
        pupils, groups = [pupil.name for pupil in read.pupils], own_groups(read.pupils)
        tables = _table_count(hub, form, len(pupils))
        teams = _teams(form, pupils, groups, tables) if len(pupils) > 1 else ()
        plan = propose(len(teams), tables, 60 * form.minutes, form.kind) if teams and form.minutes else None
        shown = {"read": read, "groups": groups, "teams": teams, "plan": plan, "tables": tables, "form": form}
        return {
            "html": render_template(
                "hub/preview.html", sheet_number=request.form.get("sheet", 0, int), **shown
            )
        }

    @pages.post("/tournament/class")
    @accepts(REQUEST_LIMIT_BYTES)
    def make_class() -> ResponseReturnValue:
        form, read = read_form(DrawForm, others_allowed=True), requested_list()
        pupils = [pupil.name for pupil in read.pupils]
        if read.doubts and (len(pupils) < 2 or not form.checked):
            raise Denied(400, read.doubts[0])
        tables = _table_count(hub, form, len(pupils))
        teams = _teams(form, pupils, own_groups(read.pupils), tables)
        with hub.classes() as classes:
            if classes.open:
                raise Denied(409, CLASS_IS_OPEN)
            if form.minutes and (missing := tables - len(hub.overview.tables)) > 0:
                hub.add_tables(missing, numbered_table, form.table_kind)
            _draw(
                hub,
                form,
                teams,
                tables,
                {pupil.name: pupil.reading for pupil in read.pupils if pupil.reading},
            )
        return {}

    @pages.post("/tournament/draw")
    def draw_again() -> ResponseReturnValue:
        form = read_form(DrawForm)
        with hub.competition() as competition:
            present = [team for team in competition.sheet.tournament.teams if team.pupils]
            pupils = [pupil for team in present for pupil in team.pupils]
            tables, same = (
                _table_count(hub, form, len(pupils)),
                form.size in (None, "groups") and len(present) > 1,
            )
            _draw(hub, form, _shuffled(present) if same else _teams(form, pupils, [], tables), tables, {})
        return {}

    @pages.post("/tournament/lesson")
    def play_on() -> ResponseReturnValue:
        """Another lesson of the same league, or one more Swiss round."""
        minutes = read_form(LessonForm).minutes
        with hub.competition() as competition:
            competition.end(False)
            tournament = competition.sheet.tournament
            rounds = tournament.rounds_to_pair + 1
            if minutes:
                teams = max(2, len(tournament.teams) - len(tournament.gone))
                plan = propose(teams, len(tables_in_use(hub.overview)) or teams, 60 * minutes, "swiss")
                rounds = plan.rounds
                hub.set_countdown(None)
                _set_rules(hub, None, plan)
            lesson = {"lesson_s": minutes and 60 * minutes, "lesson_begun": False, "automatic": False}
            competition.change(tournament=tournament.with_rounds_to_pair(rounds), **lesson)
        return {}


def _add_keeping(pages: Blueprint, hub: Hub) -> None:
    @pages.post("/tournament/save")
    def save() -> ResponseReturnValue:
        with hub.classes() as classes:
            classes.save(read_form(ClassForm).name)
        return {}

    @pages.post("/tournament/open")
    def reopen() -> ResponseReturnValue:
        with hub.classes() as classes:
            classes.reopen(read_form(ClassForm).class_id or "")
        return {}

    @pages.post("/tournament/delete")
    def delete() -> ResponseReturnValue:
        if not hub.delete_class(read_form(ClassForm).class_id):
            raise Denied(507, NOT_ERASED_HERE)
        return {}


def _table_count(hub: Hub, form: DrawForm, pupils: int) -> int:
    return form.tables or len(tables_in_use(hub.overview)) or min(MOST_HOSTED, pupils // PUPILS_A_TABLE) or 1


def _teams(form: DrawForm, pupils: list[str], groups: list[list[str]], tables: int) -> tuple[Entrant, ...]:
    if form.size == "groups" and groups:
        return named_teams(groups, translator())
    if isinstance(form.size, int):
        return make_teams(_shuffled(pupils), form.size, translator())
    return share_out(_shuffled(pupils), team_count(len(pupils), tables), translator())


def _draw(hub: Hub, form: DrawForm, teams: Sequence[Entrant], tables: int, readings: dict[str, str]) -> None:
    if form.minutes is None:
        hub.draw(Tournament.of(teams, form.kind or "round_robin"), readings)
        _set_rules(hub, form.game, None)
        return
    plan = propose(len(teams), tables, 60 * form.minutes, form.kind)
    hub.draw(Tournament.of(teams, plan.kind).with_rounds_to_pair(plan.rounds), readings, 60 * form.minutes)
    hub.set_countdown(None)
    _set_rules(hub, form.game, plan)


def _set_rules(hub: Hub, game: str | None, plan: Plan | None) -> None:
    """Changes the game and the time limit, and keeps the teacher's other rules where they still apply."""
    lesson = hub.overview.lesson
    rules, board = lesson.match_rules or MatchRules(), lesson.board
    if game in GAMES and game != rules.game:
        rules, board = rules.model_copy(update={"game": game, "rules": {}}), None
    elif not plan:
        return
    hub.set_rules(rules.model_copy(update={"time_limit_s": plan.match_s} if plan else {}), board=board)


def _shuffled(items: list[T]) -> list[T]:
    return random.sample(items, len(items))
