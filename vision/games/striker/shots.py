"""A shot: the card when it is turned, against the keepers as they stood before."""

from referee.inputs import Json
from vision.games.striker import wording as say
from vision.games.striker.keepers import Guard, guards_at, hidden_since_before, keepers, standing
from vision.games.striker.moment import Event, Moment
from vision.games.striker.places import evidence
from vision.games.striker.slots import AIMS, Age, Laid
from vision.reports import Answer, Proposal, Question

GOAL_WAIT_S = 3.0
"""How long a turned card waits for a hand to leave the goal, before the players are asked."""
PLAY_ON: Json = {"do": "play_on"}


class Shots:
    def __init__(self) -> None:
        self._set_aside: tuple[Laid, list[str]] | None = None
        """A shot that was refused or taken back, and its keepers. It waits for either to be changed."""

    def set_aside(self, now: Moment) -> None:
        card = now.table.slots[now.state.attacker].top
        if card and card.face in AIMS:
            card.age = Age.NEW
            self._set_aside = (card, standing(now.goal))

    def read(self, now: Moment) -> Event | None:
        card, goal = _turned_card(now), now.goal
        if card is None:
            return _skipped(now)
        if self._set_aside and self._set_aside[0] is card:
            if self._set_aside[1] == standing(goal) or not all(place.clear for place in goal.values()):
                return _skipped(now)
            guards = {zone: Guard(len(place.look.found), sure=True) for zone, place in goal.items()}
        else:
            needed = [*goal.values(), *filter(None, [now.super_shot_slot])]
            hidden = any(hidden_since_before(place, card.look) for place in needed)
            if hidden and now.t - card.look.to_t < GOAL_WAIT_S:
                return None
            guards = guards_at(goal, card.look)
        event = _rule(now, card, guards)
        if isinstance(event, Proposal) and not now.allows(event.action):
            self._set_aside = (card, standing(goal))
        else:
            now.table.spend_cards()
        return event


def _turned_card(now: Moment) -> Laid | None:
    """In the shoot-out the slot tells who shoots; in play either slot will do."""
    elsewhere = None if now.state.period == "shootout" else now.shot_card(now.state.defender)
    return now.shot_card(now.state.attacker) or elsewhere


def _rule(now: Moment, card: Laid, guards: dict[str, Guard]) -> Event:
    seen = evidence(card.look, card.sighting.at_mm, now.t)
    shot: Json = {"do": "shoot", "aim": card.face, "keepers": keepers(guards)}
    if now.super_shot_laid:
        shot["super"] = True
    aims = [aim for aim in card.faces if now.allows({**shot, "aim": aim})]
    if not aims:
        return Proposal(shot, seen)
    if len({aim in shot["keepers"] for aim in aims}) > 1:
        return Question(say.WHICH_AIM, tuple(Answer(say.AIMS[a], ({**shot, "aim": a},)) for a in aims), seen)
    shot["aim"] = aims[0]
    short = len(shot["keepers"]) < now.rules.keepers_allowed(now.state, now.super_shot_laid)
    if question := _doubt_keeper(now, card, shot, guards[aims[0]], short):
        return question
    if short and now.table.super_shot is None and now.allows(spent := {**shot, "super": True}):
        return Question(
            say.WAS_IT_SUPER, (Answer(say.SUPER_SHOT, (spent,)), Answer(say.PLAIN_SHOT, (shot,))), seen
        )
    return Proposal(shot, seen)


def _doubt_keeper(now: Moment, card: Laid, shot: Json, guard: Guard, short: bool) -> Question | None:
    """Asks unless the zone aimed at was plainly kept or plainly open. If `short`, a keeper is missing."""
    zone = now.goal[shot["aim"]]
    placed = (
        place.clear and place.look.found and place.look.to_t > now.table.ruled_t
        for place in now.table.zones.values()
    )
    wrong_goal = not shot["keepers"] and any(placed)
    unwatched = card.look.to_t - card.look.from_t > GOAL_WAIT_S
    unready = short and not guard.count and (not card.turned or wrong_goal or unwatched)
    answers = _saved_or_scored(now, shot)
    if len(answers) < 2 or not (unready or (not guard.sure and (guard.count or short))):
        return None
    likely_goal = not guard.count and zone.clear and not zone.look.unknown and not unwatched
    seen = evidence(card.look, zone.at_mm, now.t)
    return Question(say.WAS_KEEPER_THERE, answers[::-1] if likely_goal else answers, seen)


def _saved_or_scored(now: Moment, shot: Json) -> tuple[Answer, ...]:
    """Both outcomes of a shot, the save first, as far as the rules allow them."""
    others = [zone for zone in shot["keepers"] if zone != shot["aim"]]
    most = now.rules.keepers_allowed(now.state, shot.get("super", False))
    answers = (
        Answer(say.SAVED, ({**shot, "keepers": [shot["aim"], *others][: max(most, 1)]},)),
        Answer(say.GOAL, ({**shot, "keepers": others[:most]},)),
    )
    return tuple(answer for answer in answers if now.allows(*answer.actions))


def _skipped(now: Moment) -> Event | None:
    """The players go on, and no shot has been ruled on."""
    state, ball = now.state, now.table.ball
    if state.period == "shootout":
        return _ask_outcome(now) if now.shot_card(state.defender) else None
    kicked_off = ball.in_sight and ball.on == now.rules.layout.centre(state.defender)
    if state.awaiting == "shot":
        return _ask_outcome(now) if now.next_cards_shown or (ball.moved and now.went_on) else None
    card = now.table.slots[state.attacker].top
    shooting = card is not None and card.age == Age.NEW and not card.is_play_card
    if now.next_cards_shown or (now.went_on and ball.in_sight and not shooting):
        hidden = now.table.slots[state.attacker].lost_t > now.table.ruled_t
        kept = any(
            look.found and look.to_t > now.table.ruled_t for p in now.goal.values() for look in p.looks
        )
        unseen_shot = kicked_off and hidden and (ball.moved or kept)
        return _ask_outcome(now) if unseen_shot else Proposal(PLAY_ON, now.since_last_play())
    if now.gave_up_on(PLAY_ON):
        answers = (Answer(say.NO_SHOT, (PLAY_ON,)), Answer(say.SHOT_TO_COME))
        return Question(say.ANY_LONG_SHOT, answers, now.since_last_play())
    return None


def _ask_outcome(now: Moment) -> Question:
    """An unseen shot is guessed to be a goal only if the score chip says so."""
    state = now.state
    answers = _saved_or_scored(now, {"do": "shoot", "aim": "left", "keepers": []})
    chip = now.table.scores[state.attacker]
    if chip.moved_since(now.table.ruled_t) and chip.on == state.score[state.attacker] + 1:
        answers = answers[::-1]
    if state.awaiting == "long_shot":
        answers += (Answer(say.NO_SHOT, (PLAY_ON,)),)
    if now.shot_card(state.attacker):
        now.table.slots[state.attacker].spend()
    return Question(say.SHOT_UNSEEN, answers, now.since_last_play())
