"""Players of Card Striker: they bluff at random and make for the goal."""

from math import dist

from referee.geometry import SIDES, Point
from referee.inputs import Json
from touchline.simulator.players import Players
from touchline.simulator.striker.tabletop import CARD_WITHIN_DEG, StrikerTable

FORGETS_THE_CLOCK = 0.06
REMEMBERS_IN_TIME = 0.4
STAYS = 0.04
WANDERS = 0.2
DECLINES_A_LONG_SHOT = 0.4
"""These are part of the game, so calm play has them too."""


class StrikerPlayers(Players[StrikerTable]):
    def _keep_clear(self) -> list[Point]:
        return list(self.table.layout.places().values())

    def _play(self) -> None:
        table = self.table
        awaiting = table.match.state.awaiting
        if awaiting == "start" or (awaiting == "cards" and not self.happens("cards left lying", 0.12)):
            table.clear_cards()
        table.tidy_chips()
        match awaiting:
            case "start":
                table.wait(1)
                table.toss(self.draw.choice(SIDES))
            case "cards":
                self._move_the_clock()
                self._show_cards()
            case "ball":
                self._move_the_ball()
            case "bonus":
                table.bonus(self.draw.choice(self._choices())["pick"])
            case _:
                self._shoot()

    def _choices(self) -> list[Json]:
        """Without the Super Shot where the board has no place to play it."""
        match = self.table.match
        playable = self.table.layout.super_shot_slot_mm and self.table.has("card:super_shot")
        return [
            action
            for action in match.rules.choices(match.state)
            if playable or not (action.get("super") or action.get("pick") == "super_shot")
        ]

    def _may_pass_up(self, rate: float) -> bool:
        """Nobody passes up the last move of a half."""
        match = self.table.match
        return not match.rules.last_turn(match.state) and self.draw.random() < rate

    def _move_the_clock(self) -> None:
        table = self.table
        state, turn = table.match.state, table.match.public_state()["turn"]
        if state.added_time or state.time_chip == turn or self.draw.random() < FORGETS_THE_CLOCK:
            return
        if turn + 1 < len(table.layout.time_track_mm) and self.happens("time chip too far", 0.03):
            table.move_time(turn + 1)
            self.react()
        table.move_time()

    def _show_cards(self) -> None:
        hands, draw = self.table.match.state.hands, self.draw
        face_down = self.happens("cards face down", 0.08)
        self.table.show(
            draw.choice(hands.home),
            draw.choice(hands.away),
            crooked_deg=draw.uniform(20, 90) if self.happens("cards crooked", 0.12) else CARD_WITHIN_DEG,
            touching=self.happens("cards touching", 0.05),
            face_down=face_down,
            late_s=draw.uniform(1.5, 3) if not face_down and self.happens("late card", 0.05) else 0,
        )
        self.table.wait(draw.uniform(0.2, 0.6))

    def _move_the_ball(self) -> None:
        table, draw = self.table, self.draw
        state, layout = table.match.state, table.layout
        if state.clock_is_behind and draw.random() < REMEMBERS_IN_TIME:
            table.move_time()
        reach = [action["to"] for action in self._choices()]
        beyond = [square.id for square in layout.squares if square.id not in reach]
        if beyond and self.happens("illegal move", 0.05):
            table.move_ball(draw.choice(beyond))
            self.react()
            table.tidy_chips()
        moves = [square for square in reach if square != state.ball]
        if not moves or self._may_pass_up(STAYS):
            table.move_ball(state.ball)
            return
        goal = layout.goals_mm[state.defender].centre
        nearest = min(moves, key=lambda square: dist(layout.square(square).at_mm, goal))
        square = draw.choice(moves) if draw.random() < WANDERS else nearest
        others = [other for other in moves if other != square]
        table.move_ball(
            square, draw.choice(others) if others and self.happens("square tried", 0.15) else None
        )

    def _shoot(self) -> None:
        table, draw = self.table, self.draw
        state = table.match.state
        if state.awaiting == "long_shot" and self._may_pass_up(DECLINES_A_LONG_SHOT):
            table.play_on()
            return
        shot = draw.choice([action for action in self._choices() if action["do"] == "shoot"])
        aim, keepers = shot["aim"], shot["keepers"]
        table.shoot(aim, keepers, shot.get("super", False))
        if keepers and aim not in keepers and self.happens("keeper slid", 0.25):
            table.slide_keeper(keepers[0], aim)
        table.wait(draw.uniform(0.3, 0.8))
        goals = table.match.state.score[state.attacker]
        tracks = table.layout.score_track_mm if f"score:{state.attacker}" in table.pieces else None
        may_overshoot = tracks and state.score[state.attacker] < goals < len(tracks[state.attacker]) - 1
        if may_overshoot and self.happens("score chip too far", 0.1):
            table.move_score(state.attacker, goals + 1)
            self.react()
