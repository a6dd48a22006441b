"""What a film cannot hold and `touchline watch` needs to repeat a recording: it lies beside the film."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from device.storage.files import read_versioned
from referee.inputs import Json, Model
from referee.match import Match
from vision.reports import Frame

FORMAT = 1
SUFFIX = ".notes.json"
LIMIT_BYTES = 16 << 20


class TimedAction(Model):
    """An action that did not come from the camera."""

    t: float
    action: Json


class Notes(Model):
    format: Literal[1] = 1
    rules: Json = {}  # noqa: RUF012
    taps: tuple[TimedAction, ...] = (TimedAction(t=0, action={"do": "start", "team": "home"}),)
    """In order. Those at 0 bring the match to where the film begins."""
    times_s: tuple[float, ...] = ()
    """The camera's own time of each frame. A film's are evenly spaced, which hides dropped frames."""

    def retime(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        if not self.times_s:
            return iter(frames)
        return (Frame(frame.pixels, t) for frame, t in zip(frames, self.times_s, strict=False))


def read_notes(film: Path) -> Notes:
    """For a film that has none: home starts, and nobody taps."""
    path = film.with_suffix(SUFFIX)
    return read_versioned(path, Notes, FORMAT, LIMIT_BYTES) if path.exists() else Notes()


def steps_between(before: Match[Any], after: Match[Any]) -> list[Json]:
    """The undos and actions that lead from one point of a match to another."""
    old, new = before.actions_since(0), after.actions_since(0)
    shared = next(
        (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
    return [{"do": "undo"}] * (len(old) - shared) + new[shared:]
