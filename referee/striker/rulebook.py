"""Card Striker's rules and instructions in words. docs/striker.md gives them in full."""

from referee.messages import Message

SAME_KIND = {
    "dribble": Message("same_kind", "Dribble stopped! The defence showed the same kind of card."),
    "pass": Message("same_kind", "Pass cut out! The defence showed the same kind of card."),
    "feint": Message("same_kind", "Feint seen through! The defence showed the same kind of card."),
}
BEATEN = Message("different_kinds", "The cards are different kinds: the attack goes on.")
LATE_CARD = Message("late_card", "The defence showed its card late, so the attack succeeds.")
SHOW_TOGETHER = Message("show_together", "Show both cards at the same time.")
FEINT = Message("feint", "A feint flips a keeper, and the next one removes it.")
FORGOTTEN_CLOCK = Message("forgotten_clock", "The ball was moved before the time chip.")
MOVE_THE_CLOCK = Message("move_the_clock", "Move the time chip before the ball.")
ONE_KIND_LEFT = Message("one_kind_left", "A hand has only one kind left: both take all their cards back.")
SUPER_POINT = Message("super_point", "A super point gives the attacker one bonus.")
GOAL = Message("no_keeper", "No keeper stood in that part of the goal.")
SAVE = Message("keeper_there", "A keeper stood in that part of the goal.")
ADDED_TIME = Message("added_time", "One goal behind with the ball: added time.")
HALF_OVER = Message("half_over", "The first half is over. The other side kicks off.")
LEVEL = Message("level", "Level after both halves: shoot-out.")

NOT_IN_HAND = Message("not_in_hand", "That card has been played already: take it back.")
NO_LINE = Message("no_line", "The lines do not lead there: put the ball back.")
OFF_TRACK = Message("off_track", "That space is not on the time track.")
NO_SQUARE = Message("no_square", "That square is not on the board.")
SUPER_SHOT_TAKEN = Message("super_shot_taken", "Someone holds the Super Shot already.")
NO_SUPER_SHOT = Message("no_super_shot", "The Super Shot cannot be played now.")
TOO_MANY_KEEPERS = Message("too_many_keepers", "That is more keepers than the defence has.")
NO_LONG_CENTRE = Message("no_long_centre", "A long shot goes left or right only.")

MOVE_TIME = Message("time", "Move the time chip on, then both show a card.")
INSTRUCTIONS = {
    "start": Message("toss", "Toss the ball chip. The winner attacks first."),
    "cards": Message("cards", "Both show a card at the same time."),
    "dribble": Message("dribble", "Dribble: move the ball along the thick lines."),
    "pass": Message("pass", "Pass: move the ball along the dotted lines."),
    "bonus": Message("bonus", "Super point! Choose a bonus."),
    "shot": Message("shot", "Lay a shot card face down, place the keepers, then turn it over."),
    "long_shot": Message("long_shot", "Try a long shot, or go on with the next turn."),
}
