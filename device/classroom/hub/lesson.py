"""The teacher's settings for the whole room: rules, and the countdown."""

from collections.abc import Callable

from device.classroom.hub.store import Store
from device.classroom.protocol.messages import MatchRules

KEEP_EVERY_S = 10
"""A restart puts the countdown back by at most this much."""
DELETED_CLASSES_KEPT = 100
"""A table that was away still learns of these when it returns."""


class Lesson:
    """The countdown runs on a monotonic clock, since an offline Pi's date can jump."""

    def __init__(self, store: Store, now: Callable[[], float]) -> None:
        self._store, self._now = store, now
        self._kept = store.lesson()
        self._ends_at = now() + self._kept.left_s if self._kept.left_s else None

    @property
    def rules(self) -> MatchRules | None:
        return self._kept.match_rules

    @property
    def deleted_classes(self) -> tuple[str, ...]:
        return self._kept.deleted_classes

    @property
    def left_s(self) -> float | None:
        """Stays at zero until it is cleared."""
        return None if self._ends_at is None else max(0.0, self._ends_at - self._now())

    def set_rules(self, rules: MatchRules) -> None:
        self._keep(match_rules=rules)

    def count_down(self, left_s: float | None) -> None:
        self._ends_at = None if left_s is None else self._now() + left_s
        self._keep(left_s=left_s)

    def note_deleted(self, class_id: str) -> None:
        self._keep(deleted_classes=(*self.deleted_classes, class_id)[-DELETED_CLASSES_KEPT:])

    def tick(self) -> bool:
        """Saves the countdown now and then, and says whether it did."""
        left_s, kept_s = self.left_s, self._kept.left_s
        due = left_s is not None and bool(kept_s) and left_s <= max(0, (kept_s or 0) - KEEP_EVERY_S)
        if due:
            self._keep(left_s=left_s)
        return due

    def _keep(self, **changes: object) -> None:
        self._kept = self._kept.model_copy(update=changes)
        self._store.keep_lesson(self._kept)
