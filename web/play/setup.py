"""The set-up form, read into a MatchSetup."""

from typing import Annotated

from pydantic import Field
from werkzeug.datastructures import MultiDict

from device.storage.boards.shelf import Shelf
from device.storage.match_setup import MatchSetup
from referee.games import GAMES
from referee.geometry import SIDES
from referee.inputs import Json, Model, validate
from referee.match import Match
from web.play.house_rules import SavedRules

Form = MultiDict[str, str]


class TypedLimit(Model):
    minutes: Annotated[float, Field(ge=0.1, le=240)]


def rules_from(form: Form, game: str) -> Json:
    """The fields `<game>.<setting>` that differ from the rule book. Of a repeated field, the last counts."""
    model = GAMES[game].settings_model
    given = {name: form.getlist(f"{game}.{name}") for name in model.model_fields}
    chosen = {name: values[-1] for name, values in given.items() if values and values[-1]}
    return validate(model, chosen).model_dump(exclude_defaults=True)


def setup_from(form: Form, shelf: Shelf) -> MatchSetup:
    board_id = form.get("board", "")
    game = shelf.get(board_id).game
    teams = {
        side: {
            "name": form.get(f"{side}.name", ""),
            "players": [name for name in form.getlist(f"{side}.players") if name.strip()],
        }
        for side in SIDES
    }
    chosen = {
        "board": board_id,
        "teams": teams,
        "rules": rules_from(form, game) if game else {},
        "time_limit_s": _time_limit_s(form),
        "coach": form.get("coach", False),
    }
    return validate(MatchSetup, chosen)


def saved_rules_from(form: Form, shelf: Shelf) -> SavedRules:
    """Raises InputError for rules with which no match could start."""
    setup = setup_from(form, shelf)
    board = shelf.get(setup.board)
    settings = Match.on(board, setup.rules).rules.settings
    chosen = {"game": board.game, "name": form.get("rules_name", ""), "rules": settings.model_dump()}
    return validate(SavedRules, chosen | setup.model_dump(include={"time_limit_s", "coach"}))


def _time_limit_s(form: Form) -> int | str | None:
    """Minutes that were typed count before a length that was chosen."""
    if typed := form.get("time_limit_min"):
        return round(validate(TypedLimit, {"minutes": typed}).minutes * 60)
    return form.get("time_limit_s") or None
