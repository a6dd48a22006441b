"""Reasons not to trust a reading of a class list. A reading with none is `sure`."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from itertools import pairwise
from statistics import median

from referee.messages import Message
from referee.tournament.class_list import words
from referee.tournament.class_list.columns import ONE_OR_TWO, Columns
from referee.tournament.class_list.grid import CellGrid, Row
from referee.tournament.class_list.words import NAME_ROLES, plain
from referee.tournament.names import LONGEST_NAME
from referee.tournament.teams import TOO_FEW_PUPILS

NO_NAMES = Message("no_names", "There are no names in this list. Put one pupil on each line.")
USUAL_SHARE = 0.7
"""When this share of the names is written one way, a line written another way may not be a name."""
MOST_SHOWN = 5
TRAITS = ("one word", "Japanese", "lower case", "numbered", "several cells")

Named = list[tuple[int, str]]
"""Each name that was read, with its row."""


def doubts_about(
    grid: CellGrid, columns: Columns, named: Named, used: Set[int], settled: Set[int]
) -> list[Message]:
    """`used` are the rows that were read; `settled`, those that the teacher has put back or taken out."""
    if len(named) < 2:
        return [TOO_FEW_PUPILS if named else NO_NAMES]
    odd = {*_odd_names(grid, columns, named), *_odd_lines(grid, columns, named), *_odd_as_a_whole(named)}
    missed = [place for place in _possible_pupils(grid, columns, used) if place not in settled]
    doubts = [
        *(
            Message("maybe_not_a_pupil", "Is “%(name)s” one pupil's name?", {"name": name})
            for place, name in named
            if place in odd - settled
        ),
        *(
            Message(
                "maybe_a_pupil", "“%(line)s” was skipped. Is that right?", {"line": _text(grid.rows[place])}
            )
            for place in missed
        ),
        *_repeats(named),
        *_wrong_total(grid, used, len(named)),
    ]
    if median(_names_in(name) for _, name in named) > 1:
        doubts.append(ONE_OR_TWO)
    return doubts[:MOST_SHOWN]


def _names_in(name: str) -> int:
    """How many whole names there is room for. A Japanese one seldom has over five kanji."""
    return max(len(name.split()) // 2, 2 * (len(re.findall("[\u3400-\u9fff]", name)) > 6))


def _odd_as_a_whole(named: Named) -> Iterator[int]:
    """Rows that show a pattern which names do not have."""
    endings = [name.split()[-1] for _, name in named if name.count(" ") > 1]
    if len(endings) == len(named) and 2 * len(set(endings)) <= len(named):  # A sex, a house or a mark.
        yield named[0][0]
    if all(re.search(r" ([MFG]|男|女)$", name) for _, name in named):
        yield named[0][0]
    in_kana = [place for place, name in named if words.KANA.fullmatch(name)]
    if len(named) <= 3 * len(in_kana) <= 2 * len(named):  # Furigana on lines of their own, perhaps.
        yield from in_kana


def _text(row: Row) -> str:
    return ", ".join(filter(None, row))[:60]


def _name_cells(row: Row, columns: Columns) -> list[str]:
    return [cell for cell, role in zip(row, columns.roles, strict=True) if role in NAME_ROLES]


def _odd_names(grid: CellGrid, columns: Columns, named: Named) -> Iterator[int]:
    """Rows whose name, or whose other cells, are not like a pupil's."""
    marks = Counter(plain(cell) for place in {place for place, _ in named} for cell in set(grid.rows[place]))
    for place, name in named:
        row = grid.rows[place]
        cells = _name_cells(row, columns)
        remarks = [words.unmarked(cell)[1] for cell in cells]
        halves = Counter(role for cell, role in zip(row, columns.roles, strict=True) if cell)
        rare = [plain(cell) for cell in row if 2 * marks[plain(cell)] < len(named)]
        if (
            not words.is_plain_name(name)
            or words.is_label(name)
            or any(cell in grid.broken for cell in cells)
            or any(words.is_wordy(remark) and not words.KANA.fullmatch(remark) for remark in remarks)
            or ({"given", "family"} <= set(columns.roles) and halves["given"] != halves["family"])
            or any(words.ADULT.fullmatch(text) or words.ABSENT.fullmatch(text) for text in rare)
            or ("," in name and not _one_person(name, columns))
        ):
            yield place


def _one_person(name: str, columns: Columns) -> bool:
    """One pupil is "MARTIN, Léa", or any such cell under a heading; "Ana, Ben" may be two."""
    family, _, given = name.partition(",")
    whole_names = " " in family.strip() and " " in given.strip()
    return (family.isupper() and not given.isupper()) or (bool(columns.heading) and not whole_names)


def _odd_lines(grid: CellGrid, columns: Columns, named: Named) -> Iterator[int]:
    """Rows that stand out as a title or a footer would, although no word in them says so."""
    looks = {place: (*words.shape(name), *_layout(grid.rows[place], columns)) for place, name in named}
    first, last = min(looks), max(looks)
    ends = {last} if columns.heading else {first, last}
    for trait, values in zip(TRAITS, zip(*looks.values(), strict=True), strict=True):
        usual, count = Counter(values).most_common(1)[0]
        odd = {place for place, value in zip(looks, values, strict=True) if value != usual}
        if len(values) > 3 and all(one != other for one, other in pairwise(values)):
            yield from odd  # Every other line is of another kind, such as a parent's.
        elif count >= USUAL_SHARE * len(values) or len(odd) == 1:
            # Among first names, "Léa B." is ordinary; so is a foreign name in a Japanese class.
            yield from odd & ends if (trait == "one word" and usual) or trait == "Japanese" else odd
        elif trait == "one word" and values[0] and not columns.heading:
            yield first
    bare = {place for place, (*_, numbered, detailed) in looks.items() if not (numbered or detailed)}
    outliers = {*_set_apart(grid, sorted(looks)), *_out_of_order(named)}
    if re.fullmatch(
        r"\w+[^aeiouéè]s", named[0][1]
    ):  # A class is often called after birds or trees: "Robins".
        outliers.add(first)
    yield from (place for place in bare & outliers if place != first or not columns.heading)


def _layout(row: Row, columns: Columns) -> tuple[bool, bool]:
    """Whether a row is numbered, and whether it has more than one cell."""
    cells = [cell for cell, role in zip(row, columns.roles, strict=True) if cell and role != "group"] or [""]
    return cells[0].isdigit() or bool(words.LIST_MARK.match(cells[0])), len(cells) > 1


def _set_apart(grid: CellGrid, places: list[int]) -> list[int]:
    """The first row of each run between blank lines, if it is one word, or a short run's at an end."""
    starts = [
        number
        for number, (before, after) in enumerate(pairwise(places), 1)
        if not any(grid.rows[after - 1]) and after - before > 1
    ]
    if not starts or 2 * len(starts) >= len(places) - 1:  # The second: a list with double spacing.
        return []
    headed_runs = [places[number] for number in starts if " " not in _text(grid.rows[places[number]])]
    return [*places[: starts[0] <= 2], *[places[starts[-1]]] * (len(places) - starts[-1] <= 2), *headed_runs]


def _out_of_order(named: Named) -> list[int]:
    """The first or the last row, if the rest of the list is in alphabetical order and it is not."""
    odd = []
    for part in (0, -1) if len(named) > 6 else ():
        keys = [(plain(name).split() or [""])[part] for _, name in named]
        if keys != sorted(keys):
            odd += [named[0][0]] * (keys[1:] == sorted(keys[1:])) + [named[-1][0]] * (
                keys[:-1] == sorted(keys[:-1])
            )
    return odd


def _possible_pupils(grid: CellGrid, columns: Columns, used: Set[int]) -> Iterator[int]:
    """Skipped rows that may hold a pupil, or that may introduce names which are not pupils'."""
    first, last = min(used), max(used)
    for place, row in enumerate(grid.rows):
        cells = [cell for cell in row if words.is_wordy(cell)]
        text = plain(" ".join(row))
        if place in used:
            dropped = [
                cell
                for cell in _name_cells(row, columns)
                if words.is_label(cell)
                or len(cell) > LONGEST_NAME
                or (cell.strip("-– ") and not words.is_wordy(cell))
            ]
            yield from [place] if dropped and "name" in columns.roles else ()
        elif row == columns.heading:
            continue
        elif not cells:
            written = any(map(str.isalpha, "".join(_name_cells(row, columns))))
            yield from [place] if written and columns.heading and place >= columns.first_row else ()
        elif place < columns.first_row:
            unexplained = [r for r in grid.rows[: place + 1] if any(r) and not any(map(words.is_label, r))]
            most = 2 if sum(map(bool, columns.heading)) > 1 else 1
            yield from [place] if len(unexplained) > most else ()
        elif (
            (place < last and (words.ADULT.fullmatch(text) or words.ABSENT.search(text)))
            or (first < place < last and not _parts_the_list(cells))
            or not any(map(words.is_label, cells))
            or _could_be_a_name(row, columns, place > last)
        ):
            yield place


def _parts_the_list(cells: list[str]) -> bool:
    """A group's name, "Girls", a subtotal or a page's number, between the pupils."""
    text = plain(cells[0])
    known = words.SEX.fullmatch(text) or words.TOTAL.search(text) or re.match(r"page \d", text)
    return len(cells) == 1 and bool(known or words.is_group_label(cells[0]))


def _could_be_a_name(row: Row, columns: Columns, at_the_end: bool) -> bool:
    """A line that was skipped for one word in it, such as "Ava Child" or "Ana, team captain"."""
    cell = " ".join(_name_cells(row, columns)).strip()
    name = words.unmarked(cell)[0]
    if (
        words.LIST_MARK.match(cell)
        and not words.TOTAL.search(plain(cell))
        and not re.search(r"[年組班校]", cell)
    ):
        return True
    if words.JAPANESE.search(name):
        return bool(re.fullmatch(r"\D{1,4} \D{1,4}", name)) and not words.ADULT.search(name)
    if not name or not words.is_plain_name(name) or words.HONORIFIC.match(plain(name)):
        return False
    others = [part for part in name.split() if not words.is_label(part)]
    titled = re.search(r"\b(class|classe|list|liste|school|ecole|register|team|group|groupe)\b", plain(name))
    return bool(others) and (at_the_end or not titled)


def _repeats(named: Named) -> Iterator[Message]:
    """Two pupils often share a first name, but seldom a whole one."""
    counts = Counter(name for _, name in named)
    many = 4 * len(counts) < 3 * len(named)
    for name, count in counts.items():
        if count > 1 and (many or " " in name):
            yield Message("name_repeated", "“%(name)s” is in the list more than once.", {"name": name})


def _wrong_total(grid: CellGrid, used: Set[int], count: int) -> Iterator[Message]:
    totals = [row for place, row in enumerate(grid.rows) if place not in used]
    stated = [
        int(number)
        for text in (plain(" ".join(row)) for row in totals)
        if words.TOTAL.search(text)
        for number in re.findall(r"(?<!\d)\d{1,3}(?![\d年組])", text)
    ]
    if stated and count not in (*stated, sum(stated)):
        values = {"stated": max(stated), "read": count}
        yield Message("wrong_total", "The list's total is %(stated)s, but %(read)s names were read.", values)
