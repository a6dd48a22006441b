"""`touchline run`."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

import click

from device.addresses import Broker
from device.box import Box
from device.cameras import Camera, open_camera
from device.cameras.film import Film
from device.classroom.member.link import TableLink
from device.storage.backup import finish_restore
from device.storage.boards.shelf import FOLDER_NAME, Shelf
from device.storage.match_setup import MatchSetup
from device.storage.settings import BoxSettings, HubSettings, load_settings
from device.systemd import Notifier
from device.table.table import Table
from referee.inputs import validate
from touchline import options
from touchline.box import announcing, running_box
from touchline.lifetime import Lifetime


@click.command()
@click.option(
    "--camera",
    metavar="auto|pi|phone|N|webcam:NAME|FILM|none",
    help="A film plays at its own speed, and home starts.",
)
@click.option("--board", "board_name", metavar="B", help="Play on this board file, or billon or striker.")
@options.rule_settings
@click.option("--port", type=click.IntRange(0, 65535), metavar="P", help="The pages' port; 8080 unless set.")
@options.host
@options.data
@click.option("--broker", metavar="HOST:PORT", help="Join the classroom at this MQTT broker.")
@click.option("--table", "table_name", metavar="NAME", help="This table's name in the classroom.")
@click.option("--join-code", default="", metavar="CODE", help="The classroom's join code, if it has one.")
def run(
    camera: str | None,
    board_name: str | None,
    rule_settings: dict[str, str],
    port: int | None,
    host: str,
    data: Path,
    broker: str | None,
    table_name: str | None,
    join_code: str,
) -> None:
    """Referee at a table and serve its pages. Options left out come from the settings file."""
    if bool(broker) != bool(table_name):
        raise click.UsageError("--broker and --table go together.")
    lifetime = Lifetime()
    hub = (
        validate(HubSettings, {"address": broker, "table": table_name, "join_code": join_code})
        if broker
        else None
    )

    def restart(camera_chosen: bool) -> None:
        nonlocal camera
        camera = None if camera_chosen else camera
        lifetime.restart()

    while not lifetime.over:
        finish_restore(data)
        settings = load_settings(data)
        shelf = Shelf(data / FOLDER_NAME)
        board_id = shelf.lend(board_name) if board_name else None
        prepare = partial(_prepare, camera or settings.camera, settings, shelf, board_id, rule_settings)
        port = settings.port if port is None else port
        with (
            running_box(data, shelf, prepare) as box,
            _link(box, hub or settings.hub) as link,
            announcing(box, settings, host, port, restart, link) as port,
        ):
            lifetime.wait()
            if lifetime.over:
                Notifier().stopping()


def _link(box: Box, hub: HubSettings | None) -> AbstractContextManager[TableLink | None]:
    if hub is None:
        return nullcontext()
    return TableLink(box.table, box.journal, Broker.parse(hub.address), hub.table, hub.join_code)


def _prepare(
    spec: str, settings: BoxSettings, shelf: Shelf, board_id: str | None, rules: dict[str, str], table: Table
) -> Camera | None:
    """Opens the camera and sets up the match. The one that was going on stays if it is what is asked for."""
    going_on = table.snapshot
    setup = validate(MatchSetup, {"board": board_id or going_on.setup.board, "rules": rules}, "setting")
    other_board = board_id and shelf.get(board_id).as_json() != going_on.board.as_json()
    camera = open_camera(spec, settings)
    if isinstance(camera, Film) or other_board or (rules and setup.rules != going_on.setup.rules):
        table.new_match(setup)
    if isinstance(camera, Film):
        table.tap({"do": "start", "team": "home"})
    return camera
