"""A lasting player's record and figures, worked out from the matches in which the name stands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from device.storage.journal import Journal, MatchRecord
from device.storage.names import ERASED, is_of_a_class, name_key, names_in, sides_by_name
from device.table.players import LastingPlayer
from referee.geometry import SIDES, Side, other
from web.history.games import STORIES, story_of
from web.history.story import Story

MATCHES_IN_FIGURES = 30
"""The latest of each game. Every ruling of them is read for the page, and children's habits change."""


@dataclass(frozen=True)
class PlayedMatch:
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


def appearances(player: LastingPlayer, records: Iterable[MatchRecord]) -> list[PlayedMatch]:
    found = []
    for record in records:
        sides = sides_by_name(record.setup)
        if side := sides.get(player.key):
            found.append(
                PlayedMatch(record, side, frozenset(key for key in sides if sides[key] == other(side)))
            )
    return found


def outcomes(played: Iterable[PlayedMatch], against: LastingPlayer | None = None) -> Counter[str]:
    return Counter(each.outcome for each in played if against is None or against.key in each.rivals)


def figures(journal: Journal, played: Sequence[PlayedMatch]) -> list[GameFigures]:
    """For each game, the one last played first."""
    refereed = [each for each in played if not each.record.setup.rules.get("score_only")]
    games = dict.fromkeys(each.record.board["game"] for each in refereed)
    return [
        _figures_of(game, journal, [each for each in refereed if each.record.board["game"] == game])
        for game in games
    ]


def unclaimed_names(journal: Journal, players: Iterable[LastingPlayer]) -> list[str]:
    """The people in past matches who are not lasting players, most recent first.

    No name from a class's match is among them: the first release left a class's friendly matches unmarked.
    """
    setups = [record.setup for record in journal.matches()]
    taken = {player.key for player in players}
    for setup in filter(is_of_a_class, setups):
        taken |= {name_key(name) for side in SIDES for name in names_in(setup.teams[side])}
    names: dict[str, str] = {}
    for team in (setup.teams[side] for setup in setups for side in SIDES):
        for name in team.players or names_in(team):
            names.setdefault(name_key(name), name)
    return [
        name
        for key, name in names.items()
        if key not in taken and ERASED not in name and any(map(str.isalpha, name))
    ]


def _figures_of(game: str, journal: Journal, played: Sequence[PlayedMatch]) -> GameFigures:
    story_type = STORIES.get(game, Story)
    figures = GameFigures(game, story_type, [], [], [0] * len(story_type.habit_labels))
    for each in reversed(played[:MATCHES_IN_FIGURES]):
        story = story_of(each.record, journal.entries(each.record.id))
        shots = sum(shot["side"] == each.side for shot in story.shots())
        figures.shots.append(max(shots, each.goals))  # A goal that a correction added has no shot.
        figures.goals.append(each.goals)
        for bar, count in enumerate(story.habit_counts(each.side)):
            figures.habit_counts[bar] += count
    return figures
