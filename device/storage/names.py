"""Finding a person's name in a match's set-up, and taking it out."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from device.storage.match_setup import MatchSetup, Team
from referee.geometry import SIDES, Side, Sides
from referee.tournament.names import LONGEST_NAME

ERASED = "…"
JOINED_BEFORE = "と対"
JOINED_AFTER = "の|と|対|ちゃん|くん|さん|チーム"
"""Japanese has no spaces, so a name also ends where "'s", "and", "against", a title or "team" begins."""


def name_key(name: str) -> str:
    """Two names agree if their keys do: letter case, width and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def names_in(team: Team) -> list[str]:
    """A family often types one person's name as the team's."""
    return [name for name in (team.name, *team.players) if name]


def is_of_a_class(setup: MatchSetup) -> bool:
    return bool(setup.class_id or setup.fixture)


def sides_by_name(setup: MatchSetup) -> dict[str, Side]:
    """By `name_key`. It has no pupil of a class, and no name that stands on both sides."""
    if is_of_a_class(setup):
        return {}
    home, away = ({name_key(name) for name in names_in(setup.teams[side])} for side in SIDES)
    return {key: "home" if key in home else "away" for key in home ^ away}


@dataclass(frozen=True)
class NameEraser:
    name: str
    spared: Collection[str] = ()
    """The keys of other people's names, which stay whole even if they have this one in them."""

    def from_label(self, label: str) -> str:
        """The name goes where it is a word of its own, as in "Mia's team" but not in "Miami"."""
        if self._is_the_name(label):
            return ERASED
        name = r"\s+".join(map(re.escape, unicodedata.normalize("NFKC", self.name).split()))
        word = rf"(?:(?<![\w-])|(?<=[{JOINED_BEFORE}])){name}(?:(?![\w-])|(?={JOINED_AFTER}))"
        erased, found = re.subn(word, ERASED, unicodedata.normalize("NFKC", label), flags=re.IGNORECASE)
        return erased[:LONGEST_NAME] if found and name_key(label) not in self.spared else label

    def from_setup(self, setup: MatchSetup) -> MatchSetup:
        """A pupil of the same name is somebody else, and goes with the class."""
        if is_of_a_class(setup):
            return setup
        teams = {side: self._from_team(setup.teams[side]) for side in SIDES}
        return setup.model_copy(update={"teams": Sides[Team](**teams)})

    def from_json(self, value: Any) -> Any:
        """From every `name` in it, at any depth."""
        if isinstance(value, list):
            return [self.from_json(each) for each in value]
        if isinstance(value, dict):
            return {
                key: self.from_label(each)
                if key == "name" and isinstance(each, str)
                else self.from_json(each)
                for key, each in value.items()
            }
        return value

    def _from_team(self, team: Team) -> Team:
        players = tuple(player for player in team.players if not self._is_the_name(player))
        return Team(name="" if self._is_the_name(team.name) else self.from_label(team.name), players=players)

    def _is_the_name(self, label: str) -> bool:
        return name_key(label) == name_key(self.name)
