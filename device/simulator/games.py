"""The games that the simulator plays."""

from typing import Any

from device.simulator.billon.tabletop import BillonTabletop
from device.simulator.conditions import Conditions
from device.simulator.striker.tabletop import StrikerTabletop
from device.simulator.tabletop import Tabletop
from referee.board import Board
from referee.match import Match

TABLETOPS: dict[str, type[Tabletop[Any]]] = {"billon": BillonTabletop, "striker": StrikerTabletop}


def tabletop(board: Board, conditions: Conditions, match: Match[Any] | None = None) -> Tabletop[Any]:
    """The board with its pieces lying where `match` has them."""
    match = match or Match.on(board)
    return TABLETOPS[match.rules.name](board, conditions, match)
