"""The pupils' names in a class list, as a spreadsheet saves it or a teacher pastes it."""

import csv
import io
import re
import unicodedata
from collections import Counter

from referee.inputs import InputError
from referee.messages import Message

FILE_LIMIT_BYTES = 256 << 10
MOST_PUPILS = 180
"""Thirty tables of three a side."""
LONGEST_NAME = 40

SEPARATORS = "\t;,"
"""Where several fit equally well the first wins, since a name may itself hold a comma."""

# Column headings, as `_plain` leaves them.
WHOLE_NAME = {
    *("name", "names", "fullname", "pupil", "pupils", "pupilname", "student", "students", "studentname"),
    *("child", "children", "childsname", "pupilsname", "studentsname", "player", "players", "playername"),
    *("nom", "noms", "nomcomplet", "nomprenom", "nometprenom", "prenomnom", "prenometnom", "eleve", "eleves"),
    *("nomdeleleve", "joueur", "joueurs", "enfant", "enfants"),
    *("名前", "お名前", "なまえ", "氏名", "姓名", "しめい", "児童名", "生徒名", "児童氏名", "生徒氏名"),
}
GIVEN_NAME = {"firstname", "first", "givenname", "forename", "prenom", "prenoms", "prenomdeleleve", "名"}
FAMILY_NAME = {"lastname", "last", "surname", "familyname", "nomdefamille", "姓", "氏", "名字", "苗字"}
EITHER_NAME = {"name", "nom", "noms", "nomdeleleve", "名前"}
"""Whole-name headings that stand for the other half when a given or a family name is beside them."""
FOOTERS = {"total", "totals", "count", "effectif", "合計", "計", "人数"}

NOT_UTF8 = Message(
    "class_list_not_utf8",
    "This file is not UTF-8 text. In your spreadsheet choose Save As, then “CSV UTF-8”; "
    "or copy the names and paste them here.",
)
NO_NAMES = Message("no_names", "There are no names in this list. Put one pupil on each line.")
WHICH_COLUMN = Message(
    "which_column", "This list has several columns. Write “Name” above the one with the pupils' names."
)

Row = list[str]


def read_class_file(data: bytes) -> list[str]:
    if len(data) > FILE_LIMIT_BYTES:
        raise InputError(Message("too_big", "is larger than %(kb)s kB", {"kb": FILE_LIMIT_BYTES >> 10}))
    try:
        return read_class_list(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(NOT_UTF8) from None


def read_class_list(text: str) -> list[str]:
    """One name for each pupil, in the list's order. Namesakes are all kept."""
    if "\0" in text or "\x1b" in text:  # UTF-16 and ISO-2022-JP can pass for UTF-8.
        raise InputError(NOT_UTF8)
    text = re.sub(r"\Asep=.\s*[\r\n]", "", text.lstrip("\ufeff"))
    tables = [_rows(text, separator) for separator in SEPARATORS]
    headed = (
        names for rows in sorted(tables, key=_fit, reverse=True) if (names := _headed(rows)) is not None
    )
    names = next(headed, None)
    if names is None:
        names = _unheaded(max(tables, key=_fit))
    if not names:
        raise InputError(NO_NAMES)
    require_room_for(len(names))
    return [pupil_name(name) for name in names]


def require_room_for(pupils: int) -> None:
    if pupils > MOST_PUPILS:
        raise InputError(
            Message("too_many_pupils", "A class can have at most %(most)s pupils.", {"most": MOST_PUPILS})
        )


def pupil_name(text: str) -> str:
    """A pupil's or a team's name on one line, however it was typed."""
    name = _tidy(text)
    if not name:
        raise InputError(Message("name_missing", "Type a name."))
    if len(name) > LONGEST_NAME:
        values = {"start": name[:20], "most": LONGEST_NAME}
        raise InputError(Message("name_too_long", "“%(start)s…” is longer than %(most)s letters.", values))
    return name


def _tidy(text: str) -> str:
    words = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").split()
    return "".join(letter for letter in " ".join(words) if unicodedata.category(letter) not in ("Cc", "Cs"))


def _plain(heading: str) -> str:
    """Without case, accents, spaces, punctuation or a remark in brackets."""
    letters = unicodedata.normalize("NFKD", heading).casefold()
    return "".join(filter(str.isalnum, re.sub(r"\([^()]*\)", "", letters)))


def _rows(text: str, separator: str) -> list[Row]:
    try:
        lines = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        rows = ([_tidy(cell) for cell in line] for line in lines)
        return [row for row in rows if any(map(str.isalnum, "".join(row)))]
    except csv.Error:
        raise InputError(NO_NAMES) from None


def _fit(rows: list[Row]) -> int:
    """How many rows a separator splits into the same number of cells."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _headed(rows: list[Row]) -> list[str] | None:
    """The names under the heading row, if there is one. Whatever stands above it is a title."""
    found = [(place, columns) for place, row in enumerate(rows[:10]) if (columns := _name_columns(row))]
    if not found:
        return None
    # A title can itself read "Pupils"; the heading is then the fuller row.
    place, columns = max(found, key=lambda each: sum(map(bool, rows[each[0]])))
    body = [row for row in rows[place + 1 :] if _name_columns(row) != columns and not _is_footer(row)]
    if len(rows[place]) == 1:  # One column, so a comma belongs to the name: "Martin, Léa".
        body = [[", ".join(filter(None, row))] for row in body]
    names = (" ".join(row[column] for column in columns if column < len(row)).strip() for row in body)
    return [name for name in names if name]


def _name_columns(row: Row) -> list[int]:
    headings = [_plain(cell) for cell in row]

    def first(kind: set[str]) -> int | None:
        return next((column for column, heading in enumerate(headings) if heading in kind), None)

    whole, given, family = first(WHOLE_NAME), first(GIVEN_NAME), first(FAMILY_NAME)
    if whole is not None and headings[whole] in EITHER_NAME:
        given, family = (given, whole) if family is None else (whole if given is None else given, family)
    if given is not None and family is not None:
        return [given, family] if headings[family].isascii() else [family, given]  # Japanese order.
    return [column for column in (whole, given, family) if column is not None][:1]


def _is_footer(row: Row) -> bool:
    return _plain(next(filter(None, row))).rstrip("0123456789名人") in FOOTERS


def _unheaded(rows: list[Row]) -> list[str]:
    """The names are then the cells that read as names: no numbers, dates, marks or addresses."""
    rows = [row for row in rows if not _is_footer(row)]
    if len(rows) == 1:  # Names typed along one line.
        return [cell for cell in rows[0] if cell]
    cells = [[cell for cell in row if cell] for row in rows]
    if all(len(row) == 1 for row in cells):
        names = [re.sub(r"^(\d{1,3}[.)]|[-*•・])\s*(?=\D)", "", row[0]) for row in cells]
        return names[1:] if _is_title(names) else names
    if 2 * sum(len(row) > 1 for row in cells) <= len(cells):
        return _unheaded([[", ".join(row)] for row in cells])
    while len(cells[0]) == 1:
        rows, cells = rows[1:], cells[1:]
    width = max(map(len, rows))
    columns = zip(*(row + [""] * (width - len(row)) for row in rows), strict=True)
    named = [column for column in columns if _holds_names(column)]
    if not 1 <= len(named) <= 2 or _is_unknown_heading(rows):
        raise InputError(WHICH_COLUMN)
    return [name for parts in zip(*named, strict=True) if (name := " ".join(parts).strip())]


def _is_title(names: list[str]) -> bool:
    """Whether the first line names the class ("Class 3B", "CM2", "3年2組") and not a pupil."""
    numbered = [any(map(str.isdigit, name)) for name in names]
    listing = re.search(
        r"\b(class|classe|list|liste|register|roster)\b|名簿|クラス", "".join(names[:1]), re.I
    )
    return len(names) > 1 and (bool(listing) or (numbered[0] and not any(numbered[1:])))


def _holds_names(column: tuple[str, ...]) -> bool:
    names = [cell for cell in column if cell and not re.search(r"[\d@]", cell)]
    return 2 * len(names) > len(column) and 2 * len(set(names)) > len(names) and max(map(len, names)) > 1


def _is_unknown_heading(rows: list[Row]) -> bool:
    """Words on top of a column of numbers."""
    numbers = [[column for column, cell in enumerate(row) if cell.isdigit()] for row in rows]
    return not numbers[0] and len(rows) > 1 and all(numbers[1:])
