"""Wires a whole box together."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import click
import cv2

from device import journal
from device.access import Access
from device.box import Box
from device.cameras import Camera
from device.care import Care
from device.classroom.link import TableLink
from device.gpio import Panel
from device.lookout import Lookout
from device.loop import TableLoop
from device.network import page_urls
from device.recorder.recorder import Recorder
from device.replays import Replays
from device.settings import Settings
from device.shelf import Shelf
from device.systemd import Notifier
from device.table import Table
from referee.inputs import InputError
from referee.messages import Message
from web.app import create_app
from web.base.server import serve
from web.care import care_pages


@contextmanager
def running_box(
    data: Path, boards: Shelf, camera: Callable[[Table], Camera | None], demo: bool = False
) -> Iterator[Box]:
    """The Table with its journal, camera and threads. `camera` is asked for once the Table stands."""
    cv2.setNumThreads(1)  # On small pictures OpenCV's own threads cost more than they save.
    with ExitStack() as stack:
        stack.enter_context(_sole_user_of(data))
        record = stack.enter_context(journal.Journal(data / journal.FILE_NAME))
        table = Table(record, boards)
        stack.callback(table.pause)
        if eye := camera(table):
            stack.enter_context(eye)
        replays = stack.enter_context(Replays())
        table.subscribe(replays.listen)
        lookout = Lookout(eye, table, stack.enter_context(TableLoop(table, Notifier().alive)))
        lookout.follow(replays.follow)
        yield Box(data, table, record, boards, stack.enter_context(lookout), replays, demo)


@contextmanager
def announcing(
    box: Box,
    settings: Settings,
    host: str,
    port: int,
    restart: Callable[[], None] | None = None,
    link: TableLink | None = None,
) -> Iterator[int]:
    """The box's pages, buzzer, lights and buttons. Prints where the pages are, and gives their port.

    A box that can `restart` also has the doctor's and the settings pages.
    """
    access = Access(box.data)

    def urls() -> list[str]:
        return page_urls(port) if host == "0.0.0.0" else []

    app = create_app(box, access, urls, settings.host_names)
    with ExitStack() as stack:
        panel = Panel(box.table, settings.pins, access)
        if restart:
            recorder = stack.enter_context(closing(Recorder(box.data, box.table, box.lookout)))
            for pages in care_pages(Care(box, panel, recorder, restart, link)):
                app.register_blueprint(pages)
        stack.enter_context(panel)
        port = stack.enter_context(serve(app, host, port))
        here = f"http://{'localhost' if host == '0.0.0.0' else host}:{port}/"
        click.echo(f"Touchline is at {'  '.join([here, *urls()])}")
        if not box.demo:
            click.echo(f"PIN: {access.pin}")
        panel.chime()
        Notifier().ready()
        yield port


@contextmanager
def _sole_user_of(data: Path) -> Iterator[None]:
    """Two boxes on one folder would each write their own version of the match."""
    with ExitStack() as stack:
        with suppress(OSError):  # A folder that cannot be made gets the journal's warning.
            data.mkdir(parents=True, exist_ok=True)
            folder = os.open(data, os.O_RDONLY)
            stack.callback(os.close, folder)
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(Message("data_in_use", "is in use by another Touchline"), data) from None
        yield
