"""The set-up form, read into a MatchSetup."""

from werkzeug.datastructures import MultiDict

from device.storage.boards.shelf import Shelf
from device.table.setup import MatchSetup
from referee.games import GAMES
from referee.geometry import SIDES
from referee.inputs import Json, validate

Form = MultiDict[str, str]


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
        "time_limit_s": form.get("time_limit_s") or None,
        "coach": form.get("coach", False),
    }
    return validate(MatchSetup, chosen)
