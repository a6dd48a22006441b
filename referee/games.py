"""The games that Touchline referees."""

from collections.abc import Callable
from typing import Any

from referee.billon.drills import drill_rules
from referee.billon.guide import BillonGuide
from referee.billon.rules import Billon
from referee.game import Rules
from referee.guide import Guide
from referee.striker.computer.rules import AgainstComputer
from referee.striker.guide import StrikerGuide
from referee.striker.rules import Striker

GAMES: dict[str, type[Rules[Any]]] = {rules.name: rules for rules in (Billon, Striker)}
ALONE: dict[str, Callable[[Any, Any], Rules[Any]]] = {Billon.name: drill_rules, Striker.name: AgainstComputer}
"""What takes the place of a game's rules when its settings are for one player."""
GUIDES: dict[str, type[Guide]] = {Billon.name: BillonGuide, Striker.name: StrikerGuide}
