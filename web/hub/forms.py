"""Reading the hub's forms."""

from typing import TypeVar

from flask import request

from referee.inputs import Model, validate

M = TypeVar("M", bound=Model)


def read_form(model: type[M], others_allowed: bool = False) -> M:
    """An empty field counts as left out. Of a repeated field, the last counts."""
    given = {name: values[-1] for name, values in request.form.lists() if values[-1]}
    given = {name: value for name, value in given.items() if name in model.model_fields or not others_allowed}
    return validate(model, given)
