"""Card Striker for children: its rules, the camera's needs, and how to make the pieces."""

from referee.messages import Message
from web.kit.design import RuleSheet, Step
from web.kit.striker import pictures
from web.kit.striker.surround import TITLE

SET_UP = (
    Step(
        pictures.hand,
        Message("kit_hand", "Take your 8 cards"),
        Message(
            "kit_hand_how",
            "Sit behind your own goal. Blue has the cards with the drop, and yellow those with the moon.",
        ),
    ),
    Step(
        pictures.keepers,
        Message("kit_bench", "Keepers on the bench"),
        Message("kit_bench_how", "Your 2 keepers wait beside the pitch, bright side up."),
    ),
    Step(
        pictures.counters,
        Message("kit_counters", "Chips at the start"),
        Message(
            "kit_counters_how", "Put the time chip and both score chips on 0, and the star in its place."
        ),
    ),
    Step(
        pictures.face_down,
        Message("kit_shared", "Cards to share"),
        Message("kit_shared_how", "The 3 shot cards and the Super Shot lie beside the board."),
    ),
)
RULES = (
    Step(
        pictures.toss,
        Message("kit_toss", "Toss the ball"),
        Message(
            "kit_toss_how",
            "Toss the ball chip. The side that it shows attacks first, from its own KICK-OFF square.",
        ),
    ),
    Step(
        pictures.clock,
        Message("kit_clock", "Move the time chip"),
        Message(
            "kit_clock_how",
            "The attacker starts every turn by moving it one space. Moving the ball first is a foul: the "
            "ball goes back and changes sides.",
        ),
    ),
    Step(
        pictures.show,
        Message("kit_show", "Show a card together"),
        Message(
            "kit_show_how",
            "Attack with the player up, defend with the shield up. A late defender is always beaten. "
            "Played cards stay out until a hand has only one kind left: then both take all 8 back.",
        ),
    ),
    Step(
        pictures.same,
        Message("kit_same", "Same kind: tackled!"),
        Message(
            "kit_same_how",
            "Super or not, the defence wins the ball where it lies. Flip the ball chip and turn your "
            "cards round.",
        ),
    ),
    Step(
        pictures.move,
        Message("kit_move", "Different kinds: go!"),
        Message(
            "kit_move_how",
            "Dribble along a thick line, or pass along a dotted one. Move 1 square, or up to 2 with a "
            "super card. To stay where you are, tap the ball.",
        ),
    ),
    Step(
        pictures.feint,
        Message("kit_feint", "Feint"),
        Message(
            "kit_feint_how",
            "A feint that works flips one of their keepers, and the next one takes it away. A flipped "
            "keeper still saves.",
        ),
    ),
    Step(
        pictures.super_point,
        Message("kit_super_point", "Super point"),
        Message(
            "kit_super_point_how",
            "Land on a star with your badge and pick one: take the Super Shot (one keeper fewer against "
            "one shot), leave them one keeper, or get both of yours back.",
        ),
    ),
    Step(
        pictures.shoot,
        Message("kit_shoot", "Shoot!"),
        Message(
            "kit_shoot_how",
            "Land on a target with your badge and lay a shot card face down. They place their keepers, "
            "then you turn it. No keeper there? Goal! Goal or save, they kick off and all keepers return.",
        ),
    ),
    Step(
        pictures.long_shot,
        Message("kit_long_shot", "Long-shot chance"),
        Message(
            "kit_long_shot_how",
            "Land on the arrow with your badge and you may shoot, left or right, at the two LONG places. "
            "Two keepers cover both, so wait until they have one.",
        ),
    ),
    Step(
        pictures.halves,
        Message("kit_full_time", "Two halves of 12 turns"),
        Message(
            "kit_full_time_how",
            "Start afresh for the second half: the other side kicks off. One goal behind with the ball after "
            "turn 12? Play on until you shoot or lose it.",
        ),
    ),
    Step(
        pictures.winner,
        Message("kit_winner", "Who wins?"),
        Message("kit_winner_how", "The side with more goals at the end of the second half wins."),
    ),
    Step(
        pictures.shoot_out,
        Message("kit_shoot_out", "Shoot-out"),
        Message(
            "kit_level",
            "Level? Toss again, then take five shots each, in turn, at one keeper. More goals win. "
            "Still level? Take one more each until one side leads.",
        ),
    ),
)
UNDER_THE_CAMERA = (
    Step(
        pictures.star,
        Message("kit_star", "The star tells the referee"),
        Message(
            "kit_star_how",
            "Put it on WE START when you win a toss, or on the bonus that you pick. After the call, put "
            "it back in its place.",
        ),
    ),
    Step(
        pictures.slot,
        Message("kit_slot", "Lay your card face up"),
        Message(
            "kit_slot_how",
            "In your frame, or anywhere on the board. Clear it after the turn, and keep all other cards "
            "off the board.",
        ),
    ),
    Step(
        pictures.face_down,
        Message("kit_shot_card", "Shots go in your frame"),
        Message(
            "kit_shot_card_how",
            "Lay the shot card in your frame, and the Super Shot face up in its own. Keepers leave the "
            "bench only for a shot.",
        ),
    ),
    Step(
        pictures.hands_off,
        Message("kit_let_go", "Let go and listen"),
        Message(
            "kit_let_go_how",
            "Take your hand away after each move. Keep the black squares clear, and move your score chip "
            "after a goal.",
        ),
    ),
)
RULE_SHEET = RuleSheet(
    TITLE,
    Message("kit_striker_tagline", "A football game of bluff for 2 players, from age 6"),
    RULES,
    UNDER_THE_CAMERA,
)
ASSEMBLY = (
    Step(
        pictures.folding,
        Message("kit_strips", "Fold and glue"),
        Message(
            "kit_strips_how",
            "Cut out each strip whole. Fold it on the dashed line, pictures outside, and glue it shut. A "
            "sheet of dark paper inside stops cards showing through.",
        ),
    ),
    Step(
        pictures.cutting,
        Message("kit_pieces", "Cut out the pieces"),
        Message(
            "kit_pieces_how",
            "When it is dry, cut round each card and chip, looking at the card fronts. One ball is a "
            "spare. Keep small pieces away from children under 3.",
        ),
    ),
)
