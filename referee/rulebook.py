"""The rules and instructions that read the same in every game."""

from referee.messages import Message

NOT_NOW = Message("not_now", "It is not the moment for that.")
KICK_OFF = Message("kick_off", "Kick-off.")
CORRECTED = Message("corrected", "The players corrected the match.")
EMPTY_CORRECTION = Message("empty_correction", "A correction has to change something.")
MORE_GOALS = Message("more_goals", "The side with more goals wins.")
SHOOTOUT_WON = Message("shootout_won", "The side with more shoot-out goals wins.")
FIRST_TO = Message("first_to", "The first side to reach the agreed score wins.")
NEEDS_WINNER = Message("needs_winner", "Level at the whistle: a shoot-out decides.")
AS_IT_STANDS = Message("as_it_stands", "The match ends with this score.")
