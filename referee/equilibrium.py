"""Games in which both sides choose at once. The referee is handed a solver, since that needs NumPy."""

from collections.abc import Callable
from typing import NamedTuple

Payoffs = tuple[tuple[float, ...], ...]
"""What we gain, and the other side loses: a row for each of our choices, a column for each of theirs."""


class Equilibrium(NamedTuple):
    odds: tuple[float, ...]
    """How often to choose each row, so that the other side gains nothing by knowing the odds."""
    value: float
    """What those odds gain on average against the best reply."""


Solver = Callable[[Payoffs], Equilibrium]
