"""The games that Touchline referees."""

from typing import Any

from referee.billon.rules import Billon
from referee.game import Rules
from referee.striker.rules import Striker

GAMES: dict[str, type[Rules[Any]]] = {rules.name: rules for rules in (Billon, Striker)}
