"""`touchline record`."""

import shlex
import subprocess
import sys
import time
from pathlib import Path

import click

from device.cameras import open_camera
from device.cameras.phone import PhoneCamera
from device.gpio import Panel
from device.storage.boards.shelf import BOARD_FILE, FOLDER_NAME, Shelf
from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from device.storage.settings import load_settings
from device.table.loop import TableLoop
from device.table.snapshot import Update
from device.table.table import Table
from device.watching.frame_loop import FrameLoop
from device.watching.recorder.recording import BOARD_FOLDER, FILM, NO_FRAMES, Recording
from referee.inputs import InputError, validate
from referee.messages import Message
from touchline import options
from touchline.lifetime import Lifetime
from touchline.printing import ruling_line

FIRST_PICTURE_S = 10
DISK_PATIENCE_S = 5
"""A slow disk lowers the frame rate, so that the film has exactly the frames that were ruled on."""
POLL_S = 0.1
RECORD_ON_THE_PAGE = Message(
    "record_on_the_page", "To record with a phone as the camera, open “Check the box” while Touchline runs."
)


@click.command()
@click.argument("folder", type=options.FILE)
@options.board
@options.rule_settings
@click.option(
    "--camera",
    "camera_spec",
    metavar="auto|pi|N|webcam:NAME|FILM",
    help="By default, the one in the settings.",
)
@click.option(
    "--seconds", type=click.FloatRange(1, 3600), default=600, help="Stop after this long; 600 unless given."
)
@options.data
def record(
    folder: Path,
    board_name: str,
    rule_settings: dict[str, str],
    camera_spec: str | None,
    seconds: float,
    data: Path,
) -> None:
    """Referee a match and save its film and rulings in a new FOLDER, to report a wrong call.

    Home starts. Ctrl-C stops. The film shows everything that the camera sees.
    """
    if folder.exists():
        raise InputError(Message("exists", "exists already: name a new folder"), folder)
    lifetime, settings, shelf = Lifetime(), load_settings(data), Shelf(data / FOLDER_NAME)
    table = Table(Journal(), shelf)
    table.new_match(
        validate(MatchSetup, {"board": shelf.lend(board_name), "rules": rule_settings}, "setting")
    )
    camera = open_camera(camera_spec or settings.camera, settings)
    if camera is None:
        raise InputError(NO_FRAMES)
    if isinstance(camera, PhoneCamera):
        raise InputError(RECORD_ON_THE_PAGE)
    with camera, TableLoop(table) as loop, Panel(table, settings.pins):
        frame_loop = FrameLoop(camera, table, loop)
        recording = Recording(folder, table, frame_loop, seconds, patience_s=DISK_PATIENCE_S)
        table.subscribe(lambda update: _print(update, recording.length_s))
        table.tap({"do": "start", "team": "home"})
        gives_up_at = time.monotonic() + FIRST_PICTURE_S
        with frame_loop:
            while not (recording.wait(POLL_S) or lifetime.over or (camera.finished and loop.idle)):
                if not recording.length_s and time.monotonic() > gives_up_at:
                    break
        recording.stop()
        recording.wait()
    if recording.problem:
        raise recording.problem
    again = ["touchline", "watch", str(folder / FILM), "--board", str(folder / BOARD_FOLDER / BOARD_FILE)]
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    click.echo(f"Saved {recording.length_s:.0f} s. To see the calls made again: {quote(again)}")


def _print(update: Update, t: float) -> None:
    for play in update.plays:
        click.echo(ruling_line(play.ruling, as_json=False, t=t))
