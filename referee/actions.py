"""Actions that all games share, and the action files that `touchline replay` reads."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from referee.geometry import Side, Sides
from referee.inputs import InputError, Json, Model, fold, parse_json, read_text
from referee.messages import Message

FILE_LIMIT_BYTES = 8 << 20

Goals = Annotated[int, Field(ge=0, le=99)]


class Start(Model):
    team: Side


class Correction(Model):
    """Sets what is given and leaves the rest. Each game adds its own kind of `ball`."""

    score: Sides[Goals] | None = None
    shootout: Sides[Goals] | None = None
    attacker: Side | None = None
    end: bool = False
    """The match also ends, with the corrected score."""

    def changes(self) -> Json:
        return {name: value for name, value in self if value is not None and name != "end"}


def read_actions(path: Path) -> list[Json]:
    """One JSON object a line: an action, or a ruling, so that the output of `watch` replays."""
    actions = []
    for number, line in enumerate(read_text(path, FILE_LIMIT_BYTES).split("\n"), 1):
        if not line.strip():
            continue
        entry = _lower_keys(parse_json(line, path, f"line {number}"))
        action = _lower_keys(entry.get("action", entry))
        if "do" in action:
            actions.append(action)
        elif "ask" not in entry:
            cause = Message("not_an_action", 'is not an action, such as {"do": "undo"}')
            raise InputError(cause, path, f"line {number}")
    if not actions:
        raise InputError(Message("no_actions", "holds no action"), path)
    return actions


def _lower_keys(entry: object) -> Json:
    return {str(fold(key)): value for key, value in entry.items()} if isinstance(entry, dict) else {}
