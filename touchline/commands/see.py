"""`touchline see`."""

import json
from pathlib import Path

import click

from referee.board import load_board
from referee.inputs import Json
from touchline import options
from vision import overlay
from vision.games.sighters import sighter_for
from vision.locating import Locator
from vision.pictures import read_picture, write_picture
from vision.sighting import Sighting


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
    locator = Locator(board)
    sighter = sighter_for(board, locator)
    for photo in photos:
        pixels = read_picture(photo)
        view = locator.locate(pixels, thorough=True)
        pieces = sighter.see(pixels, view) if view else []
        if as_json:
            click.echo(
                json.dumps(
                    {"file": str(photo), "board_found": bool(view), "pieces": list(map(_json, pieces))}
                )
            )
        else:
            click.echo(f"{photo}: {'board found' if view else 'no board found'}")
            for piece in sorted(pieces, key=lambda piece: (piece.kind, piece.at_mm)):
                click.echo(f"  {piece.kind} at ({piece.at_mm[0]:.0f}, {piece.at_mm[1]:.0f}) mm")
        if draw:
            write_picture(draw / f"{photo.stem}-seen.jpg", overlay.draw(pixels, view, pieces))


def _json(piece: Sighting) -> Json:
    return {
        "kind": piece.kind,
        "at_mm": [round(value, 1) for value in piece.at_mm],
        "at_px": [round(value, 1) for value in piece.at_px],
        "error_mm": round(piece.error_mm, 1),
        "confidence": round(piece.confidence, 2),
    }
