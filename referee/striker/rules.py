"""The rules of a turn of Card Striker."""

from dataclasses import replace
from itertools import combinations, product
from typing import ClassVar

from referee import rulebook as common
from referee.actions import Start
from referee.endings import after_kick
from referee.game import Call, Outcome, Refusal, Rules, add_one
from referee.geometry import SIDES, Side
from referee.inputs import Json, Model
from referee.messages import Message
from referee.striker import rulebook as book
from referee.striker.actions import Ball, Cards, Correct, Pick, PlayOn, RuleSettings, Shoot, Time
from referee.striker.layout import Bonus, Card, StrikerLayout, kind_of
from referee.striker.periods import end_turn, full_hands
from referee.striker.state import FRESH_KEEPERS, Keepers, StrikerState

AWAITED_ON = {"shoot": "shot", "long_shot": "long_shot", "super_point": "bonus"}


class Striker(Rules[StrikerState]):
    name = "striker"
    layout_model = StrikerLayout
    settings_model = RuleSettings
    actions: ClassVar = {
        "start": Start,
        "time": Time,
        "cards": Cards,
        "ball": Ball,
        "bonus": Pick,
        "shoot": Shoot,
        "play_on": PlayOn,
        "correct": Correct,
    }
    face_down = frozenset({"home", "away", "aim"})
    announced_as: ClassVar = {"late": "foul", "feint": "success", "bonus": "success"}
    layout: StrikerLayout
    settings: RuleSettings

    def __init__(self, layout: StrikerLayout, settings: RuleSettings) -> None:
        super().__init__(layout, settings)
        self.turns = settings.turns or layout.turns
        layout.require_track(self.turns)

    def opening(self) -> StrikerState:
        return StrikerState(ball=self.layout.centre("home"), hands=full_hands(self.layout))

    def rule(self, state: StrikerState, action: Model) -> Outcome[StrikerState]:
        match state.awaiting, action:
            case "start", Start(team=team):
                return self._start(state, team), [Call("kick_off", team, common.KICK_OFF)]
            case _, Time(to=space) if state.awaiting != "start" and state.period != "shootout":
                return self._time(state, space), []
            case "cards", Cards() as cards:
                return self._cards(state, cards)
            case "ball", Ball(to=square):
                return self._ball(state, square)
            case "bonus", Pick(pick=pick):
                return self._bonus(state, pick)
            case "shot" | "long_shot", Shoot() as shot:
                return self._shoot(state, shot)
            case "long_shot", PlayOn():
                return end_turn(self, state)
        raise Refusal(common.NOT_NOW)

    def _start(self, state: StrikerState, team: Side) -> StrikerState:
        if state.period == "shootout":
            return replace(state, attacker=team, awaiting="shot", added_time_spent=True)
        centre = self.layout.centre(team)
        return replace(state, attacker=team, first_attacker=team, ball=centre, awaiting="cards")

    def _time(self, state: StrikerState, space: int) -> StrikerState:
        if not 0 <= space < len(self.layout.time_track_mm):
            raise Refusal(book.OFF_TRACK)
        return replace(state, time_chip=space)

    def _cards(self, state: StrikerState, cards: Cards) -> Outcome[StrikerState]:
        shown: dict[Side, Card] = {"home": cards.home, "away": cards.away}
        if offenders := [side for side in SIDES if shown[side] not in state.hands[side]]:
            raise Refusal(book.NOT_IN_HAND, offenders[0] if len(offenders) == 1 else "both")
        hands = state.hands
        for side, card in shown.items():
            at = hands[side].index(card)
            hands = hands.having(side, hands[side][:at] + hands[side][at + 1 :])
        state = replace(state, hands=hands, turn=state.turn + (not state.added_time))
        attack, defence = shown[state.attacker], shown[state.defender]
        late = cards.late and self.fouls_count(state.defender)
        reminders = [Call("reminder", state.defender, book.SHOW_TOGETHER)] if cards.late and not late else []
        if kind_of(attack) == kind_of(defence) and not late:
            return self._turnover(state, book.SAME_KIND[kind_of(attack)], *reminders)
        calls = [Call("late", state.defender, book.LATE_CARD)] if late else reminders
        if attack == "feint":
            keepers = state.keepers[state.defender].after_feint(self.settings.min_keepers)
            state = replace(state, keepers=state.keepers.having(state.defender, keepers))
            return end_turn(self, state, *calls, Call("feint", state.attacker, book.FEINT))
        success = [] if late else [Call("success", state.attacker, book.BEATEN)]
        return replace(state, awaiting="ball", card=attack), [*calls, *success]

    def _ball(self, state: StrikerState, square: str) -> Outcome[StrikerState]:
        if square not in self.reach(state):
            raise Refusal(book.NO_LINE)
        if square == state.ball:
            return end_turn(self, state)
        calls = []
        if state.clock_is_behind:
            state = replace(state, time_chip=state.turn)
            if self.settings.clock_foul and self.fouls_count(state.attacker):
                foul = Call("foul", state.attacker, book.FORGOTTEN_CLOCK)
                return self._turnover(state, book.FORGOTTEN_CLOCK, foul)
            calls.append(Call("reminder", state.attacker, book.MOVE_THE_CLOCK))
        return self._arrive(state, square, *calls)

    def _arrive(self, state: StrikerState, square: str, *calls: Call) -> Outcome[StrikerState]:
        state = replace(state, ball=square, card=None)
        role = self.layout.square(square).role(state.attacker)
        if role in AWAITED_ON:
            return replace(state, awaiting=AWAITED_ON[role]), list(calls)
        return end_turn(self, state, *calls)

    def _bonus(self, state: StrikerState, pick: Bonus) -> Outcome[StrikerState]:
        keepers = state.keepers
        if pick == "super_shot":
            if state.super_shot:
                raise Refusal(book.SUPER_SHOT_TAKEN)
            state = replace(state, super_shot=state.attacker)
        elif pick == "drop_keeper":
            keepers = keepers.having(
                state.defender, keepers[state.defender].dropped(self.settings.min_keepers)
            )
        else:
            keepers = keepers.having(state.attacker, Keepers())
        return end_turn(
            self, replace(state, keepers=keepers), Call("bonus", state.attacker, book.SUPER_POINT)
        )

    def _shoot(self, state: StrikerState, shot: Shoot) -> Outcome[StrikerState]:
        if shot.super and not self._may_play_super_shot(state):
            raise Refusal(book.NO_SUPER_SHOT)
        if state.awaiting == "long_shot" and "centre" in (shot.aim, *shot.keepers):
            raise Refusal(book.NO_LONG_CENTRE, state.attacker if shot.aim == "centre" else state.defender)
        if len(shot.keepers) > self.keepers_allowed(state, shot.super):
            raise Refusal(book.TOO_MANY_KEEPERS, state.defender)
        saved = shot.aim in shot.keepers
        call = Call("save", state.defender, book.SAVE) if saved else Call("goal", state.attacker, book.GOAL)
        if state.period == "shootout":
            return after_kick(self, state, call)
        kick_off = replace(
            state,
            score=state.score if saved else add_one(state.score, state.attacker),
            attacker=state.defender,
            ball=self.layout.centre(state.defender),
            keepers=FRESH_KEEPERS,
            super_shot=None if shot.super else state.super_shot,
        )
        return end_turn(self, kick_off, call, lost_ball=True)

    def _turnover(self, state: StrikerState, rule: Message, *before: Call) -> Outcome[StrikerState]:
        turnover = Call("turnover", state.defender, rule)
        return end_turn(self, replace(state, attacker=state.defender), *before, turnover, lost_ball=True)

    def line_up(self, state: StrikerState) -> Outcome[StrikerState]:
        tossed = state.kicks or (state.period, state.awaiting) == ("shootout", "shot")
        awaiting = "shot" if tossed else "start"
        return replace(state, period="shootout", awaiting=awaiting, card=None, added_time=False), []

    def back_in_play(self, state: StrikerState) -> StrikerState:
        return replace(state, period="second_half", awaiting="cards", turn=self.turns)

    def correct(self, state: StrikerState, correction: Correct) -> Outcome[StrikerState]:
        if correction.ball and correction.ball not in {square.id for square in self.layout.squares}:
            raise Refusal(book.NO_SQUARE)
        fixed = replace(
            state,
            attacker=correction.attacker or state.attacker,
            hands=full_hands(self.layout) if correction.refill else state.hands,
        )
        lost_ball = fixed.attacker != state.attacker
        square = correction.ball
        if square and (square != state.ball or self.layout.square(square).role(fixed.attacker) == "shoot"):
            return self._arrive(fixed, square)
        if lost_ball or state.awaiting == "cards" or self.score_ending(state.score):
            return end_turn(self, fixed)
        return fixed, []

    def fouls_count(self, side: Side) -> bool:
        return self.settings.fouls_for in ("both", side)

    def reach(self, state: StrikerState) -> frozenset[str]:
        """The squares that the ball may be moved to now, its own included."""
        return self.layout.reach(state.ball, state.card) if state.card else frozenset()

    def keepers_allowed(self, state: StrikerState, super_shot: bool = False) -> int:
        """How many keepers the defence may place against a shot."""
        if state.period == "shootout":
            return 1
        count = state.keepers[state.defender].count
        one_fewer = super_shot and self.settings.super_shot == "one_fewer"
        return count - 1 if one_fewer and count > self.settings.min_keepers else count

    def _may_play_super_shot(self, state: StrikerState) -> bool:
        return state.super_shot == state.attacker and state.period != "shootout"

    def choices(self, state: StrikerState) -> list[Json]:
        match state.awaiting:
            case "start":
                return [{"do": "start", "team": side} for side in SIDES]
            case "cards":
                pairs = product(*(dict.fromkeys(state.hands[side]) for side in SIDES))
                return [{"do": "cards", "home": home, "away": away} for home, away in pairs]
            case "ball":
                return [{"do": "ball", "to": square} for square in sorted(self.reach(state))]
            case "bonus":
                picks = ["drop_keeper", "restore_keepers", *([] if state.super_shot else ["super_shot"])]
                return [{"do": "bonus", "pick": pick} for pick in picks]
            case "shot":
                return self._shots(state, ("left", "centre", "right"))
            case "long_shot":
                return [*self._shots(state, ("left", "right")), {"do": "play_on"}]
        return []

    def _shots(self, state: StrikerState, zones: tuple[str, ...]) -> list[Json]:
        return [
            {"do": "shoot", "aim": aim, "keepers": list(keepers), **({"super": True} if super_shot else {})}
            for super_shot in {False, self._may_play_super_shot(state)}
            for keepers in combinations(zones, self.keepers_allowed(state, super_shot))
            for aim in zones
        ]

    def details(self, state: StrikerState) -> Json:
        return {
            "ball": state.ball,
            "turn": self._turn_in_play(state),
            "turns": self.turns,
            "time_chip": state.time_chip,
            "added_time": state.added_time,
            "keepers_left": state.keepers.model_dump(),
            "keepers_allowed": self.keepers_allowed(state),
            "keepers_against_super": self.keepers_allowed(state, super_shot=True),
            "super_shot": state.super_shot,
            "card": state.card,
            "reach": sorted(self.reach(state)),
        }

    def _turn_in_play(self, state: StrikerState) -> int:
        """Which is also the space where the time chip belongs."""
        return min(state.turn + (state.awaiting == "cards"), self.turns)

    def _clock_is_due(self, state: StrikerState) -> bool:
        return not state.added_time and state.time_chip < self._turn_in_play(state)

    def instruction(self, state: StrikerState) -> Message:
        if state.awaiting == "cards" and self._clock_is_due(state):
            return book.MOVE_TIME
        return book.INSTRUCTIONS[kind_of(state.card) if state.card else state.awaiting]

    def goes(self, state: StrikerState) -> dict[Side, int]:
        if state.period == "shootout":
            return dict.fromkeys(SIDES, len(state.kicks) // 2)
        first_half = self.turns if state.period == "second_half" else 0
        return dict.fromkeys(SIDES, first_half + self._turn_in_play(state) - 1)

    def coaching(self, state: StrikerState) -> Json:
        deck = dict.fromkeys(self.layout.full_hand())
        return {"used_up": {side: [card for card in deck if card not in state.hands[side]] for side in SIDES}}

    def reminder(self, state: StrikerState) -> Message | None:
        return book.MOVE_THE_CLOCK if state.awaiting == "ball" and state.clock_is_behind else None

    def last_turn(self, state: StrikerState) -> bool:
        return state.period.endswith("half") and self._turn_in_play(state) == self.turns
