"""The guide, the computer and the drills in real Chromium, by taps alone."""

import pytest
from playwright.sync_api import expect

from device.table import officiating
from device.table.snapshot import Sight
from tests.web.boxes import START
from tests.web.play.test_playing import LISTEN, tap_pitch
from tests.web.screens import PHONE, assert_accessible, press


def choose(site, screen, tile, game="billon", name=""):
    page = site.controller(screen, "/alone", size=PHONE)
    page.context.add_init_script(LISTEN)
    page.get_by_label("Your name").fill(name)
    page.locator(f"[data-board-id={game}]").get_by_role("button", name=tile).click()
    page.wait_for_url("**/")
    return page


def tap_and_wait(page, target):
    """Until the page has been redrawn for the play, and takes taps again."""
    with page.expect_response("**/api/tap*"):
        target.click()
    expect(page.locator("body.busy")).to_have_count(0)


def expect_lessons(page, *texts):
    expect(page.locator(".lesson")).to_contain_text(list(texts))
    expect(page.locator(".lesson")).to_have_count(len(texts))


def test_a_guided_match_of_billon_is_shown_and_spoken(site, screen):
    page = choose(site, screen, "First match")
    expect(page.locator("#next")).to_have_text("Put the puck on the centre spot.")
    assert_accessible(page)
    site.table.see(Sight("watching", pieces_mm={"puck": (199, 101)}))
    expect(page.locator("#next")).to_contain_text("Put the die down")
    site.table.see(Sight())
    page.reload()
    expect(page.locator("#next")).to_contain_text("Put the die down")
    press(page, "It's there!")
    expect_lessons(page, "from hole to hole")
    press(page, "Blue team", "#pad")
    expect_lessons(page, "The die tells you")
    press(page, "green", "#pad")
    expect_lessons(page, "with one finger", "Green means the goal")
    assert_accessible(page)
    tap_pitch(page, 280, 130)
    expect_lessons(page, "You have another flick", "you may shoot")
    press(page, "Right goal")
    expect_lessons(page, "After a goal", "two goals ahead")
    page.locator(".lesson").last.click()
    spoken = [text for text in page.evaluate("heard") if isinstance(text, str)]
    assert sum("Green means the goal" in text for text in spoken) == 1
    assert spoken[-1] == "Get two goals ahead, and you win."
    press(page, "red", "#pad")
    tap_pitch(page, 260, 3)
    expect_lessons(page, "Over the side")
    press(page, "green", "#pad")
    expect_lessons(page)
    press(page, "Right goal")
    expect(page.locator("#next")).to_have_text("Blue team wins!")


def test_a_guided_match_of_card_striker(site, screen):
    page = choose(site, screen, "First match, for two", "striker")
    for piece in ("time chip", "blue score", "yellow score", "ball chip", "keepers", "cards of your colour"):
        expect(page.locator("#next")).to_contain_text(piece)
        page.wait_for_timeout(400)  # Any sooner is a double tap.
        press(page, "It's there!")
    expect_lessons(page, "More goals win", "Toss")
    press(page, "Blue team", "#pad")
    expect_lessons(page, "Every turn begins")
    press(page, "Time chip to 1")
    expect_lessons(page, "Pick a card")
    press(page, "Super Pass", ".side-box.home")
    press(page, "Feint", ".side-box.away")
    expect_lessons(page, "Different cards", "dotted line")
    page.locator("[data-square=e1]").click()
    expect_lessons(page, "picks a place in secret")
    press(page, "Left", ".side-box.home")
    press(page, "Turn the card over")
    expect_lessons(page, "it is a goal", "After a shot")


def test_a_whole_match_against_the_computer(site, screen, monkeypatch):
    for wait in ("REPLY_S", "COMPUTER_PAUSE_S"):
        monkeypatch.setattr(officiating, wait, 0)
    page = choose(site, screen, "Expert", "striker", "Ana")
    expect(page.locator(".team.away")).to_have_text("Computer")
    setup = site.table.snapshot.setup
    to_a_shootout = {"turns": 1, "seed": 1, "head_start_home": 1}
    site.table.new_match(setup.model_copy(update={"rules": setup.rules | to_a_shootout}))
    page.reload()
    press(page, "Computer", "#pad")
    pad, used = page.locator("#pad"), set()
    while not page.get_by_role("button", name="Rematch").count():
        expect(pad.locator(":is(button, .tip)").first).to_be_visible()
        match = site.table.snapshot.match
        expect(page.locator("#next")).to_contain_text(" wins!" if match.over else str(match.instruction()))
        used.add(code := match.instruction().code)
        if code == "keepers":
            for key in pad.locator(".side-box button").all()[: match.rules.keepers_to_place(match.state)]:
                key.click()
            tap_and_wait(page, pad.get_by_role("button", name="Ready!"))
        elif code == "cards":
            tap_and_wait(page, pad.locator(".side-box button:enabled").last)
            expect(page.locator(".revealed")).to_be_visible()
        elif not match.over:
            tap_and_wait(page, page.locator("#pad button, #pitch [role=button]").first)
    assert used >= {"time", "cards", "keepers", "shot"}
    assert_accessible(page)


@pytest.mark.parametrize(
    ("tile", "before", "taps", "result"),
    [
        ("Stop in the ring", 7, ["In the ring!", "Missed", "In the ring!"], 2),
        ("Five-finger shoot-out", 3, ["Goal!", "Missed"], 1),
        ("Fewest flicks to goal", 1, ["red", "Right goal", "Right goal", "Right goal"], 5),
    ],
)
def test_a_drill_sets_a_personal_best(site, screen, tile, before, taps, result):
    page = choose(site, screen, tile, name="Ana")
    with page.expect_response("**/api/roll*"):
        press(page, "Kick-off")
    site.play(*[{"do": "flick", "out_mm": [200, 9]}] * before)
    expect(page.locator("#call")).to_contain_text("Missed" if before > 1 else "Out")
    for name in taps:
        tap_and_wait(page, page.get_by_role("button", name=name, exact=True).first)
    expect(page.locator("#next")).to_have_text(f"A new personal best: {result}!")
    press(page, "Try again")
    expect(page.locator(".team.best")).to_have_text(f"Best: {result}")


def test_a_best_belongs_to_a_name_and_needs_a_finished_drill(site, screen):
    def run(name, *goals):
        site.new_match(rules={"drill": "fingers"}, teams={"home": {"name": name}, "away": {}})
        site.play(START, *({"do": "flick", "rest_mm": [335 if goal else 300, 104]} for goal in goals))

    run("Ana", 1, 1, 0, 0, 0)
    run("ANA ", 1, 1, 1, 0, 0)
    run("Ben", 1, 1, 1, 1, 1)
    run("Ana", 1, 1, 1, 1)
    run("Ana", 1, 0, 0, 0, 0)
    page = site.controller(screen)
    expect(page.locator("#next")).to_have_text("Your result: 1. Have another go!")
    expect(page.locator(".team.best")).to_have_text("Best: 3")
    assert_accessible(page)
    page.locator("#alone").click()
    expect(page.locator("[data-drill=fingers]")).to_contain_text("Best: 3")
    page.get_by_label("Your name").fill("ben")
    expect(page.locator("[data-drill=fingers]")).to_contain_text("Best: 5")
    assert_accessible(page)
