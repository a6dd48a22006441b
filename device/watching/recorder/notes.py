"""What a film cannot hold and `touchline watch` needs to repeat a recording: it lies beside the film."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from device.storage.files import read_versioned
from referee.board import Board
from referee.games import GAMES
from referee.inputs import Json, Model
from vision.reports import Frame

FORMAT = 2
SUFFIX = ".notes.json"
LIMIT_BYTES = 16 << 20


class TimedAction(Model):
    """An action that did not come from the camera."""

    t: float
    action: Json


class Notes(Model):
    format: Literal[1, 2] = 2
    rules: Json = {}  # noqa: RUF012
    taps: tuple[TimedAction, ...] = (TimedAction(t=0, action={"do": "start", "team": "home"}),)
    """In order. Those at 0 bring the match to where the film begins."""
    times_s: tuple[float, ...] = ()
    """The camera's own time of each frame. A film's are evenly spaced, which hides dropped frames."""

    def rules_on(self, board: Board) -> Json:
        """Format 1 was written before some rules existed, and its films were played without them."""
        former = GAMES[board.game].former_settings if board.game and self.format == 1 else {}
        return {**former, **self.rules}

    def retime(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        if not self.times_s:
            return iter(frames)
        return (Frame(frame.pixels, t) for frame, t in zip(frames, self.times_s, strict=False))


def read_notes(film: Path) -> Notes:
    """For a film that has none: home starts, and nobody taps."""
    path = film.with_suffix(SUFFIX)
    return read_versioned(path, Notes, FORMAT, LIMIT_BYTES) if path.exists() else Notes()
