"""The match clock."""

from collections.abc import Callable


class MatchClock:
    """Counts up while it runs. `now` is monotonic, so a jump in wall time changes nothing."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._banked_s = 0.0
        self._since: float | None = None

    @property
    def running(self) -> bool:
        return self._since is not None

    @property
    def elapsed_s(self) -> float:
        return self._banked_s + (0.0 if self._since is None else self._now() - self._since)

    def run(self, running: bool) -> None:
        self._banked_s = self.elapsed_s
        self._since = self._now() if running else None

    def set(self, elapsed_s: float) -> None:
        self._banked_s += elapsed_s - self.elapsed_s
