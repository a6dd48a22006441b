"""Wires a whole box together."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import cv2
from flask import Flask

from device.admin import Admin, Restart
from device.box import Box
from device.cameras import Camera
from device.classroom.member.link import TableLink
from device.gpio import Panel
from device.storage import journal
from device.storage.access import Access
from device.storage.boards.shelf import Shelf
from device.storage.certificate import kept_certificate
from device.storage.files import sole_user_of
from device.storage.settings import BoxSettings
from device.systemd import Notifier
from device.table.loop import TableLoop
from device.table.table import Table
from device.watching.frame_loop import FrameLoop
from device.watching.recorder.recorder import Recorder
from device.watching.replays import Replays
from touchline.serving import Urls, serving
from web.admin import admin_pages
from web.app import create_app


@contextmanager
def running_box(
    data: Path, boards: Shelf, open_camera: Callable[[Table], Camera | None], demo: bool = False
) -> Iterator[Box]:
    """The Table with its journal, camera and threads. `open_camera` is given the new Table."""
    cv2.setNumThreads(1)  # On small pictures OpenCV's own threads cost more than they save.
    with ExitStack() as stack:
        stack.enter_context(sole_user_of(data))
        record = stack.enter_context(journal.Journal(data / journal.FILE_NAME))
        table = Table(record, boards)
        stack.callback(table.pause)
        if camera := open_camera(table):
            stack.enter_context(camera)
        replays = stack.enter_context(Replays())
        table.subscribe(replays.listen)
        notifier = Notifier()

        def feed_watchdog() -> None:
            if not frame_loop.needs_restart:
                notifier.alive()

        table_loop = TableLoop(table, feed_watchdog)
        frame_loop = FrameLoop(camera, table, table_loop)
        stack.enter_context(table_loop)
        frame_loop.follow(replays.follow)
        yield Box(data, table, record, boards, stack.enter_context(frame_loop), replays, demo)


@contextmanager
def announcing(
    box: Box,
    settings: BoxSettings,
    host: str,
    port: int,
    restart: Restart | None = None,
    link: TableLink | None = None,
) -> Iterator[int]:
    """The box's pages, buzzer, lights and buttons. Prints where the pages are, and gives their port.

    A box that can `restart` also has the doctor's and the settings pages.
    """
    access = Access(box.data)
    certificate = kept_certificate(box.data) if box.frame_loop.phone else None
    with (
        # In a classroom, any pupil could hold the button that shows the PIN.
        Panel(box.table, settings.pins, None if link else access) as panel,
        closing(Recorder(box.data, box.table, box.frame_loop)) as recorder,
    ):

        def make_app(urls: Urls) -> Flask:
            app = create_app(box, access, urls, settings.host_names)
            for pages in admin_pages(Admin(box, panel, recorder, restart, link)) if restart else ():
                app.register_blueprint(pages)
            return app

        with serving(make_app, host, port, None if box.demo else access.pin, certificate) as port:
            panel.chime()
            yield port
