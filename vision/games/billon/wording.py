"""What the Billon watcher says."""

from referee.billon.rulebook import colour_name
from referee.messages import Message

PUT_ON_CENTRE = Message("puck_to_centre", "Put the puck on the centre spot.")
PUT_HERE = Message("puck_here", "Put the puck on the marked place.")
NOT_A_FLICK = Message("not_a_flick", "That was not a flick. Put the puck back.")
PUCK_UNSEEN = Message("puck_unseen", "The camera cannot see the puck. Put it on the marked place.")
DIE_UNSEEN = Message("die_unseen", "The camera cannot see the die. Roll it again, nearer the board.")

CLOSE_CALL = Message("close_call", "That is close! Where did the puck stop?")
WHERE_STOPPED = Message("where_stopped", "The camera did not see the puck stop. Where was it?")
WHICH_LINE = Message("which_line", "Which line did the puck cross?")
WHERE_CROSSED = Message("where_crossed", "Where did the puck cross the touchline?")
HOW_MANY = Message("how_many_flicks", "The puck turned on its way. Was that one flick or two?")
WRONG_PLACE = Message("flicked_from_elsewhere", "The puck was flicked from another place. Does it count?")
DISAGREE = Message("puck_elsewhere", "The puck is not where the referee has it. What now?")
WHICH_COLOUR = Message("which_colour", "What does the die show?")
WHICH_THROW = Message("which_throw", "The die was thrown again. Which colour counts?")
ROLL_MISSED = Message("roll_missed", "The camera saw no roll before that flick. What did the die show?")
DIE_UNREADABLE = Message("die_unreadable", "The die is tilted or hard to read. What now?")

IN_GOAL = Message("in_goal", "In the goal")
ON_PITCH = Message("on_pitch", "Not in a hole")
PAST_HALFWAY = Message("past_halfway", "Over the halfway line")
SHORT_OF_HALFWAY = Message("short_of_halfway", "Not over the halfway line")
OVER_TOUCHLINE = Message("over_touchline", "Over the touchline")
OVER_GOAL_LINE = Message("over_goal_line", "Over the goal line")
AT_THE_MARK = Message("at_the_mark", "At the marked place")
BEFORE_THE_MARK = Message("before_the_mark", "Before the marked place")
AFTER_THE_MARK = Message("after_the_mark", "After the marked place")
NO_FLICK = Message("no_flick", "It was not flicked")
NO_ROLL = Message("no_roll", "It was not rolled")
ROLL_AGAIN = Message("roll_again", "Roll again")
WAS_A_FLICK = Message("was_a_flick", "It was a flick")
TWO_FLICKS = Message("two_flicks", "It was two flicks")
COUNT_IT = Message("count_it", "Count it")
PUT_BACK = Message("puck_put_back", "Put the puck back")
ACCEPT_TABLE = Message("puck_accept", "Play on from where it lies")


def in_hole(colour: str) -> Message:
    return Message("in_hole", "In the hole: %(colour)s", {"colour": colour_name(colour)})


def shows(colour: str) -> Message:
    return Message("die_shows", "It shows %(colour)s", {"colour": colour_name(colour)})


def counts(colour: str) -> Message:
    return Message("die_counts", "Play for %(colour)s", {"colour": colour_name(colour)})
