"""A cup on one box. It stores who takes part and which match decides each fixture.

The results are read from those matches, so the cup follows an undo, a correction or a deletion.
"""

import random
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pydantic import ValidationError

from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup, Team
from device.storage.names import name_key
from device.table.table import Stale, Table
from referee.geometry import Sides
from referee.inputs import InputError, Model, validate
from referee.match import Match
from referee.messages import Message
from referee.tournament.fixtures import Fixture, Result
from referee.tournament.names import typed_name
from referee.tournament.standings import Standing
from referee.tournament.teams import Entrant
from referee.tournament.tournament import Tournament

PREFERENCE = "cup"
MOST_ENTRANTS = 16

HOW_MANY = Message("cup_size", "A cup needs from 2 to %(most)s names.", {"most": MOST_ENTRANTS})
NEVER_ENDS = Message("cup_never_ends", "To keep only the score, choose a time limit or a number of goals.")
ALREADY_ON = Message("cup_on", "A cup is already on. End it first.")

_changing = threading.Lock()


class Cup(Model):
    entrants: tuple[Team, ...]
    """In the order of the draw."""
    kind: Literal["round_robin", "knock_out"]
    setup: MatchSetup
    """Of every match, without the names."""
    matches: dict[str, str] = {}  # noqa: RUF012
    """The id of each fixture's match, by the fixture's key."""


@dataclass(frozen=True)
class CupProgress:
    """An entrant is known by their place in `cup.entrants`."""

    cup: Cup
    fixtures: list[Fixture]
    standings: list[Standing]
    champions: list[int]
    at_table: Fixture | None
    """The fixture whose match is on the Table and is not over."""
    to_play: list[Fixture]
    """Those whose entrants are known, in order. A knock-out match that ended level is among them."""


def stored_cup(journal: Journal) -> Cup | None:
    with suppress(ValidationError):
        return Cup.model_validate(journal.preference(PREFERENCE))
    return None


def begin_cup(table: Table, names: Sequence[str], kind: str, setup: MatchSetup) -> None:
    """Makes the draw. Raises InputError for names or rules with which no cup could be played."""
    if not 2 <= len(names) <= MOST_ENTRANTS:
        raise InputError(HOW_MANY)
    entrants: dict[str, Team] = {}
    for name in map(typed_name, names):
        if name_key(name) in entrants:
            raise InputError(Message("cup_name_twice", "“%(name)s” is there twice.", {"name": name}))
        entrants[name_key(name)] = Team(name=name)
    if kind == "knock_out":
        setup = setup.model_copy(update={"rules": setup.rules | {"shootout_when_level": True}})
    settings = Match.on(table.shelf.get(setup.board), setup.rules).rules.settings
    if settings.score_only and not (settings.first_to or setup.time_limit_s):
        raise InputError(NEVER_ENDS)
    drawn = random.sample(list(entrants.values()), len(entrants))
    cup = validate(Cup, {"entrants": drawn, "kind": kind, "setup": setup.without_names()})
    with _changing:
        if stored_cup(table.journal):
            raise InputError(ALREADY_ON)
        table.journal.keep_preference(PREFERENCE, cup.model_dump(mode="json"))


def end_cup(journal: Journal) -> bool:
    """Its matches stay in the history. False while the disk refuses."""
    with _changing:
        return journal.erase([], preferences={PREFERENCE: None})


def cup_progress(table: Table) -> CupProgress | None:
    cup, live = stored_cup(table.journal), table.snapshot
    if cup is None:
        return None
    entered = [Entrant(name=each.name, pupils=(each.name,)) for each in cup.entrants]
    tournament = Tournament.of(entered, cup.kind)
    results = {key: _result(table.journal, match_id) for key, match_id in cup.matches.items()}
    fixtures = tournament.fixtures({key: result for key, result in results.items() if result})
    to_play = [each for each in fixtures if len(each.teams) == 2 and not tournament.draw.settled(each)]
    on_table = (each for each in to_play if cup.matches.get(each.key) == live.match_id)
    at_table = None if live.match.over else next(on_table, None)
    standings, champions = tournament.standings(fixtures), tournament.champions(fixtures)
    return CupProgress(cup, fixtures, standings, champions, at_table, to_play)


def play_fixture(table: Table, key: str, version: int) -> None:
    """Sets up the fixture's match, in place of any result that it had. Raises Stale for an outdated page."""
    with _changing:
        progress = cup_progress(table)
        fixtures = progress.fixtures if progress else []
        fixture = next((each for each in fixtures if each.key == key and len(each.teams) == 2), None)
        if not (progress and fixture):
            raise Stale
        if fixture == progress.at_table:
            return
        cup = progress.cup
        home, away = (cup.entrants[number] for number in fixture.teams)
        table.new_match(cup.setup.model_copy(update={"teams": Sides[Team](home=home, away=away)}), version)
        cup = cup.model_copy(update={"matches": cup.matches | {key: table.snapshot.match_id}})
        table.journal.keep_preference(PREFERENCE, cup.model_dump(mode="json"))


def _result(journal: Journal, match_id: str) -> Result | None:
    record = journal.match(match_id)
    state = record.state if record else None
    return Result(score=state["score"], shootout=state["shootout"]) if state and state["winner"] else None
