"""Board files: a reference picture, the pieces, and one game's geometry. See docs/formats.md."""

from pathlib import Path
from typing import Annotated, Self

import tomli_w
from pydantic import Field, PrivateAttr, SerializeAsAny, model_validator

from referee.game import Layout
from referee.games import GAMES
from referee.geometry import Length, Point, require_on_board
from referee.inputs import InputError, Json, Model, Name, check_format, fold, fold_keys, read_toml, validate
from referee.messages import Message

FORMAT = 1
KIT_FOLDER = Path(__file__).parent / "boards"
EDITIONS_FOLDER = "editions"

FileName = Annotated[str, Field(min_length=1, max_length=255, pattern=r"^[^\x00]*$")]
MarkerId = Annotated[int, Field(ge=0, le=999)]


class Photo(Model):
    """The empty board. Its corners run clockwise from the top left."""

    file: FileName
    corners_px: tuple[Point, Point, Point, Point]


class Sample(Model):
    """Where the middle of a piece's top face shows in a picture of the board."""

    file: FileName
    at_px: Point


class Piece(Model):
    """A disc or a box. A piece without samples is any disc of about that size."""

    kind: Name
    diameter_mm: Length | None = None
    size_mm: tuple[Length, Length] | None = None
    height_mm: Annotated[float, Field(ge=0, le=200)] | None = None
    samples: Annotated[tuple[Sample, ...], Field(max_length=16)] = ()

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if (self.diameter_mm is None) == (self.size_mm is None):
            raise InputError(Message("one_shape", "needs either diameter_mm or size_mm"))
        return self


class Marker(Model):
    """An upright ArUco marker on the board: its centre, and the side of its black square."""

    id: MarkerId
    at_mm: Point
    size_mm: Length


class Board(Model):
    format: Annotated[int, Field(ge=1, le=FORMAT)]
    name: Annotated[str, Field(min_length=1, max_length=60)]
    game: Name | None = None
    size_mm: tuple[Length, Length]
    photo: Photo | None = None
    """Without it the board can only be played by taps."""
    pieces: Annotated[tuple[Piece, ...], Field(max_length=64)] = ()
    marker_dictionary: Annotated[str, Field(max_length=40)] = "DICT_4X4_50"
    markers: Annotated[tuple[Marker, ...], Field(max_length=64)] = ()
    layout: SerializeAsAny[Layout] | None = None
    """In the file, the section named after the game."""

    _path: Path = PrivateAttr(Path("board.toml"))

    @property
    def path(self) -> Path:
        """The board file. Its pictures are named relative to `path.parent`."""
        return self._path

    def as_json(self) -> Json:
        """The board as its file has it."""
        data = self.model_dump(mode="json", exclude_none=True)
        if self.game:
            data[self.game] = data.pop("layout")
        return data

    def as_toml(self) -> str:
        return tomli_w.dumps(self.as_json())

    def editions(self) -> dict[str, Self]:
        """This board as it is printed in other inks, or was by earlier releases, by folder name.

        Each `editions/NAME/board.toml` beside the board file gives the pictures, pieces and markers of one
        edition. The geometry is this board's, so a match is the same on all of them.
        """
        editions = {}
        for path in sorted(self.path.parent.glob(f"{EDITIONS_FOLDER}/*/board.toml")):
            printed = load_board(path)
            edition = self.model_copy(
                update={"photo": printed.photo, "pieces": printed.pieces, "markers": printed.markers}
            )
            edition._path = path
            editions[path.parent.name] = edition
        return editions


def load_board(name_or_path: str | Path) -> Board:
    """Reads a board file, or the kit's board for a game's name."""
    name = str(name_or_path).lower()
    path = KIT_FOLDER / name / "board.toml" if name in GAMES else Path(name_or_path)
    return parse_board(read_toml(path), path)


def parse_board(data: Json, path: Path) -> Board:
    """Validates what a board file at `path` holds."""
    check_format(data, FORMAT, path)
    try:
        data = fold_keys(data)
        if "layout" in data:
            raise InputError(Message("unknown_key", "is not a known key"), "layout")
        if "game" in data:
            data["layout"] = _take_layout(data, str(fold(data["game"])))
        board = validate(Board, data)
        if board.layout:
            require_on_board(board.layout.places(), board.size_mm)
    except InputError as error:
        raise InputError(error.cause, path, *error.where) from None
    board._path = path
    return board


def _take_layout(data: Json, game: str) -> Layout:
    if game not in GAMES:
        choices = {"choices": ", ".join(GAMES)}
        raise InputError(Message("not_a_choice", "must be one of: %(choices)s", choices), "game")
    if game not in data:
        raise InputError(Message("missing", "is missing"), f"[{game}]")
    return validate(GAMES[game].layout_model, data.pop(game), f"[{game}]")
