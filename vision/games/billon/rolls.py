"""From the die's landing to a roll, or to a question."""

from collections.abc import Sequence
from typing import Any

from referee.match import Match
from vision.games.billon import wording
from vision.games.billon.die import PREFIX, Landing
from vision.games.billon.moves import Move
from vision.games.billon.readings import judge
from vision.reports import Answer, Evidence, Proposal, Question

REPLAY_S = 3.0
DOUBTFUL_MARGIN = 0.15
"""Two faces that fit the die more nearly alike than this are both offered."""


def judge_roll(landing: Landing, faces: Sequence[str], surely_thrown: bool) -> Proposal | Question:
    sighting = landing.sighting
    evidence = Evidence(max(landing.left_t, landing.stop_t - REPLAY_S), landing.stop_t + 0.5, landing.at_mm)
    if sighting is None:
        answers = Answer(wording.ROLL_AGAIN), *(_shows(colour) for colour in dict.fromkeys(faces))
        return Question(wording.DIE_UNREADABLE, answers, evidence)
    kinds = [sighting.kind]
    if sighting.margin < DOUBTFUL_MARGIN and sighting.runner_up:
        kinds.append(sighting.runner_up)
    colours = [kind.removeprefix(PREFIX) for kind in kinds]
    readings = [
        _shows(colour) for colour in dict.fromkeys(colours if landing.is_plain else (*colours, *faces))
    ]
    if len(readings) == 1 and surely_thrown:
        return Proposal(readings[0].actions[0], evidence)
    # A die that is only moved aside mostly keeps its face.
    readings.insert(len(readings) if surely_thrown or landing.turned else 0, Answer(wording.NO_ROLL))
    return Question(wording.WHICH_COLOUR, tuple(readings), evidence)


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
    return Question(wording.ROLL_MISSED, tuple(answers), reading.evidence, about_the_table=True)


def _shows(colour: str) -> Answer:
    return Answer(wording.shows(colour), ({"do": "roll", "colour": colour},))
