"""Whole matches, tapped on a box's Table."""

import random

from tests.web.boxes import BILLON_GOAL, BILLON_OUT, START


def teams(home, away):
    """Each is a team's name, or a list of its players."""
    sides = {"home": home, "away": away}
    return {side: {"players": who} if isinstance(who, list) else {"name": who} for side, who in sides.items()}


def finish(site, home, away):
    """Ends the match on the Table at this score."""
    site.play(START, {"do": "correct", "score": {"home": home, "away": away}, "end": True})
    return site.table.snapshot.match_id


def result(site, home, away, score, **setup):
    site.new_match(teams=teams(home, away), **setup)
    return finish(site, *score)


def billon_two_nil(site, home, away, **setup):
    """Home flicks 8.6 cm and 5.7 cm for each goal; away flicks 10.6 cm, and out."""
    site.new_match(teams=teams(home, away), **setup)
    back_to_the_centre = {"do": "correct", "ball": [196, 104]}
    site.play(START, *BILLON_GOAL, *BILLON_OUT, back_to_the_centre, *BILLON_GOAL)
    assert site.table.snapshot.match.over
    return site.table.snapshot.match_id


def striker_match(site, home, away, seed=0, **setup):
    """Played to its end by two who head for goal and otherwise choose at random."""
    site.new_match(board="striker", teams=teams(home, away), rules={"clock_foul": False}, **setup)
    dice = random.Random(seed)
    while not (match := site.table.snapshot.match).over:
        choices, layout = match.rules.choices(match.state), match.rules.layout
        if match.state.awaiting == "ball":
            way = 1 if match.state.attacker == "home" else -1
            choices = [max(choices, key=lambda choice: way * layout.square(choice["to"]).at_mm[0])]
        site.play(dice.choice(choices))
    return site.table.snapshot.match_id
