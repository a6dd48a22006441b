"""The teacher's settings for the whole room: rules, the countdown, and which class is there."""

from collections.abc import Callable, Collection

from device.classroom.hub.records import KeptLesson, Scoring
from device.classroom.hub.store import Store
from device.classroom.protocol.messages import MatchRules

KEEP_EVERY_S = 10
"""A restart puts the countdown back by at most this much."""
DELETED_CLASSES_KEPT = 100
"""Tables are told of these, and of any older one that a table has yet to erase."""


class Lesson:
    """The countdown runs on a monotonic clock, since an offline Pi's date can jump."""

    def __init__(self, store: Store, now: Callable[[], float]) -> None:
        self._store, self._now = store, now
        self.kept = store.lesson()
        self._ends_at = None if self.kept.left_s is None else now() + self.kept.left_s

    @property
    def rules(self) -> MatchRules | None:
        return self.kept.match_rules

    @property
    def left_s(self) -> float | None:
        """Stays at zero until it is cleared."""
        return None if self._ends_at is None else max(0.0, self._ends_at - self._now())

    def set_rules(self, rules: MatchRules, scoring: Scoring, board: str | None) -> None:
        self._keep(match_rules=rules, scoring=scoring, board=board)

    def count_down(self, left_s: float | None) -> None:
        self._ends_at = None if left_s is None else self._now() + left_s
        self._keep(left_s=left_s)

    def open(self, class_id: str | None) -> None:
        """A class's countdown leaves with it, and one that has run out does not greet the next."""
        if class_id is None or self.left_s == 0:
            self.count_down(None)
        self._keep(open_class=class_id)

    def with_deleted(self, class_id: str, still_held: Collection[str]) -> KeptLesson:
        """Notes a deleted class, and gives what is to be stored."""
        deleted = (*self.kept.deleted_classes, class_id)
        listed = tuple(
            each for each in deleted if each in deleted[-DELETED_CLASSES_KEPT:] or each in still_held
        )
        self.kept = self.kept.model_copy(update={"deleted_classes": listed})
        return self.kept

    def tick(self) -> bool:
        """Saves the countdown now and then, and says whether it did."""
        left_s, kept_s = self.left_s, self.kept.left_s
        due = left_s is not None and bool(kept_s) and left_s <= max(0, (kept_s or 0) - KEEP_EVERY_S)
        if due:
            self._keep(left_s=left_s)
        return due

    def _keep(self, **changes: object) -> None:
        self.kept = self.kept.model_copy(update=changes)
        self._store.keep_lesson(self.kept)
