"""The table against the referee's state: how the two differ, and the question once the table is at rest."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from math import inf

from vision.games.striker import wording as say
from vision.games.striker.moment import Moment
from vision.games.striker.timing import ASK_AFTER_S, IDLE_S
from vision.reports import Answer, Deed, Evidence, Hint, Question


@dataclass(frozen=True)
class Difference:
    """One way in which the table is not as the referee has it."""

    piece: str
    since_t: float
    """When the piece came to lie so."""
    hint: Hint | None = None
    """How to put it right. It is shown at once."""
    explain: Callable[[], Question | None] = lambda: None
    """Asks whether a play was missed, if one would explain it. Otherwise the hint itself is asked."""
    belongs: Hashable = None
    """Where the referee has the piece. If that changes, it is a new difference."""
    is_sure: bool = True
    """False while a hand hides the place, or the players are free to leave it so."""


class Reconciler:
    """Asks once about each difference, and about one at most while nothing on the table changes."""

    def __init__(self) -> None:
        self._asked: dict[str, tuple[float, Hashable]] = {}
        self._asked_t = -inf

    def at_rest(self, now: Moment, differences: Iterable[Difference]) -> Question | None:
        for one in differences:
            # What the last ruling has made due waits while hands are busy: they may be on their way to it.
            # A hand that only hovers, or steadies the paper, must not put it off for ever.
            is_owed = one.since_t <= now.table.ruled_t
            busy_t = min(now.table.stirred_t, now.table.changed_t + IDLE_S)
            rest_t = max(now.table.changed_t, busy_t if is_owed else one.since_t)
            is_new = self._asked.get(one.piece) != (one.since_t, one.belongs)
            is_due = one.is_sure and is_new and self._asked_t <= rest_t < now.t - ASK_AFTER_S
            if is_due and (question := one.explain() or _ask_to_put_right(now, one)):
                self._asked[one.piece], self._asked_t = (one.since_t, one.belongs), now.t
                return question
        return None


def most_pressing(differences: Iterable[Difference]) -> Hint | None:
    return next((one.hint for one in differences if one.hint), None)


def _ask_to_put_right(now: Moment, difference: Difference) -> Question | None:
    if not (hint := difference.hint):
        return None
    seen = Evidence(now.since_last_play().from_t, now.t, hint.to_mm or hint.from_mm)
    return Question(hint.say, (Answer(say.WILL_DO),), seen, Deed.PUT_BACK)
