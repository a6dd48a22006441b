"""House rules that a family has saved by name. They are kept in the journal, and so in backups."""

import threading
from contextlib import suppress
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from device.storage.journal import Journal
from device.storage.match_setup import Label
from referee.inputs import InputError, Json, Model, Name
from referee.messages import Message

PREFERENCE = "house_rules"
MOST_SAVED = 30
TOO_MANY = Message("too_many_rules", "There is no room for more saved rules. Delete some first.")


class RulesName(Model):
    game: Name
    name: Annotated[Label, Field(min_length=1)]


class SavedRules(RulesName):
    rules: Json
    """Every setting, so that a default that changes later does not change them."""
    time_limit_s: int | None
    coach: bool


_LIST = TypeAdapter(list[SavedRules])
_changing = threading.Lock()


def saved_rules(journal: Journal) -> list[Json]:
    with suppress(ValidationError):
        return [each.model_dump() for each in _LIST.validate_python(journal.preference(PREFERENCE))]
    return []


def save_rules(journal: Journal, rules: SavedRules) -> None:
    """Takes the place of the game's rules of the same name."""
    with _changing:
        others = _all_but(journal, rules)
        if len(others) >= MOST_SAVED:
            raise InputError(TOO_MANY)
        journal.keep_preference(PREFERENCE, [*others, rules.model_dump()])


def delete_rules(journal: Journal, which: RulesName) -> None:
    with _changing:
        journal.keep_preference(PREFERENCE, _all_but(journal, which))


def _all_but(journal: Journal, which: RulesName) -> list[Json]:
    return [each for each in saved_rules(journal) if (each["game"], each["name"]) != (which.game, which.name)]
