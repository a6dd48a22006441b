"""Which column of a class list holds what: from its headings, or else from what is in the cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from referee.messages import Message
from referee.tournament.class_list import words
from referee.tournament.class_list.grid import Row
from referee.tournament.class_list.words import NAME_ROLES, Role, heading_role, plain

TITLE_ROWS = 20
"""How far down a heading is looked for."""

WHICH_COLUMN = Message("which_column", "More than one column could hold the names. Check the columns.")
ONE_OR_TWO = Message(
    "one_or_two", "A line could be one pupil's two names, or several pupils. Check the columns."
)
HALF_A_NAME = Message("half_a_name", "Only family names were found. Check the columns.")


@dataclass
class Columns:
    roles: list[Role]
    first_row: int = 0
    """Whatever stands above it is a title or a heading."""
    heading: Row = field(default_factory=list)
    doubts: list[Message] = field(default_factory=list)


def find_columns(rows: list[Row]) -> Columns:
    headed = (_headed(rows, place) for place in _heading_rows(rows))
    return next(filter(None, headed), None) or _unheaded(rows)


def _heading_rows(rows: list[Row]) -> list[int]:
    """The likeliest first. A title can itself read "Pupils"; the heading is then the fuller row."""

    def known(place: int) -> tuple[int, int]:
        roles = [heading_role(cell) for cell in rows[place]]
        return sum(role in NAME_ROLES for role in roles), sum(map(bool, roles))

    def among_pupils(place: int) -> bool:
        """As a pupil called Child would be: one known word, below a line that is as full and has none."""
        width = sum(map(bool, rows[place]))
        alike = (row for row in rows[:place] if sum(map(bool, row)) >= width > 1)
        return known(place)[1] == 1 and any(not any(map(words.is_label, row)) for row in alike)

    found = [
        place
        for place, row in enumerate(rows[:TITLE_ROWS])
        if words.is_heading(row) and not among_pupils(place)
    ]
    if 2 * len(found) > sum(map(any, rows[:TITLE_ROWS])) > 1:  # "Pupil 1", "Pupil 2" and so on are names.
        found = [place for place in found if not re.search(r"\d", "".join(rows[place]))]
    return sorted(found, key=known, reverse=True)


def _cells(rows: Sequence[Row], column: int) -> list[str]:
    return [row[column] for row in rows if row[column]]


def _holds_words(cells: Sequence[str]) -> bool:
    return 2 * sum(map(words.is_wordy, cells)) > len(cells)


def _holds_names(cells: Sequence[str]) -> bool:
    """Unlike a class, a sex or a house, names seldom repeat."""
    named = [cell for cell in cells if words.is_wordy(cell) and not words.SEX.fullmatch(plain(cell))]
    return 2 * len(named) > len(cells) and 2 * len(set(named)) > len(named)


def _single_words(cells: Sequence[str]) -> bool:
    return 2 * sum(" " not in words.unmarked(cell)[0] for cell in cells) > len(cells)


def _headed(rows: list[Row], place: int) -> Columns | None:
    heading, body = rows[place], [row for row in rows[place + 1 :] if any(row)]
    above = _spread(rows[place - 1]) if place and sum(map(bool, rows[place - 1])) > 1 else [""] * len(heading)
    cells = [_cells(body, column) for column in range(len(heading))]
    meant = [heading_role(cell) for cell in heading]
    for column, role in enumerate(meant):
        if role in NAME_ROLES and words.READING.search(plain(above[column])):
            meant[column] = "reading" if all(map(words.KANA.fullmatch, cells[column])) else role
        elif role in NAME_ROLES and (
            words.ADULT.search(plain(above[column])) or not _holds_words(cells[column])
        ):
            meant[column] = "other"
    named = [column for column, role in enumerate(meant) if role in NAME_ROLES]
    if not named:
        return None
    found = Columns(["other"] * len(heading), place + 1, heading)
    chosen = _choose(named, meant, heading, cells)
    for column, role in enumerate(meant):
        if role == "reading" or (role == "group" and "group" not in found.roles):
            found.roles[column] = role
    for column, role in chosen.items():
        twins = [other for other in named if _unnumbered(heading[other]) == _unnumbered(heading[column])]
        for twin in twins:
            found.roles[twin] = role
        alike = len({heading[twin] for twin in twins}) < len(twins)
        halves = len(twins) == 2 and role == "name" and not alike and _single_words(cells[column])
        if (alike and not _repeats_whole(heading, meant)) or (
            halves and not words.PUPIL.search(plain(heading[column]))
        ):
            found.doubts.append(WHICH_COLUMN)
    _check_unused(found, meant, cells, len(body))
    return found


def _spread(row: Row) -> Row:
    """A merged cell is saved in the first of its columns; this gives it to all of them."""
    spread: Row = []
    for cell in row:
        spread.append(cell or (spread[-1] if spread else ""))
    return spread


def _unnumbered(heading: str) -> str:
    return re.sub(r"\s?(\d+|\b[a-f])$", "", plain(heading))


def _repeats_whole(heading: Row, meant: list[Role | None]) -> bool:
    """Whether the list is printed in blocks side by side, as "No, Name, No, Name" is."""
    texts = [plain(cell) for cell in heading if cell]
    return all(texts.count(text) > 1 for text in texts) and ("other" in meant or len(set(texts)) == 1)


def _choose(
    named: list[int], meant: list[Role | None], heading: Row, cells: list[list[str]]
) -> dict[int, Role]:
    """The one or two columns that make up a pupil's name."""

    def best(role: Role) -> int | None:
        def merit(column: int) -> tuple[int, bool, bool]:
            text = plain(heading[column])
            return len(cells[column]), bool(words.PUPIL.search(text)), bool(words.PREFERRED.search(text))

        columns = [column for column in named if meant[column] == role]
        own = [column for column in columns if words.PUPIL.search(plain(heading[column]))]
        return max(own or columns, key=merit, default=None)

    whole, given, family = best("name"), best("given"), best("family")
    if given is not None and family is not None:
        return {given: "given", family: "family"}
    half = family if given is None else given
    if whole is None or half is None:
        return {column: meant[column] or "name" for column in (whole, half) if column is not None}
    if 2 * sum(part in name for part, name in zip(cells[half], cells[whole], strict=False)) > len(
        cells[half]
    ):
        return {whole: "name"}
    # Beside "Prénom", "Nom" is the family name; beside "Surname", "Name" is the given one.
    return {whole: "given", half: "family"} if given is None else {whole: "family", half: "given"}


def _check_unused(found: Columns, meant: list[Role | None], cells: list[list[str]], rows: int) -> None:
    """Doubts a reading that leaves out a column which may hold pupils, or the rest of their names."""
    used = [column for column, role in enumerate(found.roles) if role in NAME_ROLES]
    partial = len(used) == 1 and _single_words(cells[used[0]])
    if {found.roles[column] for column in used} == {"family"}:
        found.doubts.append(HALF_A_NAME)
    for column, role in enumerate(meant):
        a_name = words.NAME.search(heading := plain(found.heading[column])) and not words.ADULT.search(
            heading
        )
        role = "name" if partial and a_name and role == "other" else role
        if column in used or role not in (None, "name") or not _holds_names(cells[column]):
            continue
        unheaded = not found.heading[column]
        if unheaded and partial and column == used[0] + 1 and 2 * len(cells[column]) > rows:
            found.roles[used[0] : column + 1] = _halves(cells[used[0]], cells[column])
            if not _capitals_differ(cells[used[0]], cells[column]):
                found.doubts.append(ONE_OR_TWO)
        elif unheaded or (
            (_holds_whole_names(cells[column]) or (len(used) == 1 and (partial or role)))
            and not _overlap(cells[column], cells[used[0]])
        ):
            found.doubts.append(WHICH_COLUMN)


def _holds_whole_names(cells: Sequence[str]) -> bool:
    whole = [
        cell for cell in cells if " " in cell and words.is_plain_name(cell) and not words.shape(cell)[-1]
    ]
    return 2 * len(whole) > len(cells) and not all(map(words.KANA.fullmatch, whole))


def _overlap(some: Sequence[str], others: Sequence[str]) -> bool:
    """Whether two columns are versions of the same names, such as a legal and a preferred one."""
    shared = sum(bool(set(a.split()) & set(b.split())) for a, b in zip(some, others, strict=False))
    return 2 * shared > len(some)


def _capitals_differ(left: Sequence[str], right: Sequence[str]) -> bool:
    """French lists write the family name in capitals: "MARTIN, Léa"."""
    return {all(map(str.isupper, left)), all(map(str.isupper, right))} == {True, False}


def _halves(left: Sequence[str], right: Sequence[str]) -> list[Role]:
    family_first = all(map(str.isupper, left)) or bool(words.JAPANESE.search("".join(left)))
    return ["family", "given"] if family_first else ["given", "family"]


def _unheaded(rows: list[Row]) -> Columns:
    width = len(rows[0]) if rows else 0
    found = Columns(["other"] * width)
    wide = [place for place, row in enumerate(rows) if sum(map(bool, row)) > 1]
    if 2 * len(wide) >= sum(map(any, rows)) and wide and _is_unknown_heading([rows[place] for place in wide]):
        found.first_row, found.heading = wide[0] + 1, rows[wide[0]]
    body = [row for row in rows[found.first_row :] if any(row)]
    body = [row for row in body if not all(words.is_label(cell) for cell in row if cell)] or body
    cells = [_cells(body, column) for column in range(width)]
    for column in range(width):
        if cells[column] and all(map(words.is_group_label, cells[column])):
            found.roles[column] = "group"
    free = [column for column in range(width) if found.roles[column] == "other"]
    named = [column for column in free if _holds_names(cells[column])]
    named = named or sorted(free, key=lambda column: -sum(map(words.is_wordy, cells[column])))[:1]
    if any(not all(map(words.KANA.fullmatch, cells[column])) for column in named):
        for column in [column for column in named if all(map(words.KANA.fullmatch, cells[column]))]:
            found.roles[column] = "reading"
            named.remove(column)
    for column in named:
        found.roles[column] = "name"
    if len(named) > 1:
        _join_or_part(found, named, cells)
    elif named and _single_words(cells[named[0]]):
        others = [cells[column] for column in free if found.roles[column] == "other"]
        if any(_holds_words(each) and len(set(each)) > 2 for each in others):
            found.doubts.append(WHICH_COLUMN)
    return found


def _is_unknown_heading(rows: list[Row]) -> bool:
    """Words on top of a column of numbers, dates or addresses; or a row of labels, such as the groups'."""
    top, body = rows[0], rows[1:]
    if all(words.is_label(cell) or heading_role(cell) for cell in top if cell):
        return True
    return any(
        words.is_wordy(cell)
        and len(below := _cells(body, column)) > 1
        and all(re.search(r"[\d@]", c) for c in below)
        for column, cell in enumerate(top)
        if not re.search(r"[\d@]", cell)
    )


def _join_or_part(found: Columns, named: list[int], cells: list[list[str]]) -> None:
    """Several columns of names are the halves of one name, or else different pupils."""
    labels = next((cells[column] for column, role in enumerate(found.roles) if role == "group"), [])
    a_group_a_line = len(set(labels)) == len(labels) > 1
    a_group_a_column = bool(found.heading) and all(
        words.is_group_label(found.heading[column]) or words.SEX.search(plain(found.heading[column]))
        for column in named
    )
    each_numbered = all(
        all(map(words.LIST_MARK.match, cells[column]))
        or (column > 0 and "".join(cells[column - 1]).isdigit())
        for column in named
    )
    if a_group_a_line or a_group_a_column or each_numbered:
        return
    left, right = cells[named[0]], cells[named[1]]
    capitals = _capitals_differ(left, right)
    halves = len(left) == len(right) and (capitals or (_single_words(left) and _single_words(right)))
    if halves and len(named) == 2:
        found.roles[named[0]], found.roles[named[1]] = _halves(left, right)
        personal = any(_is_personal(column) for column in cells if len(column) == len(left))
        keys = [plain(cell) for cell in left]
        a_register = len(keys) > 5 and keys == sorted(
            keys
        )  # Pairs of pupils are not put in alphabetical order.
        if (capitals or personal or a_register) and named[1] == named[0] + 1:
            return
    found.doubts.append(ONE_OR_TWO)


def _is_personal(cells: Sequence[str]) -> bool:
    """A column of sexes, birthdays or addresses shows that each line is about one pupil."""
    pattern = r"[mfg]|.+@.+|\d+[-/.]\d+[-/.]\d+.*"
    return all(re.fullmatch(pattern, cell, re.I) or words.SEX.fullmatch(plain(cell)) for cell in cells)
