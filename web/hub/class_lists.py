"""The class list that a request carries, as a file or as pasted text."""

from typing import Annotated

from flask import request
from pydantic import Field

from referee.inputs import InputError, Json, Model, validate
from referee.messages import Translate
from referee.tournament.class_list.grid import FILE_LIMIT_BYTES, MOST_SHEETS, read_grid
from referee.tournament.class_list.reading import ClassList, read_class_list
from referee.tournament.class_list.words import Role

REQUEST_LIMIT_BYTES = FILE_LIMIT_BYTES + (64 << 10)


class ListChoices(Model):
    """What the teacher has changed in the preview."""

    sheet: Annotated[int, Field(ge=0, lt=MOST_SHEETS)]
    roles: list[Role]
    keep: list[int]
    drop: list[int]


def requested_list() -> ClassList:
    form, upload = request.form, request.files.get("file")
    given = {name: form.get(name, "").split() for name in ("keep", "drop")}
    choices = validate(ListChoices, {"sheet": form.get("sheet") or 0, "roles": form.getlist("role"), **given})
    kept = dict.fromkeys(choices.keep, True) | dict.fromkeys(choices.drop, False)
    pasted = form.get("names", "").encode("utf-8-sig", "replace")
    try:
        grid = read_grid(upload.read() if upload else pasted, choices.sheet)
        return read_class_list(grid, choices.roles or None, kept)
    except InputError as error:
        raise InputError(error.cause, upload.filename if upload else None) from None


def list_json(class_list: ClassList, translate: Translate) -> Json:
    causes = {"causes": [doubt.say(translate) for doubt in class_list.doubts]} if class_list.doubts else {}
    pupils = [pupil.name for pupil in class_list.pupils]
    return {"pupils": pupils, "skipped": class_list.skipped, "sure": class_list.sure, **causes}
