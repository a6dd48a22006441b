"""Reading what people wrote: one error type, one way to read a file, one base for validated data."""

import io
import json
import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from referee.messages import Message, Translate

Json = dict[str, Any]

TEXT_LIMIT_BYTES = 1 << 20
TOML_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?|'''
    r"""'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
TOML_LONG_KEY = re.compile(r"(?:\.[ \t]*+[\w-]++[ \t]*+){8}")
"""More than eight parts. None of our keys has more than four."""
TOML_MOST_MARKS = 50_000
"""Of the dots, brackets, commas and equals signs, each of which makes a table, a list or a value."""
LONGEST_KEY_SHOWN = 120

TOO_DEEP = Message("too_deep", "is nested too deeply")


class InputError(ValueError):
    """Input that cannot be used. Reads as one line: the file, the key or line in it, the cause."""

    def __init__(self, cause: Message, *where: object) -> None:
        super().__init__(cause, *where)
        self.cause = cause
        self.where = tuple(str(part) for part in where if part)

    def say(self, translate: Translate = str) -> str:
        return " ".join(": ".join([*self.where, self.cause.say(translate)]).split())

    def __str__(self) -> str:
        return self.say()


def fold(value: object) -> object:
    """Text as an identifier, however it was typed: a Japanese keyboard, for one, gives wide letters."""
    return unicodedata.normalize("NFKC", value).strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(fold)
Name = Annotated[str, AnyCase, Field(min_length=1, max_length=40)]
"""An identifier, such as a colour or a square, in whatever letter case it was typed."""


class Model(BaseModel):
    """Immutable validated data. Keys may be in any letter case; an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, data: object) -> object:
        return fold_keys(data) if isinstance(data, dict) else data


def fold_keys(data: Json) -> Json:
    folded = {str(fold(key)): value for key, value in data.items()}
    if len(folded) < len(data):
        raise InputError(Message("key_twice", "a key is given twice, in different letter case"))
    return folded


M = TypeVar("M", bound=BaseModel)


def validate(model: type[M], data: object, *where: object) -> M:
    """Makes `model` from `data`, or raises InputError naming `where` and the first bad key."""
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        # A misspelt key is also a missing one; the misspelling is the more useful to name.
        error = min(invalid.errors(), key=lambda e: e["type"] != "extra_forbidden")
        key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
        raise InputError(_cause(error), *where, key.removesuffix(".[key]")[:LONGEST_KEY_SHOWN]) from None


def _cause(error: ErrorDetails) -> Message:
    limits = error.get("ctx", {})
    if isinstance(own := limits.get("error"), InputError):
        return own.cause
    match error["type"]:
        case "missing":
            return Message("missing", "is missing")
        case "extra_forbidden":
            return Message("unknown_key", "is not a known key")
        case "literal_error":
            choices = str(limits["expected"]).replace(" or ", ", ")
            return Message("not_a_choice", "must be one of: %(choices)s", {"choices": choices})
        case "greater_than":
            return Message("too_small", "must be more than %(gt)s", limits)
        case "greater_than_equal":
            return Message("too_small", "must be at least %(ge)s", limits)
        case "less_than_equal":
            return Message("too_large", "must be at most %(le)s", limits)
        case "too_short" | "string_too_short":
            return Message("too_short", "is too short (at least %(min_length)s)", limits)
        case "too_long" | "string_too_long":
            return Message("too_long", "is too long (at most %(max_length)s)", limits)
        case "int_parsing" | "int_type" | "int_from_float":
            return Message("not_whole", "must be a whole number")
        case "float_parsing" | "float_type" | "finite_number":
            return Message("not_a_number", "must be a number")
        case "bool_parsing" | "bool_type":
            return Message("not_a_switch", "must be true or false")
    return Message("invalid", "cannot be used (%(detail)s)", {"detail": error["msg"]})


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        cause = Message("unreadable", "cannot be read (%(detail)s)", {"detail": error.strerror})
        raise InputError(cause, path) from None
    return _at_most(limit_bytes, data, path)


def _at_most(limit_bytes: int, data: bytes, *where: object) -> bytes:
    if len(data) > limit_bytes:
        raise InputError(Message("too_big", "is larger than %(kb)s kB", {"kb": limit_bytes >> 10}), *where)
    return data


def decode(data: bytes, *where: object) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(Message("not_utf8", "is not UTF-8 text: save it again as UTF-8"), *where) from None


def read_text(path: Path, limit_bytes: int = TEXT_LIMIT_BYTES) -> str:
    return decode(read_bytes(path, limit_bytes), path)


def read_toml(path: Path) -> Json:
    return parse_toml(read_bytes(path, TEXT_LIMIT_BYTES), path)


def parse_toml(data: bytes, *where: object) -> Json:
    text = decode(_at_most(TEXT_LIMIT_BYTES, data, *where), *where)
    # tomllib's time and memory grow with the square of a key's parts, and each table costs it a kilobyte.
    structure = TOML_STRING_OR_COMMENT.sub("_", text)
    if TOML_LONG_KEY.search(structure):
        raise InputError(TOO_DEEP, *where)
    if sum(map(structure.count, ".[{,=")) > TOML_MOST_MARKS:
        raise InputError(Message("too_many_values", "has too many keys and values"), *where)
    table: Json = _parse(tomllib.loads, "TOML", text, *where)
    return table


def parse_json(text: str, *where: object) -> Any:
    return _parse(partial(json.loads, parse_constant=_not_a_number), "JSON", text, *where)


def _not_a_number(word: str) -> None:
    raise ValueError(f"{word} is not a number")


def _parse(loads: Callable[[str], Any], syntax: str, text: str, *where: object) -> Any:
    try:
        return loads(text)
    except RecursionError:
        raise InputError(TOO_DEEP, *where) from None
    except ValueError as error:
        values = {"syntax": syntax, "detail": error}
        raise InputError(Message("syntax", "is not valid %(syntax)s (%(detail)s)", values), *where) from None


def check_format(data: Json, newest: int, *where: object) -> None:
    """Refuses data from a later release before its unknown keys can confuse the message."""
    found = next((value for key, value in data.items() if fold(key) == "format"), None)
    if isinstance(found, int) and found > newest:
        cause = Message(
            "newer_format",
            "was made by a newer Touchline (format %(found)s): upgrade to open it",
            {"found": min(found, 999_999)},
        )
        raise InputError(cause, *where)
