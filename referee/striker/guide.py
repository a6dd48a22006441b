"""The guide to a first match of Card Striker."""

from collections.abc import Iterator, Sequence

from referee.game import Call
from referee.geometry import SIDES
from referee.guide import Guide, Placing
from referee.messages import Message
from referee.striker.layout import kind_of
from referee.striker.rules import Striker
from referee.striker.state import StrikerState

TIME = Message("time", "Put the time chip on the first space of its track.")
SCORES = {
    "home": Message("score_home", "Put the blue score chip on zero."),
    "away": Message("score_away", "Put the yellow score chip on zero."),
}
BALL = Message("ball", "Put the ball chip on a centre square.")
KEEPERS = Message("keepers", "Put the keepers and the shot cards beside the board.")
HANDS = Message("hands", "Each take the cards of your colour, and keep them secret.")
HAND = Message("hand", "Take the blue cards. The computer has its own.")

AIM = Message("aim", "Take the ball to the other team's goal, and shoot. More goals win.")
TOSS = Message("toss", "Toss the ball chip. The colour that comes up has the ball first.")
MARK_TOSS = Message("mark_toss", "Toss the ball chip, and put the star on the colour that comes up.")
CLOCK = Message("clock", "Every turn begins with the time chip. Move it on by one.")
GUESS = Message("guess", "Pick a card. The team without the ball tries to pick the same kind.")
DISCARD = Message("discard", "Put the card that you played aside. You cannot use it again yet.")
NO_HANDS = Message("no_hands", "The computer has no hands. Move its chips as the screen shows.")
MOVES = {
    "dribble": Message("dribble", "A dribble moves the ball along a thick line."),
    "pass": Message("pass", "A pass moves the ball along a dotted line."),
}
SUPER_CARD = Message("super_card", "A card with a star can move the ball further.")
BONUS = Message("bonus", "A super point! Pick a prize: the Super Shot, their keeper off, or yours back.")
MARK_BONUS = Message("mark_bonus", "Put the star on the prize that you pick.")
SHOT = Message("shot", "The shooter picks a place in secret. The keepers try to guess it.")
LONG_SHOT = Message("long_shot", "From here you may shoot left or right. Or play on, and get closer.")
SUPER_SHOT = Message("super_shot", "Play the Super Shot too, and one keeper has to stay out.")
SHOOTOUT = Message("shootout", "It is level! Take turns to shoot, against one keeper.")
AFTER_SHOT = Message("after_shot", "After a shot, the other team starts from its centre square.")
FORGOT_CLOCK = Message("forgot_clock", "Always move the time chip first. Forgetting it can lose the ball.")
TOGETHER = Message("together", "Show both cards at once. A late defence stops nothing.")

BEHIND_RULE = {
    "same_kind": Message("same_kind", "The same kind of card! The other team takes the ball."),
    "different_kinds": Message("different_kinds", "Different cards! The team with the ball moves it."),
    "feint": Message("feint", "A feint turns one of their keepers over. The next one takes it away."),
    "forgotten_clock": FORGOT_CLOCK,
    "move_the_clock": FORGOT_CLOCK,
    "late_card": TOGETHER,
    "show_together": TOGETHER,
    "one_kind_left": Message("refill", "Someone has only one kind left. Take all your cards back."),
    "no_keeper": Message("goal", "No keeper there, so it is a goal! Move the score chip on."),
    "keeper_there": Message("save", "A keeper was there, so the shot is saved."),
    "added_time": Message("added_time", "One goal behind? Play on until you score or lose the ball."),
    "half_over": Message("half_time", "Half-time! Put the time chip back, and take all your cards."),
}
"""By the code of the rule that a call gives."""


class StrikerGuide(Guide):
    rules: Striker

    def set_out(self) -> list[Placing]:
        layout = self.rules.layout
        tracks = layout.score_track_mm or ()
        return [
            Placing(TIME, "time", layout.time_track_mm[:1]),
            *(Placing(SCORES[side], f"score:{side}", track[:1]) for side, track in tracks if track),
            Placing(BALL, "ball", tuple(layout.square(layout.centre(side)).at_mm for side in SIDES)),
            Placing(KEEPERS),
            Placing(HAND if self.rules.computer_side else HANDS),
        ]

    def lessons(self, state: StrikerState, calls: Sequence[Call]) -> Iterator[Message]:
        if state.period == "shootout":
            yield from (SHOOTOUT, SHOT)
            return
        yield from (BEHIND_RULE[call.rule.code] for call in calls if call.rule.code in BEHIND_RULE)
        if state.awaiting == "cards" and any(call.call in ("goal", "save") for call in calls):
            yield AFTER_SHOT
        if state.attacker == self.rules.computer_side and state.awaiting not in ("cards", "nothing"):
            yield NO_HANDS
        else:
            yield from self._needed_next(state)

    def _needed_next(self, state: StrikerState) -> Iterator[Message]:
        layout = self.rules.layout
        match state.awaiting:
            case "start":
                yield from (AIM, MARK_TOSS if layout.toss_mm else TOSS)
            case "cards":
                yield CLOCK
                if state.turn:
                    yield DISCARD
                if state.turn or state.time_chip:
                    yield GUESS
            case "ball" if state.card:
                yield MOVES[kind_of(state.card)]
                if layout.steps[state.card] > 1:
                    yield SUPER_CARD
            case "bonus":
                yield from (BONUS, MARK_BONUS) if layout.bonus_mm else (BONUS,)
            case "shot" | "long_shot":
                yield LONG_SHOT if state.awaiting == "long_shot" else SHOT
                if state.super_shot == state.attacker and self.rules.settings.super_shot == "one_fewer":
                    yield SUPER_SHOT
