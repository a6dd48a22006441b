"""`touchline doctor`."""

import json
import logging
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import click

from device.cameras import open_camera
from device.cameras.live import STARTING, LiveCamera
from device.doctor.finding import Finding
from device.doctor.machine import check_machine
from device.doctor.parts import SILENT, WORKS, check_parts
from device.doctor.sight import COST, check_sight
from device.gpio import Panel
from device.gpio.buttons import BUTTONS
from device.storage import journal
from device.storage.boards.shelf import FOLDER_NAME, Shelf
from device.storage.match_setup import MatchSetup
from device.storage.settings import BoxSettings, load_settings
from device.watching.frame_loop import FrameLoop
from referee.inputs import InputError
from referee.messages import Message
from touchline import options
from touchline.box import running_box
from touchline.rehearsal import check_simulated_cost

SETTINGS = Message("settings", "Settings")
LEARN_S = 90
"""For the camera to start and the board to be learnt, on the slowest Pi."""
WARM_UP_S = 10
"""For the camera to settle, and for the board to be found."""
PRESS_S = 10
MARKS = {"good": ("ok", "green"), "warn": ("warn", "yellow"), "bad": ("FAIL", "red"), "untested": ("-", None)}


@click.command()
@click.option("--camera", metavar="auto|pi|N|webcam:NAME|FILM", help="By default, the one in the settings.")
@click.option(
    "--board", "board_name", metavar="B", help="The board to look for; by default, the last match's."
)
@options.data
@click.option("--no-input", is_flag=True, help="Do not ask about the buzzer, LEDs and buttons.")
@options.as_json
def doctor(camera: str | None, board_name: str | None, data: Path, no_input: bool, as_json: bool) -> None:
    """Check the box and name each cure. Exits with 1 if a check fails."""
    logging.disable(logging.WARNING)  # The warnings are among the findings.
    click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
    failed = False
    for finding in _examine(data, camera, board_name, sys.stdin.isatty() and not (no_input or as_json)):
        click.echo(json.dumps(finding.as_json()) if as_json else _lines(finding))
        failed |= finding.verdict == "bad"
    sys.exit(int(failed))


def _examine(data: Path, camera: str | None, board_name: str | None, ask: bool) -> Iterator[Finding]:
    try:
        settings = load_settings(data)
    except InputError as error:
        settings = BoxSettings()
        cure = Message("cure_settings", "Mend that key, or delete the file to go back to the defaults.")
        yield Finding(
            SETTINGS,
            "bad",
            Message("bad_settings", "The file cannot be used: %(error)s", {"error": error}),
            (cure,),
        )
    shelf = Shelf(data / FOLDER_NAME)
    setup = MatchSetup(board=shelf.lend(board_name) if board_name else _last_board(data, shelf))
    # On a table of its own, so that nothing seen or pressed now reaches the real match.
    with (
        tempfile.TemporaryDirectory() as scratch,
        running_box(Path(scratch), shelf, lambda _: open_camera(camera or settings.camera, settings)) as box,
        Panel(box.table, settings.pins) as panel,
    ):
        box.table.mute(True)
        box.table.new_match(setup)
        _wait(lambda: _warmed_up(box.frame_loop) or not box.frame_loop.is_learning, LEARN_S)
        _wait(lambda: _warmed_up(box.frame_loop), WARM_UP_S)
        sight = check_sight(box.frame_loop)
        yield from sight
        if not any(finding.check == COST for finding in sight):
            yield check_simulated_cost()
        for finding in check_parts(panel):
            yield (
                _try(panel, finding)
                if ask and not panel.absent and finding.verdict == "untested"
                else finding
            )
    yield from check_machine(data)


def _last_board(data: Path, shelf: Shelf) -> str:
    if (data / journal.FILE_NAME).exists():
        with journal.Journal(data / journal.FILE_NAME) as matches:
            last = matches.match(matches.latest_id() or "")
        if last and last.setup.board in shelf.boards():
            return last.setup.board
    return MatchSetup().board


def _warmed_up(frame_loop: FrameLoop) -> bool:
    camera, seen = frame_loop.camera, frame_loop.latest
    broken = isinstance(camera, LiveCamera) and camera.problem not in (None, STARTING)
    return camera is None or camera.finished or broken or bool(frame_loop.phone) or bool(seen and seen.view)


def _try(panel: Panel, finding: Finding) -> Finding:
    part = finding.check.code
    if part in BUTTONS:
        click.echo(f"      Press the {finding.check}...")
        panel.try_buttons(PRESS_S)
        works = _wait(lambda: panel.presses[part] > 0, PRESS_S)
    else:
        panel.try_out(part)
        works = click.confirm(
            f"      {finding.check}: does it {'play a tune' if part == 'buzzer' else 'flash'}?"
        )
    return Finding(finding.check, "good", WORKS) if works else replace(finding, verdict="bad", found=SILENT)


def _wait(condition: Callable[[], bool], limit_s: float) -> bool:
    deadline = time.monotonic() + limit_s
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def _lines(finding: Finding) -> str:
    mark, colour = MARKS[finding.verdict]
    head = f"{click.style(f'{mark:4}', colour)}  {finding.check}: {finding.found}"
    return "\n".join([head, *(f"      > {cure}" for cure in finding.cures)])
