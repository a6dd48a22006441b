"""Whole matches in real Chromium, by taps alone."""

import cv2
import numpy as np
from playwright.sync_api import expect

from device.table.snapshot import Sight
from referee.messages import Message
from tests.web.boxes import BILLON_GOAL, BILLON_OUT, START, open_box, serving
from tests.web.screens import PHONE, address, assert_accessible, press
from vision.reports import Hint


def tap_pitch(page, x_mm, y_mm, within="#pitch", **options):
    pitch = page.locator(f"{within} .pitch.picking")
    position = pitch.evaluate(
        """(svg, [x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
            const box = svg.getBoundingClientRect();
            return {x: point.x - box.x, y: point.y - box.y};
        }""",
        [x_mm, y_mm],
    )
    pitch.click(position=position, **options)


def expect_score(page, home, away):
    expect(page.locator(".goals")).to_have_text(f"{home}–{away}")


def test_billon_from_set_up_to_the_history(site, screen):
    page = site.controller(screen, "/setup")
    assert not page.evaluate("isSecureContext")
    page.get_by_label("Blue team", exact=True).fill("<script>alert(1)</script>")
    page.get_by_label("Yellow team", exact=True).fill("=1+1")
    page.get_by_label("Blue team, Player 1").fill("Ana")
    page.get_by_label("Blue team, Player 2").fill("Ben")
    page.get_by_label("Very easy: 3 flicks").check()
    expect(page.locator("#advice")).to_contain_text("No camera picture")
    assert_accessible(page)
    press(page, "To the pitch!")

    press(page, "<script>alert(1)</script>", "#pad")
    expect(page.locator("#next")).to_contain_text("Ana")
    press(page, "green", "#pad")
    expect(page.locator("#next")).to_contain_text("over the halfway line")
    expect(page.locator("#score")).to_contain_text("Flicks left: 3")
    assert_accessible(page)
    tap_pitch(page, 280, 130)
    press(page, "Right goal")
    expect_score(page, 1, 0)
    expect(page.locator("#celebration")).to_contain_text("<script>alert(1)</script>")

    press(page, "Roll for me")
    tap_pitch(page, 260, 3)
    expect(page.locator("#call")).to_contain_text("The puck crossed the touchline.")
    expect(page.locator("#next")).to_contain_text("Ben")
    press(page, "green", "#pad")
    press(page, "Right goal")
    expect(page.locator("#next")).to_have_text("<script>alert(1)</script> wins!")

    press(page, "Undo")
    expect_score(page, 1, 0)
    press(page, "Right goal")
    press(page, "Rematch")
    expect_score(page, 0, 0)
    expect(page.locator(".team.away")).to_have_text("=1+1")

    press(page, "Menu")
    page.get_by_role("link", name="Past matches").click()
    assert_accessible(page)
    page.get_by_role("link", name="=1+1").click()
    expect(page.locator("#timeline li", has_text="Goal!")).to_have_count(2)
    expect(page.get_by_role("row", name="Shots").locator("td")).to_have_text(["2", "0"])
    page.get_by_label("Every play").check()
    expect(page.locator("#timeline .struck", has_text="Goal!")).to_have_count(1)
    assert_accessible(page)
    with page.expect_download() as csv:
        page.get_by_role("link", name="CSV").click()
    assert ",'=1+1," in csv.value.path().read_text(encoding="utf-8-sig")
    press(page, "Delete")
    press(page, "Yes")
    expect(page.locator("main")).to_contain_text("No matches yet")


def show_cards(page, home, away):
    press(page, home, "#pad .home")
    expect(page.locator("#pad .home .keys")).to_have_text("Face down")
    press(page, away, "#pad .away")


def shoot(page, attacker, aim, keeper):
    press(page, aim, f"#pad .{attacker}")
    expect(page.locator(f"#pad .{attacker} [data-name=aim]")).to_have_text("Face down")
    press(page, keeper, f"#pad .side-box:not(.{attacker})")
    press(page, "Turn the card over")


def test_striker_on_a_phone(site, screen):
    page = site.controller(screen, "/setup", size=PHONE)
    page.get_by_label("Card Striker").check()
    page.locator("summary:visible", has_text="House rules").click()
    page.get_by_label("Turns in each half").fill("2")
    page.get_by_label("Coach: warns first").check()
    press(page, "To the pitch!")
    press(page, "Blue team", "#pad")

    show_cards(page, "Dribble", "Pass")
    expect(page.locator(".coach")).to_contain_text("Move the time chip before the ball.")
    reach = site.table.snapshot.match.public_state()["reach"]
    expect(page.locator("[data-square][role=button]")).to_have_count(len(reach))
    press(page, "Time chip to 1")
    page.locator("[data-square=d1]").click()
    press(page, "Super Shot")

    press(page, "Time chip to 2")
    expect(page.locator("#pad .home .keys button")).to_have_count(5)
    assert_accessible(page)
    show_cards(page, "Dribble", "Feint")
    page.locator("[data-square=e1]").click()
    press(page, "Super Shot")
    shoot(page, "home", "Left", "Right")
    expect_score(page, 1, 0)
    expect(page.locator("#score")).to_contain_text("Added time")
    assert site.table.snapshot.match.state.super_shot is None

    show_cards(page, "Pass", "Super Pass")
    expect(page.locator("#score")).to_contain_text("2nd half")
    show_cards(page, "Pass", "Super Dribble")
    page.locator("[data-square=b1]").click()
    expect(page.locator("#call")).to_contain_text("The ball was moved before the time chip.")
    press(page, "The defence was late")
    show_cards(page, "Feint", "Feint")
    expect(page.locator("#next")).to_have_text("Blue team wins!")


def test_a_shoot_out_is_tallied(site, screen):
    site.play(START, {"do": "correct", "score": {"home": 2, "away": 2}})
    page = site.controller(screen)
    expect(page.locator("#next")).to_contain_text("thumb")
    press(page, "Goal!")
    press(page, "Missed")
    expect(page.locator("#next")).to_contain_text("index finger")
    expect(page.locator(".belongings.home .scored, .belongings.away .missed")).to_have_count(2)


def test_correcting_pausing_and_the_keyboard(site, screen):
    site.play(START)
    page = site.controller(screen)
    press(page, "Correct")
    assert_accessible(page)
    press(page, "Yellow team: one more")
    page.get_by_role("radio", name="Yellow team").check()
    tap_pitch(page, 120, 80, "#correction")
    press(page, "Done")
    expect_score(page, 0, 1)
    state = site.table.snapshot.match.state
    assert state.attacker == "away"
    assert abs(state.ball[0] - 120) + abs(state.ball[1] - 80) <= 3

    press(page, "Pause")
    expect(page.locator("#next")).to_have_text("Paused")
    press(page, "Resume", "#pad")
    press(page, "blue", "#pad")
    cursor = page.get_by_role("button", name="Anywhere else")
    expect(cursor).to_be_attached()
    expect(page.locator("body.busy")).to_have_count(0)
    cursor.press("ArrowUp")
    cursor.press("Enter")
    expect(page.locator("#commentary")).to_contain_text("Not in a new hole yet")
    assert site.table.snapshot.match.state.ball == (196, 95)

    press(page, "Correct")
    press(page, "End the match")
    press(page, "Yes")
    expect(page.locator("#next")).to_have_text("Yellow team wins!")


def test_two_tablets_tapping_at_once_and_a_double_tap_play_once(site, screen):
    site.play(START, BILLON_GOAL[0])
    pages = [site.controller(screen), site.controller(screen)]
    held = []
    for page in pages:
        page.route("**/api/tap*", lambda route: held.append(route))
        with page.expect_request("**/api/tap*"):
            tap_pitch(page, 200, 60)
    while len(held) < len(pages):
        pages[0].title()  # Lets Playwright hand over the requests.
    for route in held:
        route.continue_()
    for page in pages:
        expect(page.locator("#score")).to_contain_text("Flicks left: 1")
        expect(page.locator("body.busy")).to_have_count(0)
        page.unroute("**/api/tap*")
    assert sum("already moved on" in page.locator("#toast").inner_text() for page in pages) == 1

    pages[0].get_by_role("button", name="Undo").dblclick()
    expect(pages[1].locator("#score")).to_contain_text("Flicks left: 2")
    expect(pages[0].locator("body.busy")).to_have_count(0)
    assert site.table.snapshot.match.depth == 2


def test_a_screen_reconnects_after_a_restart_and_stays_unlocked(tmp_path, screen):
    with open_box(tmp_path) as box, serving(box) as site:
        site.play(START, *BILLON_GOAL)
        page = site.controller(screen)
        expect_score(page, 1, 0)
    expect(page.locator("#offline")).to_be_visible()
    with open_box(tmp_path) as box, serving(box, site.port) as site:
        expect(page.locator("#next")).to_have_text("Paused")
        expect(page.locator("#offline")).to_be_hidden()
        press(page, "Resume", "#pad")
        expect(page.locator("#next")).to_contain_text("Roll the die.")
        site.play(*BILLON_OUT, *BILLON_GOAL)
        expect_score(page, 2, 0)


def test_a_failing_camera_brings_back_the_taps(site, screen):
    site.play(START)
    site.table.see(Sight("watching", hint=Hint(Message("back", "Put it back"), "puck", (196, 104), (90, 90))))
    page = site.controller(screen)
    expect(page.locator("#next")).to_have_text("Put it back")
    expect(page.locator(".ghost circle")).to_have_attribute("cx", "196")
    expect(page.locator("#pad button")).to_have_text(["Roll for me"])
    site.table.see(Sight("trouble", Message("dark", "Too dark.")))
    expect(page.locator("#warnings")).to_have_text("Too dark.")
    press(page, "red", "#pad")
    expect(page.locator("#pitch .picking")).to_be_visible()


def test_a_watcher_has_no_controls_and_may_choose_a_language(site, screen):
    site.new_match(board="striker")
    site.play(START)
    page = screen(address(site.port), locale="ja-JP", size=PHONE)
    expect(page.locator(".team.home")).to_have_text("あおチーム")
    expect(page.locator("main button, #undo")).to_have_count(0)
    press(page, "メニュー")
    assert_accessible(page)
    press(page, "Français")
    expect(page.locator("#score")).to_contain_text("Tour 1 sur 12")
    for path in ("/unlock", "/screens", "/nowhere"):
        page.goto(address(site.port, path))
        assert_accessible(page)


def test_the_overlay_is_transparent_and_live(site, screen):
    page = screen(address(site.port, "/overlay"))
    expect_score(page, 0, 0)
    site.play(START, *BILLON_GOAL)
    expect(page.locator("#flash")).to_have_text("Goal! Blue team")
    picture = cv2.imdecode(
        np.frombuffer(page.screenshot(omit_background=True), np.uint8), cv2.IMREAD_UNCHANGED
    )
    assert picture[300:, :, 3].max() == 0
    assert picture[:100, :, 3].max() == 255


LISTEN = """
    window.heard = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) {
        heard.push(this.frequency.value);
        start.call(this, when);
    };
    // Chromium without a desktop has no voices.
    speechSynthesis.getVoices = () => [{localService: true, lang: "en-GB"}];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.speak = ({text}) => heard.push(text);
"""


def test_the_whistle_and_spoken_calls_obey_the_mute(site, screen):
    page = site.controller(screen)
    page.evaluate(f"() => {{ {LISTEN} }}")
    press(page, "Menu")
    press(page, "Spoken calls")
    press(page, "Close", "#menu")
    press(page, "Blue team", "#pad")
    expect(page.locator("#call")).to_contain_text("Kick-off")
    assert {2700, "Kick-off Blue team. Blue team. Roll the die."} <= set(page.evaluate("heard.splice(0)"))
    site.table.mute(True)
    site.play(*BILLON_GOAL)
    expect_score(page, 1, 0)
    assert page.evaluate("heard") == []
