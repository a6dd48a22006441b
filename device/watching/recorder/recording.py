"""One recording: a folder with the film, its notes, the rulings as they were made, and the board."""

import json
import queue
import shutil
import statistics
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice, pairwise
from pathlib import Path

import tomli_w

from device.storage.boards.shelf import BOARD_FILE
from device.storage.files import unwritable, write_atomically
from device.table.snapshot import Update
from device.table.table import Table
from device.watching.frame_loop import FrameLoop, LocatedFrame
from device.watching.recorder.film_writer import FilmWriter
from device.watching.recorder.notes import SUFFIX, Notes, TimedAction
from device.watching.steps import steps_between
from referee.board import EDITIONS_FOLDER, Board
from referee.inputs import InputError, Json
from referee.messages import Message
from vision.reports import Frame

FILM = "film.avi"
RULINGS = "rulings.jsonl"
BOARD_FOLDER = "board"
BACKLOG_FRAMES = 12
SPARE_BYTES = 300 << 20
"""Filming stops while the journal still has room, and the film can still be packed."""
RATE_FRAMES = 6
"""The frame rate in the film's header is measured on this many of the first frames."""
POLL_S = 0.1

NO_ROOM = Message("no_room_to_film", "There is not enough room on the disk to record.")
NO_FRAMES = Message(
    "nothing_filmed", "Nothing was recorded: the camera gave no picture, or the match was paused."
)


class Recording:
    """Begins at once. Ends when stopped, at `limit_s`, with a new match, or when the disk runs low."""

    def __init__(
        self,
        folder: Path,
        table: Table,
        frame_loop: FrameLoop,
        limit_s: float,
        then: Callable[[], None] | None = None,
        patience_s: float = 0,
    ) -> None:
        """`then` runs, on the recording's thread, once everything has been saved.

        The referee waits up to `patience_s` for a slow disk, after which the film goes without that frame.
        """
        self.folder = folder
        self.problem: InputError | None = None
        self._table, self._limit_s, self._then = table, limit_s, then
        self._patience_s = patience_s
        self._frames: queue.Queue[Frame] = queue.Queue(BACKLOG_FRAMES)
        self._times_s: list[float] = []
        self._first_t: float | None = None
        self._now_s = 0.0
        self._made_folder = self._past_the_end = False
        self._rulings: list[Json] = []
        self._stop = threading.Event()
        self._began = table.snapshot
        self._paused = self._began.paused
        _, self._match = table.watched
        self._taps = [TimedAction(t=0, action=action) for action in self._match.actions_since(0)]
        self._listening = ExitStack()
        self._listening.callback(table.subscribe(self._note))
        self._listening.callback(frame_loop.follow(self._take))
        self._thread = threading.Thread(target=self._run, name="recording", daemon=True)
        self._thread.start()

    @property
    def length_s(self) -> float:
        return self._now_s

    def stop(self) -> None:
        self._stop.set()

    def wait(self, limit_s: float | None = None) -> bool:
        """Whether it has ended and been saved."""
        self._thread.join(limit_s)
        return not self._thread.is_alive()

    def _take(self, seen: LocatedFrame) -> None:
        if self._first_t is None:
            self._first_t = seen.frame.t
        now_s = round(seen.frame.t - self._first_t, 6)
        if now_s > self._limit_s or self._stop.is_set():
            self._past_the_end = True
            self.stop()
            return
        self._now_s = now_s
        if not self._paused:  # In a pause the referee takes no notice either.
            with suppress(queue.Full):
                self._frames.put(Frame(seen.frame.pixels, now_s), timeout=self._patience_s)

    def _note(self, update: Update) -> None:
        if self._past_the_end:
            return
        if update.snapshot.match_id != self._began.match_id:
            self.stop()
            return
        self._paused = update.snapshot.paused
        self._rulings += [{"t": round(self._now_s, 3), **play.ruling.as_json()} for play in update.plays]
        before, (_, self._match) = self._match, self._table.watched
        by_camera = "question" in update.cues or any(play.source == "camera" for play in update.plays)
        if not by_camera and not self._match.same_as(before):
            self._taps += [
                TimedAction(t=self._now_s, action=step) for step in steps_between(before, self._match)
            ]

    def _run(self) -> None:
        try:
            with self._listening:
                self._film()
            _copy_board(self._began.board, self.folder / BOARD_FOLDER)
            notes = Notes(rules=self._began.setup.rules, taps=tuple(self._taps), times_s=tuple(self._times_s))
            write_atomically((self.folder / FILM).with_suffix(SUFFIX), notes.model_dump_json().encode())
            lines = "".join(f"{json.dumps(ruling)}\n" for ruling in self._rulings)
            write_atomically(self.folder / RULINGS, lines.encode())
            if self._then:
                self._then()
        except InputError as error:
            self.problem = error
        except OSError as error:
            self.problem = unwritable(error, self.folder)
        if self.problem and self._made_folder:
            shutil.rmtree(self.folder, ignore_errors=True)

    def _film(self) -> None:
        frames = self._arriving()
        first = list(islice(frames, RATE_FRAMES))
        if len(first) < 2:
            raise InputError(NO_FRAMES)
        self.folder.mkdir(parents=True)
        self._made_folder = True
        fps = max(1, round(1 / statistics.median(b.t - a.t for a, b in pairwise(first))))
        shape = first[0].pixels.shape
        if not self._has_room():
            raise InputError(NO_ROOM)
        with FilmWriter(self.folder / FILM, fps, (shape[1], shape[0])) as writer:
            for frame in chain(first, frames):
                if frame.pixels.shape != shape or not self._has_room():  # Another camera, or a full disk.
                    break
                writer.write(frame.pixels)
                self._times_s.append(frame.t)

    def _arriving(self) -> Iterator[Frame]:
        while not (self._stop.is_set() and self._frames.empty()):
            with suppress(queue.Empty):
                yield self._frames.get(timeout=POLL_S)

    def _has_room(self) -> bool:
        film = self.folder / FILM
        return shutil.disk_usage(self.folder).free > SPARE_BYTES + (
            film.stat().st_size if film.exists() else 0
        )


def _copy_board(board: Board, folder: Path) -> None:
    """Writes the board file, and copies its pictures beside it, wherever they were."""
    folder.mkdir()
    data = board.as_json()
    pictures = [*([data["photo"]] if board.photo else []), *(s for p in data["pieces"] for s in p["samples"])]
    names: dict[str, str] = {}
    for picture in pictures:
        picture["file"] = names.setdefault(picture["file"], f"{len(names)}{Path(picture['file']).suffix}")
    for old, new in names.items():
        shutil.copyfile(board.path.parent / old, folder / new)
    if (editions := board.path.parent / EDITIONS_FOLDER).is_dir():
        shutil.copytree(editions, folder / EDITIONS_FOLDER)
    write_atomically(folder / BOARD_FILE, tomli_w.dumps(data).encode())
