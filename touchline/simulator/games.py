"""The games that the simulator plays."""

from typing import Any

from referee.board import Board
from referee.match import Match
from touchline.simulator.billon.players import BillonPlayers
from touchline.simulator.billon.tabletop import BillonTable
from touchline.simulator.conditions import Conditions
from touchline.simulator.players import Players
from touchline.simulator.striker.players import StrikerPlayers
from touchline.simulator.striker.tabletop import StrikerTable
from touchline.simulator.tabletop import SimulatedTable

GAMES: dict[str, tuple[type[SimulatedTable[Any]], type[Players[Any]]]] = {
    "billon": (BillonTable, BillonPlayers),
    "striker": (StrikerTable, StrikerPlayers),
}


def tabletop(board: Board, conditions: Conditions, match: Match[Any] | None = None) -> SimulatedTable[Any]:
    """The board with its pieces lying where `match` has them."""
    match = match or Match.on(board)
    return GAMES[match.rules.name][0](board, conditions, match)


def habits_on(board: Board) -> frozenset[str]:
    """Those that can show on this board."""
    return GAMES[Match.on(board).rules.name][0].habits_on(board)


def players(table: SimulatedTable[Any], rough: bool = False) -> Players[Any]:
    return GAMES[table.match.rules.name][1](table, rough)
