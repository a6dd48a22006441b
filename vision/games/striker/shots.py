"""A shot: the card when it is turned, against the keepers as they stood before."""

from referee.inputs import Json
from vision.games.striker import wording as say
from vision.games.striker.card_search import UnreadPatch
from vision.games.striker.keepers import (
    KeepersInZone,
    hidden_since_before,
    keepers,
    keepers_when_turned,
    standing,
)
from vision.games.striker.laid_card import AIMS, BACK, Age, LaidCard
from vision.games.striker.moment import Moment, best_first, guess_no_goal
from vision.games.striker.timing import ASK_AFTER_S
from vision.reports import Answer, Event, Evidence, Proposal, Question

PLAY_ON: Json = {"do": "play_on"}


class Shots:
    def __init__(self) -> None:
        self._set_aside: tuple[LaidCard, list[str]] | None = None
        """A shot that was refused or taken back, and its keepers. It waits for either to be changed."""

    def set_aside(self, now: Moment) -> None:
        if card := next((card for card in reversed(now.table.cards.in_play) if card.face in AIMS), None):
            card.age = Age.NEW
            self._set_aside = (card, standing(now.goal))

    def read(self, now: Moment) -> Event | None:
        card, goal = now.shot_card, now.goal
        if card is None or (now.state.period == "shootout" and card.side != now.state.attacker):
            return _skipped(now)
        if self._set_aside and self._set_aside[0] is card:
            if self._set_aside[1] == standing(goal) or not all(space.clear for space in goal.values()):
                return _skipped(now)
            zones = {zone: KeepersInZone(len(space.reading.found), sure=True) for zone, space in goal.items()}
        else:
            zones = keepers_when_turned(goal, card, now.keepers_allowed)
            all_found = len(keepers(zones)) >= now.keepers_allowed
            needed = [space for zone, space in goal.items() if zones[zone].count or not all_found]
            if (
                any(hidden_since_before(space, card) for space in needed)
                and now.t - card.shown_t < ASK_AFTER_S
            ):
                return None
        event = _rule(now, card, zones)
        if isinstance(event, Question) and not card.is_sure:
            event = guess_no_goal(now, event, Answer(say.NO_SHOT))
        if isinstance(event, Proposal) and not now.allows(event.action):
            self._set_aside = (card, standing(goal))
        else:
            now.table.cards.spend()
        return event


def _rule(now: Moment, card: LaidCard, zones: dict[str, KeepersInZone]) -> Event:
    seen = card.evidence(now.t)
    shot: Json = {"do": "shoot", "aim": card.face, "keepers": keepers(zones)}
    if now.super_shot_laid:
        shot["super"] = True
    aims = [aim for aim in card.faces if now.allows({**shot, "aim": aim})]
    if not aims:
        return Proposal(shot, seen)
    if len({aim in shot["keepers"] for aim in aims}) > 1:
        return Question(say.WHICH_AIM, tuple(Answer(say.AIMS[a], ({**shot, "aim": a},)) for a in aims), seen)
    shot["aim"] = aims[0]
    short = len(shot["keepers"]) < now.keepers_allowed
    may_be_here = sum(zone.count for zone in zones.values() if zone.sure) < now.keepers_allowed
    if question := _doubt_keeper(now, card, shot, zones[aims[0]], short, may_be_here):
        return question
    has_no_frame = now.rules.layout.super_shot_slot_mm is None and not now.super_shot_laid
    if short and has_no_frame and now.allows(spent := {**shot, "super": True}):
        answers = (Answer(say.SUPER_SHOT, (spent,)), Answer(say.PLAIN_SHOT, (shot,)))
        return Question(say.WAS_IT_SUPER, answers, seen)
    return Proposal(shot, seen)


def _doubt_keeper(
    now: Moment, card: LaidCard, shot: Json, kept: KeepersInZone, short: bool, may_be_here: bool
) -> Question | None:
    """Asks unless the zone aimed at was plainly kept or plainly open.

    If `short`, a keeper is missing. If one `may_be_here`, not all are known for sure to have stood elsewhere.
    """
    zone = now.goal[shot["aim"]]
    unwatched = card.shown_t - card.unshown_t > ASK_AFTER_S
    unready = short and not kept.count and (card.turned_t is None or not shot["keepers"] or unwatched)
    answers = _saved_or_scored(now, shot)
    if len(answers) < 2 or not (unready or (not kept.sure and may_be_here)):
        return None
    likely_goal = not kept.count and zone.clear and not zone.reading.unknown and not unwatched
    seen = Evidence(card.evidence(now.t).from_t, now.t, zone.at_mm)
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
        return ask_outcome(now) if now.shot_card and now.shot_card.side == state.defender else None
    if state.awaiting == "shot":
        return ask_outcome(now) if now.next_cards_shown or (ball.moved and now.went_on) else None
    shooting = any(not card.strayed for card in now.new_cards(BACK, *AIMS))
    if now.next_cards_shown or (now.went_on and ball.in_sight and not shooting):
        readings = (reading for space in now.goal.values() for reading in space.readings)
        kept = any(reading.found and reading.to_t > now.table.ruled_t for reading in readings)
        unseen_shot = (
            now.ball_is_kicked_off and now.table.cards.lost_t > now.table.ruled_t and (ball.moved or kept)
        )
        return ask_outcome(now) if unseen_shot else Proposal(PLAY_ON, now.since_last_play())
    return ask_about_long_shot(now) if now.gave_up_on(PLAY_ON) else None


def ask_about_long_shot(now: Moment) -> Question:
    answers = (Answer(say.NO_SHOT, (PLAY_ON,)), Answer(say.SHOT_TO_COME))
    return Question(say.ANY_LONG_SHOT, answers, now.since_last_play())


def ask_for_aim(now: Moment, card: UnreadPatch) -> Question | None:
    """For a shot card that cannot be read. Unless it looks like an aim, it may still be face down."""
    if now.state.awaiting not in ("shot", "long_shot") or now.rules.computer_side:
        return None
    shot = {"do": "shoot", "keepers": standing(now.goal), **({"super": True} if now.super_shot_laid else {})}
    shots = (Answer(say.AIMS[aim], ({**shot, "aim": aim},)) for aim in AIMS)
    answers = [Answer(say.LAY_IT_AGAIN), *(answer for answer in shots if now.allows(*answer.actions))]
    seen = Evidence(card.since_t, now.t, card.at_mm)
    question = Question(say.WHICH_AIM, best_first(answers, {**shot, "aim": card.likeliest}), seen)
    return guess_no_goal(now, question, Answer(say.LAY_IT_AGAIN))


def ask_outcome(now: Moment) -> Question:
    """An unseen shot is guessed to be a goal only if the score chip says so."""
    state = now.state
    answers = _saved_or_scored(now, {"do": "shoot", "aim": "left", "keepers": []})
    chip = now.table.scores[state.attacker]
    if chip.moved_since(now.table.ruled_t) and chip.on == state.score[state.attacker] + 1:
        answers = answers[::-1]
    if state.awaiting == "long_shot":
        answers += (Answer(say.NO_SHOT, (PLAY_ON,)),)
    if state.period != "shootout" and now.shot_card:
        now.shot_card.age = Age.SPENT
    return Question(say.SHOT_UNSEEN, answers, now.since_last_play())
