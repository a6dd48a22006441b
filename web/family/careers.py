"""A lasting player's record and figures, worked out from the matches in which the name stands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from device.storage.journal import Journal, MatchRecord
from device.storage.names import is_of_a_class, name_key, names_in, sides_by_name
from device.storage.players import LastingPlayer
from device.storage.schema import UNUSABLE_ROW
from referee.geometry import SIDES, Side, other
from web.history.games import story_of
from web.history.story import Story

MATCHES_IN_FIGURES = 30
"""The latest of each game. Every ruling of them is read for the page, and children's habits change."""


@dataclass(frozen=True)
class Appearance:
    """A finished match, as one of its players saw it. Team-mates share their side's figures."""

    record: MatchRecord
    side: Side
    rivals: frozenset[str]
    """The keys of the names on the other side."""

    @property
    def outcome(self) -> str:
        assert self.record.state
        return {self.side: "won", "draw": "drawn"}.get(self.record.state["winner"], "lost")

    @property
    def goals(self) -> int:
        """Without a head start or a shoot-out."""
        assert self.record.state
        head_start = int(self.record.setup.rules.get(f"head_start_{self.side}", 0))
        return max(0, int(self.record.state["score"][self.side]) - head_start)


@dataclass(frozen=True)
class GameFigures:
    """Of a player's latest matches of one game, oldest first. None in which only the score was kept."""

    game: str
    story: type[Story]
    shots: list[int]
    goals: list[int]
    habit_counts: list[int]


def counted_matches(journal: Journal) -> list[MatchRecord]:
    """Newest first. A class's matches and practice count for nobody."""
    finished = (record for record in journal.matches() if record.state and record.state["winner"])
    return [record for record in finished if not (is_of_a_class(record.setup) or record.setup.is_practice)]


def appearances(player: LastingPlayer, records: Iterable[MatchRecord]) -> list[Appearance]:
    found = []
    for record in records:
        sides = sides_by_name(record.setup)
        if side := sides.get(player.key):
            found.append(
                Appearance(record, side, frozenset(key for key in sides if sides[key] == other(side)))
            )
    return found


def outcomes(played: Iterable[Appearance], against: LastingPlayer | None = None) -> Counter[str]:
    return Counter(each.outcome for each in played if against is None or against.key in each.rivals)


def figures(journal: Journal, played: Sequence[Appearance]) -> list[GameFigures]:
    by_game: dict[str, list[tuple[type[Story], int, int, list[int]]]] = {}
    for each in played:
        matches = by_game.setdefault(each.record.board["game"], [])
        if len(matches) < MATCHES_IN_FIGURES and not each.record.setup.rules.get("score_only"):
            with suppress(*UNUSABLE_ROW):
                story = story_of(each.record, journal.entries(each.record.id))
                shots = sum(shot["side"] == each.side for shot in story.shots())
                # A goal that was added by a correction has no shot in the journal.
                matches.insert(
                    0, (type(story), max(shots, each.goals), each.goals, story.habit_counts(each.side))
                )
    return [_summed(game, matches) for game, matches in by_game.items() if matches]


def unclaimed_names(records: Iterable[MatchRecord], players: Iterable[LastingPlayer]) -> list[str]:
    """The people in these matches who are not lasting players, most recent first."""
    names: dict[str, str] = {}
    for record in records:
        for team in (record.setup.teams[side] for side in SIDES):
            for name in team.players or names_in(team):
                names.setdefault(name_key(name), name)
    taken = {player.key for player in players}
    return [name for key, name in names.items() if key not in taken and any(map(str.isalnum, name))]


def _summed(game: str, matches: Sequence[tuple[type[Story], int, int, list[int]]]) -> GameFigures:
    stories, shots, goals, habits = zip(*matches, strict=True)
    return GameFigures(game, stories[0], list(shots), list(goals), list(map(sum, zip(*habits, strict=True))))
