"""`touchline kit`."""

from pathlib import Path

import click

from referee.inputs import InputError
from referee.messages import Message
from touchline import options
from web.common.languages import LANGUAGES, translator
from web.kit.designs import DESIGNS
from web.kit.palette import DEFAULT_INK, INKS
from web.kit.pdf import PAPERS, kit_pdf


@click.command()
@click.argument("game", type=click.Choice(list(DESIGNS), case_sensitive=False))
@click.option("--out", type=options.FILE, required=True, metavar="DIR", help="The folder to write to.")
@click.option(
    "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True
)
@click.option(
    "--lang",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="en",
    show_default=True,
    help="The language of the board, the cards and the rules.",
)
@click.option(
    "--ink",
    type=click.Choice(list(INKS), case_sensitive=False),
    default=DEFAULT_INK,
    show_default=True,
    help="low saves ink; mono is for black-and-white printers.",
)
def kit(game: str, out: Path, paper: str, lang: str, ink: str) -> None:
    """Write a game's board, pieces and rules as a PDF to print."""
    pdf = kit_pdf(game, paper, translator(lang), ink)
    path = out / (f"{game}-{paper}-{lang}" + f"-{ink}" * (ink != DEFAULT_INK) + ".pdf")
    try:
        out.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pdf)
    except OSError as error:
        cause = Message("unwritable", "cannot be written (%(detail)s)", {"detail": error.strerror})
        raise InputError(cause, path) from None
    click.echo(path)
