"""`touchline demo`."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from device.storage.boards.shelf import FOLDER_NAME, Shelf
from device.storage.match_setup import MatchSetup
from device.storage.settings import load_settings
from device.table.table import Table
from touchline import options
from touchline.box import announcing, running_box
from touchline.lifetime import Lifetime
from touchline.simulator.camera import DemoCamera
from touchline.simulator.games import GAMES


@click.command()
@click.option(
    "--game", type=click.Choice(list(GAMES), case_sensitive=False), default="billon", show_default=True
)
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True, metavar="P")
@options.host
@click.option(
    "--data", type=options.FILE, metavar="DIR", help="Keep the matches here. By default none is kept."
)
@click.option("--classroom", is_flag=True, help="Show the teacher's page with simulated tables instead.")
def demo(game: str, port: int, host: str, data: Path | None, classroom: bool) -> None:
    """Referee simulated players through a simulated camera, and serve the pages with no PIN."""
    with nullcontext(data) if data else TemporaryDirectory(prefix="touchline-demo-") as name:
        folder = Path(name)
        if classroom:
            from touchline.classroom_demo import run_classroom_demo

            run_classroom_demo(port, folder, host, game)
            return
        lifetime = Lifetime()
        settings = load_settings(folder)
        with (
            running_box(folder, Shelf(folder / FOLDER_NAME), partial(_kick_off, game), demo=True) as box,
            announcing(box, settings, host, port),
        ):
            click.echo("Open it in a browser. Ctrl-C ends the demo.")
            lifetime.wait()


def _kick_off(game: str, table: Table) -> DemoCamera:
    table.new_match(MatchSetup(board=game))
    return DemoCamera(table)
