"""Recording from the page: one at a time, kept as one ZIP until it is deleted or the next replaces it."""

import shutil
import threading
import zipfile
from pathlib import Path

from device.table.table import Table
from device.watching.frame_loop import FrameLoop
from device.watching.recorder.recording import Recording
from referee.inputs import InputError

ARCHIVE = "recording.zip"
LIMIT_S = 180
CLOSE_WAIT_S = 0.3


class Recorder:
    def __init__(self, data: Path, table: Table, frame_loop: FrameLoop) -> None:
        self.archive = data / ARCHIVE
        self._scratch = data / "recording.part"
        self._table, self._frame_loop = table, frame_loop
        self._recording: Recording | None = None
        self._lock = threading.Lock()
        shutil.rmtree(self._scratch, ignore_errors=True)  # What a power cut left, which nobody could delete.

    @property
    def running_s(self) -> float | None:
        """How long the present recording is, or None if there is none."""
        return self._recording.length_s if self._recording and not self._recording.wait(0) else None

    @property
    def problem(self) -> InputError | None:
        return self._recording.problem if self._recording else None

    def start(self) -> None:
        with self._lock:
            if self.running_s is None:
                self._discard()
                self._recording = Recording(
                    self._scratch / "recording", self._table, self._frame_loop, LIMIT_S, self._pack
                )

    def stop(self) -> None:
        if self._recording:
            self._recording.stop()

    def delete(self) -> None:
        with self._lock:
            if self._recording:
                self._recording.stop()
                self._recording.wait()
            self._discard()

    def close(self) -> None:
        if self._recording:
            self._recording.stop()
            self._recording.wait(CLOSE_WAIT_S)

    def _discard(self) -> None:
        self._recording = None
        self.archive.unlink(missing_ok=True)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _pack(self) -> None:
        draft = self._scratch / ARCHIVE
        try:
            with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
                for file in sorted(self._scratch.glob("recording/**/*")):
                    archive.write(file, file.relative_to(self._scratch))
            draft.replace(self.archive)
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)
