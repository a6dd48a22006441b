"""The games that the simulator plays."""

from typing import Any

from device.simulator.billon.players import BillonPlayers
from device.simulator.billon.tabletop import BillonTabletop
from device.simulator.conditions import Conditions
from device.simulator.players import Players
from device.simulator.striker.players import StrikerPlayers
from device.simulator.striker.tabletop import StrikerTabletop
from device.simulator.tabletop import Tabletop
from referee.board import Board
from referee.match import Match

GAMES: dict[str, tuple[type[Tabletop[Any]], type[Players[Any]]]] = {
    "billon": (BillonTabletop, BillonPlayers),
    "striker": (StrikerTabletop, StrikerPlayers),
}


def tabletop(board: Board, conditions: Conditions, match: Match[Any] | None = None) -> Tabletop[Any]:
    """The board with its pieces lying where `match` has them."""
    match = match or Match.on(board)
    return GAMES[match.rules.name][0](board, conditions, match)


def players(table: Tabletop[Any], rough: bool = False) -> Players[Any]:
    return GAMES[table.match.rules.name][1](table, rough)
