"""From the die's landing to a roll, or to a question."""

from collections.abc import Sequence
from typing import Any

from referee.match import Match
from vision.games.billon import wording
from vision.games.billon.die import PREFIX, Landing
from vision.games.billon.moves import Move
from vision.games.billon.readings import judge
from vision.reports import Answer, Deed, Event, Evidence, Proposal, Question

REPLAY_S = 3.0
DOUBTFUL_MARGIN = 0.15
"""Two faces that fit the die more nearly alike than this are both offered."""


def judge_roll(landing: Landing, faces: Sequence[str]) -> Event:
    sighting = landing.sighting
    evidence = _evidence_of(landing)
    if sighting is None:
        return Question(wording.DIE_UNREADABLE, _again_or_any(faces), evidence, Deed.PLAY)
    kinds = [sighting.kind]
    if sighting.margin < DOUBTFUL_MARGIN and sighting.runner_up:
        kinds.append(sighting.runner_up)
    colours = [kind.removeprefix(PREFIX) for kind in kinds]
    if len(colours) == 1 and landing.is_face_sure and landing.is_a_throw:
        return Proposal(_shows(colours[0]).actions[0], evidence)
    # Every colour is offered, as fingers may have turned the die before it could be read.
    answers = [_shows(colour) for colour in dict.fromkeys((*colours, *faces))]
    may_be_a_roll = landing.lead > 0 or landing.turned
    place = len(answers) if landing.is_a_throw else len(colours) if may_be_a_roll else 0
    answers.insert(place, Answer(wording.NO_ROLL))
    return Question(wording.WHICH_COLOUR, tuple(answers), evidence, None if place else Deed.PLAY)


def which_throw_counts(landing: Landing, rolled: str) -> Question | None:
    """For a plain throw after a doubtful one was called. The die may only have been handed over then."""
    if landing.sighting is None or (colour := landing.sighting.kind.removeprefix(PREFIX)) == rolled:
        return None
    again = Answer(wording.counts(colour), ({"do": "correct", "colour": colour},))
    return Question(wording.WHICH_THROW, (again, Answer(wording.counts(rolled))), _evidence_of(landing))


def where_is_the_die(lost_t: float, faces: Sequence[str]) -> Question:
    """For a die that seemed to be thrown, and has not been found since."""
    return Question(
        wording.DIE_UNSEEN, _again_or_any(faces), Evidence(lost_t - REPLAY_S, lost_t + 0.5), Deed.PLAY
    )


def which_roll_was_missed(flicks: Sequence[Move], match: Match[Any]) -> Question:
    """For flicks made while a roll is awaited. The players may have rolled where the camera could not see."""
    answers = [Answer(wording.PUT_BACK)]
    for colour in dict.fromkeys(match.rules.layout.die):
        shown = _shows(colour)
        actions = shown.actions
        for flick in flicks:
            if (so_far := match.after(actions)).state.awaiting == "flick":
                reading = judge(flick, so_far)
                actions += reading.guess
        answers.append(Answer(shown.label, actions))
    return Question(wording.ROLL_MISSED, tuple(answers), reading.evidence, Deed.PUT_BACK)


def _evidence_of(landing: Landing) -> Evidence:
    return Evidence(max(landing.left_t, landing.stop_t - REPLAY_S), landing.stop_t + 0.5, landing.at_mm)


def _again_or_any(faces: Sequence[str]) -> tuple[Answer, ...]:
    return Answer(wording.ROLL_AGAIN), *(_shows(colour) for colour in dict.fromkeys(faces))


def _shows(colour: str) -> Answer:
    return Answer(wording.shows(colour), ({"do": "roll", "colour": colour},))
