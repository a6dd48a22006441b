"""On a phone or a tablet, a child sees the call, and all that can be tapped, without scrolling."""

import pytest
from playwright.sync_api import expect

from device.table.snapshot import Sight
from tests.web.boxes import BILLON_GOAL, BILLON_OUT, START
from tests.web.play.test_mishaps import GOAL_OR_WIDE, WITH_THE_SUPER_SHOT, camera_sees
from tests.web.screens import TABLET, press

SIZES = [{"width": 390, "height": 720}, {"width": 360, "height": 560}, TABLET]
LANGUAGES = {"en-GB": "Undo", "ja-JP": "もどす", "fr-FR": "Annuler"}


def cards(home, away):
    return {"do": "cards", "home": home, "away": away}


FOUL = [START, cards("dribble", "pass"), {"do": "ball", "to": "d1"}]
FEINTS_GONE = [cards("feint", "feint")] * 2
DRIBBLES_GONE = [cards("dribble", "dribble")] * 2
GUIDED_ALONE = {"guided": True, "computer": "easy"}
SCENES = {
    "start": ({}, []),
    "full time": ({}, [START, *BILLON_GOAL, *BILLON_OUT, *BILLON_GOAL]),
    "roll": ({}, [START, *BILLON_OUT]),
    "flick": ({"coach": True}, [START, {"do": "roll", "colour": "red"}, BILLON_GOAL[1]]),
    "question": ({}, [START, *BILLON_GOAL[:-1]]),
    "penalty": ({}, [START, {"do": "correct", "score": {"home": 2, "away": 2}}, BILLON_GOAL[-1]]),
    "cards back": (
        {"board": "striker"},
        [START, *FEINTS_GONE, *DRIBBLES_GONE, cards("super_dribble", "super_dribble")],
    ),
    "half-time": ({"board": "striker", "rules": {"turns": 1}}, FOUL),
    "ball": ({"board": "striker", "coach": True}, FOUL[:-1]),
    "shot": ({"board": "striker"}, WITH_THE_SUPER_SHOT),
    "set out": ({"board": "striker", "rules": {"guided": True}}, []),
    "lessons": ({"board": "striker", "rules": {"guided": True}}, [START, cards("pass", "pass")]),
    "lessons on a goal": ({"rules": {"guided": True}}, [START, *BILLON_GOAL]),
    "computer": ({"board": "striker", "rules": GUIDED_ALONE}, [START, cards("pass", "pass")]),
    "drill": ({"rules": {"drill": "fingers"}}, [START, *BILLON_GOAL[-1:] * 5]),
    "score only": ({"rules": {"score_only": True}}, [START, {"do": "goal", "team": "home"}]),
}

FAULTS = """() => {
    const shown = (selector) => [...document.querySelectorAll(selector)].filter((n) => n.checkVisibility());
    const needed = shown("#call, #next, .picking, main :is(button, a), .bar button");
    const outside = needed.filter((node) => {
        const {top, right, bottom} = node.getBoundingClientRect();
        return top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
    });
    const cramped = shown("#pad button, .bar-tools button").filter((node) =>
        parseFloat(getComputedStyle(node).fontSize) < 12 || node.scrollWidth > node.clientWidth + 1
        || node.scrollHeight > node.clientHeight + 2);
    return [...outside, ...cramped].map((node) => node.id || node.textContent);
}"""


def stage(site, page, scene):
    setup, actions = SCENES[scene]
    site.new_match(**setup, teams={"home": {}, "away": {"name": scene}})
    site.play(*actions)
    if scene == "question":
        camera_sees(site, GOAL_OR_WIDE)
    site.table.rename(site.table.snapshot.setup.teams.model_validate({"home": {"name": scene}, "away": {}}))
    expect(page.locator(".team.home")).to_have_text(scene)


@pytest.mark.parametrize("locale", LANGUAGES)
def test_nothing_that_a_player_needs_is_off_the_screen_or_too_small(site, screen, locale):
    page, faults = site.controller(screen, locale=locale), {}
    for scene in SCENES:
        stage(site, page, scene)
        for size in SIZES:
            page.set_viewport_size(size)
            faults[scene, size["height"]] = page.evaluate(FAULTS)
    site.new_match()
    site.play(START)
    site.table.see(Sight("watching"))
    expect(page.locator("#by-tap")).to_be_visible()
    faults["watching"] = page.evaluate(FAULTS)
    assert {where: found for where, found in faults.items() if found} == {}
    assert page.locator("#undo span").bounding_box()["width"] > 20
    press(page, LANGUAGES[locale], ".bar")
