"""The toss and the super-point choice: shown with the star chip where the board has places for it."""

from math import inf

from referee.geometry import SIDES
from referee.inputs import Json
from vision.games.striker import wording as say
from vision.games.striker.laid_card import BACK
from vision.games.striker.moment import Moment, best_first
from vision.reports import Answer, Event, Proposal, Question

HARMLESS_BONUS = "restore_keepers"
"""The guess for an unseen choice: if it is wrong, no later play is refused because of it."""


def read_toss(now: Moment) -> Event | None:
    star, shootout = now.table.star, now.state.period == "shootout"
    marked = star.on if star.in_sight and star.on in SIDES else None
    from_the_start = marked and star.arrival.first and not shootout and now.table.ruled_t == -inf
    if from_the_start or (star.moved and star.on in SIDES):
        star.moved = False
        return Proposal({"do": "start", "team": star.on}, star.evidence(now.t))
    if shootout:
        card = now.shot_card or next((back for back in now.new_cards(BACK) if back.side == marked), None)
        if not card:
            return None
        guess: str = card.side
    elif now.next_cards_shown:
        on_centre = [side for side in SIDES if now.table.ball.on == now.rules.layout.centre(side)]
        guess = marked or (on_centre or SIDES)[0]
    else:
        return None
    start = {"do": "start", "team": guess}
    if guess == marked:
        return Proposal(start, now.since_last_play())
    answers = [Answer(say.SIDES[action["team"]], (action,)) for action in now.rules.choices(now.state)]
    return Question(say.WHO_STARTS, best_first(answers, start), now.since_last_play())


def read_bonus(now: Moment) -> Event | None:
    star = now.table.star
    if star.on not in (None, *SIDES) and star.moved and star.arrival.to_t > now.table.ball.arrival.from_t:
        star.moved = False
        return Proposal({"do": "bonus", "pick": star.on}, star.evidence(now.t))
    return ask_for_bonus(now) if now.went_on or now.gave_up_on(_likeliest_bonus(now)) else None


def ask_for_bonus(now: Moment) -> Question:
    answers = [Answer(say.BONUSES[action["pick"]], (action,)) for action in now.rules.choices(now.state)]
    return Question(say.WHICH_BONUS, best_first(answers, _likeliest_bonus(now)), now.since_last_play())


def _likeliest_bonus(now: Moment) -> Json:
    star = now.table.star
    marked = {"do": "bonus", "pick": star.on}
    is_marked = star.in_sight and star.on not in SIDES and now.allows(marked)
    return marked if is_marked else {"do": "bonus", "pick": HARMLESS_BONUS}
