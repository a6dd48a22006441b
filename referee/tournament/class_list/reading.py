"""The pupils of a class list, with the lines that were skipped and every reason for doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mode

from referee.messages import Message
from referee.tournament.class_list import words
from referee.tournament.class_list.columns import Columns, find_columns
from referee.tournament.class_list.doubts import doubts_about
from referee.tournament.class_list.grid import CellGrid, Row
from referee.tournament.class_list.words import NAME_ROLES, Role, plain
from referee.tournament.names import LONGEST_NAME, Pupil, require_room_for_pupils

LINES_A_PUPIL = 3
"""At most, with furigana and the headings of groups."""

SEVERAL_SHEETS = Message(
    "several_sheets", "This workbook has several sheets. Check that this is the right one."
)


@dataclass(frozen=True)
class ClassList:
    grid: CellGrid
    roles: list[Role]
    pupils: list[Pupil]
    used_rows: set[int]
    doubts: list[Message]

    @property
    def skipped(self) -> list[str]:
        rows = (row for place, row in enumerate(self.grid.rows) if place not in self.used_rows)
        return [", ".join(filter(None, row)) for row in rows if any(row)]

    @property
    def sure(self) -> bool:
        return not self.doubts


def read_class_list(
    grid: CellGrid, roles: Sequence[Role] | None = None, kept: Mapping[int, bool] | None = None
) -> ClassList:
    """The teacher may give the columns' `roles`, and say by row which lines are `kept` and which are not."""
    columns, kept = find_columns(grid.rows), kept or {}
    if roles is not None and len(roles) == grid.width and list(roles) != columns.roles:
        columns = replace(columns, roles=list(roles), doubts=[])
    blocks = _blocks(columns.roles)
    named_cells = sum(words.is_wordy(_name_in(row, block)) for row in grid.rows for block in blocks)
    require_room_for_pupils(named_cells // LINES_A_PUPIL)  # Before the slower reading of each.
    layouts = [tuple(words.is_wordy(cell) if cell else None for cell in row) for row in grid.rows]
    by_block = [_read_block(grid.rows, layouts, columns, blocks, block, kept) for block in blocks]
    found = [each for block in by_block for each in block]
    if columns.roles.count("group") == 1 and len(blocks) > 1:
        found.sort(key=lambda each: each[0])  # A group on each line.
    require_room_for_pupils(len(found))
    used = {place for places, _ in found for place in places}
    named = [(places[-1], pupil.name) for places, pupil in found]
    doubts = [*columns.doubts, *doubts_about(grid, columns, named, used, set(kept))]
    if len(grid.sheets) > 1:
        doubts.append(SEVERAL_SHEETS)
    return ClassList(grid, columns.roles, [pupil for _, pupil in found], used, list(dict.fromkeys(doubts)))


Block = dict[Role, list[int]]
"""The columns that describe one pupil. A list printed in two halves has two blocks on each line."""
Layout = tuple[bool | None, ...]
"""For each cell of a row: whether it holds words, or None if it is empty."""
Found = list[tuple[tuple[int, ...], Pupil]]
"""Each pupil, with the rows that they were read from."""


def _blocks(roles: Sequence[Role]) -> list[Block]:
    blocks: list[Block] = [{}]
    for column, role in enumerate(roles):
        last = blocks[-1]
        has_name = any(each in last for each in NAME_ROLES)
        if role in NAME_ROLES and (role in last or "name" in last or (role == "name" and has_name)):
            blocks.append({})
        blocks[-1].setdefault(role, []).append(column)
    readings = [column for column, role in enumerate(roles) if role == "reading"]
    share = len(readings) // len(blocks)
    for number, block in enumerate(blocks):
        block["reading"] = readings[number * share : (number + 1) * share]
        block["group"] = [column for column, role in enumerate(roles) if role == "group"][:1]
    return [block for block in blocks if any(role in block for role in NAME_ROLES)]


def _joined(row: Row, block: Block, *roles: Role) -> str:
    return " ".join(filter(None, (row[column] for role in roles for column in block.get(role, ()))))


def _name_in(row: Row, block: Block) -> str:
    if words.JAPANESE.search(_joined(row, block, "family")):
        return _joined(row, block, "family", "given")
    return _joined(row, block, "name", "given", "family")


def _read_block(
    rows: list[Row],
    layouts: list[Layout],
    columns: Columns,
    blocks: list[Block],
    block: Block,
    kept: Mapping[int, bool],
) -> Found:
    names = [_name_in(row, block) for row in rows]
    body = [name for name in names[columns.first_row :] if name]
    # Where most lines read as labels ("Pupil 7", "Miss Ava Jones"), they are the names all the same.
    all_labels = 2 * sum(map(words.is_label, body)) > len(body) > 1 and len({plain(n)[:2] for n in body}) < 4
    title = _name_in(columns.heading, block) if columns.heading else ""
    group = title if words.is_group_label(title) else ""
    regular = _regular_rows(layouts, names)
    found: Found = []
    for place, (row, cell) in enumerate(zip(rows, names, strict=True)):
        filled = [each for each in row if each]
        if len(filled) == 1 and words.is_group_label(filled[0]) and not all_labels:
            group = filled[0]
        elif place >= columns.first_row:
            group = _joined(row, block, "group") or group  # A merged cell is filled on its first line only.
        name, remark = words.unmarked(cell)
        a_pupil = place >= columns.first_row and row != columns.heading and words.is_wordy(cell)
        a_pupil = (
            a_pupil
            and (all_labels or place in regular or not words.is_label(cell))
            and len(name) <= LONGEST_NAME
        )
        if kept.get(place) and not any(_name_in(row, each) for each in blocks) and block is blocks[0]:
            name = " ".join(filled)  # Put back by the teacher, with its name in some other column.
        if kept.get(place, a_pupil) and name:
            reading = _joined(row, block, "reading") or (remark if words.KANA.fullmatch(remark) else "")
            found.append(((place,), Pupil(name=name[:LONGEST_NAME], reading=reading[:80], group=group[:80])))
    return _with_readings_between(found)


def _regular_rows(layouts: list[Layout], names: list[str]) -> set[int]:
    """Rows with a number or other details, laid out as most are: these are pupils whatever the name."""
    shapes = {
        place: (layouts[place], bool(words.LIST_MARK.match(name))) for place, name in enumerate(names) if name
    }
    layout, numbered = usual = mode(shapes.values()) if shapes else ((), False)
    if not numbered and sum(cell is not None for cell in layout) < 2:
        return set()
    alike = (place for place, shape in shapes.items() if shape == usual)
    return {p for p in alike if not (words.rules_out_a_pupil(names[p]) or words.is_group_label(names[p]))}


def _with_readings_between(found: Found) -> Found:
    """A Japanese register often gives each pupil two lines: the furigana, and the name."""
    firsts, seconds = found[::2], found[1::2]
    if len(firsts) != len(seconds) or len(firsts) < 2:
        return found
    for readings, names in ((firsts, seconds), (seconds, firsts)):
        spelt = [bool(words.KANA.fullmatch(pupil.name)) for _, pupil in names]
        if all(words.KANA.fullmatch(pupil.name) for _, pupil in readings) and 2 * sum(spelt) < len(spelt):
            return [
                ((*above, *places), pupil.model_copy(update={"reading": reading.name}))
                for (above, reading), (places, pupil) in zip(readings, names, strict=True)
            ]
    return found
