"""`touchline see`."""

import json
from io import BytesIO
from pathlib import Path

import click

from referee.board import load_board
from referee.inputs import Json, read_bytes
from touchline import options
from vision import large_photos, overlay
from vision.games.sighters import sighter_for
from vision.locating import Locator, View
from vision.locating.editions import edition_shown
from vision.pictures import write_picture
from vision.reports import Image
from vision.sighting import Sighter, Sighting

LONGEST_PX = 4096
"""A larger photo is shrunk as it is read."""


@click.command()
@click.argument("photos", type=options.FILE, nargs=-1, required=True)
@options.board
@click.option(
    "--draw", type=options.FILE, metavar="DIR", help="Write a picture of what was seen in each photo."
)
@options.as_json
def see(photos: tuple[Path, ...], board_name: str, draw: Path | None, as_json: bool) -> None:
    """Find the board and its pieces in each of PHOTOS."""
    board = load_board(board_name)
    learnt: dict[Path, tuple[Locator, Sighter]] = {}
    for photo in photos:
        pixels, scale = _read(photo)
        edition = edition_shown(board, pixels)
        if edition.path not in learnt:
            locator = Locator(edition)
            learnt[edition.path] = locator, sighter_for(edition, locator)
        locator, sighter = learnt[edition.path]
        view = locator.locate(pixels, thorough=True)
        pieces = sighter.see(pixels, view) if view else []
        if as_json:
            found = {"file": str(photo), "board_found": bool(view), "mirror": bool(view and view.mirrored)}
            click.echo(json.dumps({**found, "pieces": [_json(piece, scale) for piece in pieces]}))
        else:
            click.echo(f"{photo}: {_verdict(view)}")
            for piece in sorted(pieces, key=lambda piece: (piece.kind, piece.at_mm)):
                click.echo(f"  {piece.kind} at ({piece.at_mm[0]:.0f}, {piece.at_mm[1]:.0f}) mm")
        if draw:
            write_picture(draw / f"{photo.stem}-seen.jpg", overlay.draw(pixels, view, pieces))


def _read(photo: Path) -> tuple[Image, float]:
    return large_photos.read_shrunk(BytesIO(read_bytes(photo, large_photos.LIMIT_BYTES)), LONGEST_PX, photo)


def _verdict(view: View | None) -> str:
    if view is None:
        return "no board found"
    return "board found, in a mirror image" if view.mirrored else "board found"


def _json(piece: Sighting, scale: float) -> Json:
    return {
        "kind": piece.kind,
        "at_mm": [round(value, 1) for value in piece.at_mm],
        "at_px": [round((value + 0.5) / scale - 0.5, 1) for value in piece.at_px],
        "error_mm": round(piece.error_mm, 1),
        "confidence": round(piece.confidence, 2),
    }
