"""The games that have something to count besides goals."""

from referee.billon.survey import DIE_COLOURS
from referee.striker.survey import CARD_DUELS

SURVEYS = {"billon": DIE_COLOURS, "striker": CARD_DUELS}
