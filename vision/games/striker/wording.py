"""The Striker watcher's questions, answers and hints."""

from referee.geometry import Point, Side
from referee.inputs import Json
from referee.messages import Message

SIDES = {"home": Message("blue", "Blue"), "away": Message("yellow", "Yellow")}
CARDS = {
    "dribble": Message("card_dribble", "Dribble"),
    "super_dribble": Message("card_super_dribble", "Super dribble"),
    "pass": Message("card_pass", "Pass"),
    "super_pass": Message("card_super_pass", "Super pass"),
    "feint": Message("card_feint", "Feint"),
}
AIMS = {
    "left": Message("aim_left", "Left"),
    "centre": Message("aim_centre", "Centre"),
    "right": Message("aim_right", "Right"),
}
BONUSES = {
    "super_shot": Message("take_super_shot", "Take the Super Shot"),
    "drop_keeper": Message("drop_keeper", "Leave them one keeper"),
    "restore_keepers": Message("restore_keepers", "Get our keepers back"),
}

WHO_STARTS = Message("who_starts", "Who won the toss?")
WHICH_BONUS = Message("which_bonus", "Which bonus did you choose?")

WHICH_CARDS = Message("which_cards", "Which cards are these?")
WAS_IT_LATE = Message("was_it_late", "Was the defence's card late?")
AT_ONCE = Message("at_once", "No, both at once")
LATE = Message("was_late", "Yes, it was late")
DO_CARDS_COUNT = Message("do_cards_count", "Are these the cards for this turn?")
NO_NEW_CARDS = Message("no_new_cards", "No, they do not count")
CARD_PLAYED_BEFORE = Message(
    "card_played_before", "I think one of these cards was played before. Does it count?"
)
LAY_IT_AGAIN = Message("lay_it_again", "We will lay it flat")
NOT_LAID_YET = Message("not_laid_yet", "It has not been laid yet")
TAKE_CARD_BACK = Message("take_card_back", "Take the card back")

WHERE_IS_BALL = Message("which_square", "Which square is the ball on?")
LEFT_SQUARE = Message("left_square", "The one on the left")
RIGHT_SQUARE = Message("right_square", "The one on the right")
UPPER_SQUARE = Message("upper_square", "The upper one")
LOWER_SQUARE = Message("lower_square", "The lower one")
DOES_BALL_STAY = Message("does_ball_stay", "Does the ball stay where it is?")
IT_STAYS = Message("ball_stays", "The ball stays")
IS_BALL_THERE = Message("is_ball_there", "I cannot see the ball. Is it on the marked square?")
IT_IS_THERE = Message("ball_is_there", "Yes, it is there")
NOT_MOVED_YET = Message("not_moved_yet", "We have not moved it yet")
WAS_CLOCK_MOVED = Message("was_clock_moved", "Was the time chip moved before the ball?")
CLOCK_WAS_MOVED = Message("clock_was_moved", "Yes, it was moved")
CLOCK_FORGOTTEN = Message("clock_forgotten", "No, it was forgotten")
BALL_CAME_BACK = Message("ball_came_back", "The ball was put back. Had the time chip been forgotten?")
NO_FOUL = Message("no_foul", "No foul")
IT_WAS_A_FOUL = Message("it_was_a_foul", "Yes, it was a foul")

WHICH_AIM = Message("which_aim", "Which way did the shot go?")
WAS_KEEPER_THERE = Message("was_keeper_there", "Was a keeper there before the card was turned?")
SHOT_UNSEEN = Message("shot_unseen", "I missed the shot. What happened?")
SHOT_UNEXPECTED = Message("shot_unexpected", "I was not expecting a shot. What happened?")
SAVED = Message("it_was_saved", "The keeper saved it")
GOAL = Message("it_was_a_goal", "It was a goal")
WAS_IT_SUPER = Message("was_it_super", "Was that the Super Shot?")
SUPER_SHOT = Message("it_was_super", "Yes, the Super Shot")
PLAIN_SHOT = Message("it_was_plain", "No, an ordinary shot")
ANY_LONG_SHOT = Message("any_long_shot", "Will you try the long shot?")
NO_SHOT = Message("no_shot_taken", "No shot")
SHOT_TO_COME = Message("shot_to_come", "Yes, wait for it")

TURN_UNSEEN = Message("turn_unseen", "I think I missed a turn. What happened?")
BALL_LOST = Message("ball_lost", "The defence won the ball")
FEINT_WORKED = Message("feint_worked", "A feint worked")
NO_TURN = Message("no_turn", "No turn was missed")
BALL_ELSEWHERE = Message("ball_elsewhere", "The ball is not where I have it.")
PUT_IT_BACK = Message("put_it_back", "Put it back")
WILL_DO = Message("will_do", "We will put it right")
ACCEPT_TABLE = Message("accept_table", "Accept the table")

BALL_BELONGS = Message("ball_belongs", "Put the ball on the marked square.")
BALL_ON_A_SQUARE = Message("ball_on_a_square", "I cannot see the ball. Put it on a square.")
CARD_UNREADABLE = Message("card_unreadable", "I cannot read this card. Lay it flat in its place.")


def cards(action: Json) -> Message:
    values = {"home": CARDS[action["home"]], "away": CARDS[action["away"]]}
    return Message("these_cards", "Blue: %(home)s. Yellow: %(away)s.", values)


def which_card(side: Side) -> Message:
    return Message("which_card", "I cannot see %(side)s's card. Which is it?", {"side": SIDES[side]})


def square(at_mm: Point, other_mm: Point) -> Message:
    """One of two squares, as the picture shows them: their names are not printed on any board."""
    across, down = at_mm[0] - other_mm[0], at_mm[1] - other_mm[1]
    if abs(across) >= abs(down):
        return RIGHT_SQUARE if across > 0 else LEFT_SQUARE
    return LOWER_SQUARE if down > 0 else UPPER_SQUARE


def time_belongs(space: int) -> Message:
    if space == 0:
        return Message("time_to_start", "Put the time chip back on kick-off.")
    return Message("time_belongs", "The time chip belongs on %(space)s.", {"space": space})


def score_belongs(side: Side, goals: int) -> Message:
    values = {"side": SIDES[side], "goals": goals}
    return Message("score_belongs", "%(side)s's score chip belongs on %(goals)s.", values)


def keepers_at_most(count: int) -> Message:
    return Message("keepers_at_most", "Too many keepers: this shot allows %(count)s.", {"count": count})
