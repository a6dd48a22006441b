"""Solves a zero-sum game as a linear programme, for the computer opponent."""

from functools import lru_cache

import highspy

from referee.equilibrium import Equilibrium, Payoffs


@lru_cache(maxsize=1024)
def solve(payoffs: Payoffs) -> Equilibrium:
    """Finds the odds for the rows that make the least gain, over all columns, as great as it can be."""
    rows = len(payoffs)
    variables = list(range(rows + 1))  # The odds, and then the least gain.
    programme = highspy.Highs()  # type: ignore[no-untyped-call]
    programme.setOptionValue("output_flag", False)
    programme.setOptionValue("presolve", "off")
    programme.setOptionValue("threads", 1)
    programme.addVars(rows + 1, [0] * rows + [-highspy.kHighsInf], [1] * rows + [highspy.kHighsInf])
    programme.changeColCost(rows, -1)
    programme.addRow(1, 1, rows, variables[:rows], [1] * rows)
    for column in zip(*payoffs, strict=True):
        programme.addRow(0, highspy.kHighsInf, rows + 1, variables, [*column, -1])
    programme.run()
    *odds, value = programme.getSolution().col_value
    return Equilibrium(tuple(max(0.0, share) for share in odds), value)
