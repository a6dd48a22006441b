"""What people do out of order, in real Chromium."""

import pytest
from playwright.sync_api import expect

from referee.messages import Message
from tests.web.boxes import BILLON_GOAL, BILLON_OUT, START
from tests.web.play.test_playing import LISTEN, expect_score, show_cards, tap_pitch
from tests.web.screens import PHONE, address, assert_accessible, press
from vision.games.billon.rolls import where_is_the_die
from vision.reports import Answer, Evidence, Proposal, Question

GOAL_OR_WIDE = Question(
    Message("rim", "Is it in?"),
    (
        Answer(Message("in", "Goal!"), (BILLON_GOAL[-1],)),
        Answer(Message("wide", "Missed"), ({"do": "flick", "rest_mm": [335, 135]},)),
    ),
    Evidence(0, 1, (335, 120)),
)
WITH_THE_SUPER_SHOT = [
    START,
    {"do": "correct", "ball": "d1"},
    {"do": "bonus", "pick": "super_shot"},
    {"do": "correct", "ball": "e1"},
]


def camera_sees(site, *events):
    site.table.propose(events, site.table.watched[1])


def at_rest(page):
    expect(page.locator("body.busy")).to_have_count(0)


def test_ending_the_match_keeps_the_score_that_was_just_entered(site, screen):
    site.play(START, *BILLON_GOAL)
    page = site.controller(screen)
    for name in ("Correct", "Blue team: one fewer", "Yellow team: one more", "End the match", "Yes"):
        press(page, name)
    expect(page.locator("#next")).to_have_text("Yellow team wins!")
    expect(page.locator("#call")).not_to_contain_text("Time is up")
    assert site.box.journal.matches()[0].state["winner"] == "away"


def test_a_correction_outlasts_the_cameras_calls_and_a_tap_on_out(site, screen):
    site.play(START)
    page = site.controller(screen)
    press(page, "Correct")
    press(page, "Yellow team: one more")
    tap_pitch(page, 150, 1, "#correction")
    camera_sees(site, *map(Proposal, BILLON_GOAL))
    expect(page.locator("#correction output")).to_have_text(["1", "1"])

    def overtake(route):
        camera_sees(site, Proposal(BILLON_OUT[0]))
        route.continue_()

    page.route("**/api/tap*", overtake, times=1)
    press(page, "Done")
    expect(page.locator("#correction")).to_be_hidden()
    expect_score(page, 1, 1)
    assert site.table.snapshot.match.state.ball == (pytest.approx(150, abs=2), 9)


def test_a_correction_that_cannot_be_sent_stays_in_its_dialog_and_a_failed_tap_leaves_the_clock(site, screen):
    site.play(START)
    page = site.controller(screen)
    expect_score(page, 0, 0)
    page.route("**/api/tap*", lambda route: route.abort())
    page.evaluate(
        "() => { const now = performance.now.bind(performance); performance.now = () => now() + 6e5; }"
    )
    expect(page.locator(".clock")).to_contain_text("10:")
    press(page, "red", "#pad")
    expect(page.locator("#toast")).to_contain_text("No answer")
    at_rest(page)
    assert page.locator(".clock").inner_text().startswith("10:")
    for name in ("Correct", "Yellow team: one more", "Done"):
        press(page, name)
    expect(page.locator("#correction #toast")).to_contain_text("No answer")
    page.unroute("**/api/tap*")
    press(page, "Done")
    expect_score(page, 0, 1)


@pytest.mark.parametrize("coach", [False, True])
def test_a_used_card_is_marked_only_by_the_coach_and_its_refusal_gives_nothing_away(site, screen, coach):
    site.new_match(board="striker", coach=coach)
    site.play(START, {"do": "cards", "home": "feint", "away": "super_pass"})
    page = site.controller(screen)
    expect(page.locator("#pad .away .keys button")).to_have_count(5)
    expect(page.locator("#pad .away button:disabled")).to_have_text(["Super Pass"] * coach)
    if not coach:
        show_cards(page, "Dribble", "Super Pass")
        expect(page.locator("#call .refused")).to_contain_text("Yellow team")
        expect(page.locator("#pad .away .keys button")).to_have_count(5)
        expect(page.locator("#pad .home .keys")).to_have_text("Face down")


def test_a_laid_card_outlasts_a_double_tap_and_the_time_chip(site, screen):
    site.new_match(board="striker")
    site.play(START)
    page = site.controller(screen)
    page.locator("#pad .home").get_by_role("button", name="Pass", exact=True).dblclick()
    press(page, "Time chip to 1")
    expect(page.get_by_role("button", name="Time chip to 1")).to_have_count(0)
    expect(page.locator("#pad .home .keys")).to_have_text("Face down")
    press(page, "Pass", "#pad .away")
    expect(page.locator("#call")).to_contain_text("Pass cut out!")


def test_against_the_super_shot_the_pad_takes_one_keeper_even_from_a_double_tap(site, screen):
    site.new_match(board="striker")
    site.play(*WITH_THE_SUPER_SHOT)
    page = site.controller(screen)
    press(page, "Left", "#pad .home")
    press(page, "Left", "#pad .away")
    page.locator("#pad .away").get_by_role("button", name="Right").dblclick()
    expect(page.locator("#pad .away [aria-pressed=true]")).to_have_text(["Left", "Right"])
    press(page, "Super Shot")
    expect(page.locator("#pad .away [aria-pressed=true]")).to_have_text(["Right"])
    press(page, "Turn the card over")
    expect_score(page, 1, 0)


def test_a_question_is_spoken_holds_the_whistle_and_takes_one_tap(site, screen):
    site.play(START, *BILLON_GOAL[:-1])
    page = site.controller(screen, size=PHONE)
    page.evaluate(f"() => {{ {LISTEN} }}")
    page.locator("#score").click()
    assert page.evaluate("heard") == [""], "an iPad speaks only once it has done so within a tap"
    camera_sees(site, GOAL_OR_WIDE)
    expect(page.locator("#question figure > svg")).to_be_visible()
    assert "The referee asks. Is it in?. My best guess: Goal!" in page.evaluate("heard")
    site.table.finish()
    expect(page.locator("#next")).to_contain_text("Before the final whistle")
    assert_accessible(page)
    page.locator("#question .guess").click()
    expect(page.locator("#next")).to_have_text("Blue team wins!")


def test_a_replay_that_was_asked_for_outlasts_the_next_play(site, screen):
    site.play(START, *BILLON_GOAL[:-1])
    page = site.controller(screen)
    film = {"pictures": ["/static/logo.svg"], "times_s": [0], "path_mm": [], "at_mm": None}
    page.route("**/api/replays/*", lambda route: route.fulfill(json=film))
    camera_sees(site, Proposal(BILLON_GOAL[-1], Evidence(0, 1)))
    page.locator("#call .replays button").click()
    expect(page.locator("#replay")).to_be_visible()
    site.play(*BILLON_OUT)
    expect(page.locator("#call")).to_contain_text("touchline")
    assert page.locator("#replay").is_visible()


def test_the_overlay_drops_a_goal_that_is_taken_back(site, screen):
    page = screen(address(site.port, "/overlay"))
    expect_score(page, 0, 0)
    page.evaluate(
        "() => { const later = setTimeout; setTimeout = (job, ms) => ms === 5000 || later(job, ms); }"
    )
    site.play(START, *BILLON_GOAL)
    expect(page.locator("#flash")).to_be_visible()
    site.play({"do": "undo"})
    expect(page.locator("#flash")).to_be_hidden()


def test_the_focus_stays_in_the_pad_after_a_roll_and_a_flipped_pitch_takes_taps(site, screen):
    site.play(START)
    page = site.controller(screen)
    for name in ("Menu", "Flip the sides"):
        press(page, name)
    page.reload()
    page.get_by_role("button", name="green").press("Enter")
    expect(page.locator("#score")).to_contain_text("Flicks left: 2")
    expect(page.locator("#pad")).to_be_focused()
    left_to_right = sorted(
        ("home", "away"), key=lambda side: page.locator(f"#goals-{side}").bounding_box()["x"]
    )
    assert left_to_right == ["away", "home"]
    pitch = page.locator("#pitch .picking")
    pitch.click(position={"x": pitch.bounding_box()["width"] * 0.27, "y": pitch.bounding_box()["height"] / 2})
    expect(page.locator("#next")).to_contain_text("into the green goal")


def test_set_up_asks_before_replacing_a_match_that_began_meanwhile_and_shows_a_folded_error(site, screen):
    page = site.controller(screen, "/setup")
    page.get_by_label("Card Striker").check()
    site.play(START)
    fold, turns = (
        page.locator("summary:visible", has_text="House rules"),
        page.get_by_label("Turns in each half"),
    )
    fold.click()
    turns.fill("13")
    fold.click()
    press(page, "To the pitch!")
    expect(turns).to_be_focused()
    turns.fill("12")
    press(page, "To the pitch!")
    press(page, "Cancel")
    assert site.table.snapshot.in_play
    press(page, "To the pitch!")
    press(page, "Yes")
    expect(page.locator("#pad")).to_contain_text("Who starts?")
    expect(page.get_by_role("link", name="Print this game")).to_have_attribute("href", "/kit/striker.pdf")


def test_house_rules_and_handicaps_are_saved_by_name_and_played(site, screen):
    page = site.controller(screen, "/setup")
    for fold in ("House rules", "Help for the younger side"):
        page.locator("summary:visible", has_text=fold).click()
    page.get_by_label("Other, in minutes").fill("7.5")
    page.locator("[name='billon.first_to']").fill("5")
    page.locator("[name='billon.head_start_away']").fill("2")
    page.get_by_label("Flicks for each roll, Yellow team").fill("4")
    page.get_by_label("A shoot-out stops once").check()
    page.get_by_label("A name for these rules").fill("<b>Granny")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Saved as <b>Granny")
    assert_accessible(page)
    page.goto(address(site.port, "/setup"))
    press(page, "<b>Granny")
    press(page, "To the pitch!")
    expect_score(page, 0, 2)
    setup = site.table.snapshot.setup
    rules = {"first_to": 5, "head_start_away": 2, "flicks_away": 4, "shootout_stops_early": True}
    assert (setup.rules, setup.time_limit_s) == (rules, 450)
    page.goto(address(site.port, "/setup"))
    press(page, "Delete the rules “<b>Granny”?")
    press(page, "Yes")
    expect(page.locator("#saved-rules button")).to_have_count(0)


def test_a_class_keeps_only_the_score_and_only_its_tablet_has_the_names(site, screen):
    teams = {"home": {"players": ["Sakura"]}, "away": {}}
    rules = {"score_only": True, "shootout_when_level": True}
    site.new_match(board="striker", teams=teams, class_id="3b", fixture="final", rules=rules)
    page = site.controller(screen, size=PHONE)
    expect(page.locator("#pad a")).to_have_count(0)
    press(page, "Kick-off")
    for side in ("home", "away"):
        page.locator(f"#pad .{side}").click()
    expect_score(page, 1, 1)
    assert_accessible(page)
    site.table.finish()
    press(page, "Missed")
    expect(page.locator(".kick.missed")).to_have_count(1)
    site.table.hold(True)
    expect(page.locator("#next")).to_have_text("The teacher has paused play.")
    site.table.hold(False)
    site.new_match(board="striker", teams=teams)
    site.play(START)
    expect(page.locator("#pad .home")).to_contain_text("Sakura")
    onlooker = screen(address(site.port))
    expect(onlooker.locator("#next")).to_contain_text("Blue team")
    assert "Sakura" not in onlooker.content()


def test_each_colour_among_the_answers_shows_its_face_and_a_new_roll_takes_the_question_away(site, screen):
    site.play(START)
    page = site.controller(screen, size=PHONE)
    camera_sees(site, where_is_the_die(3, ["red", "blue", "green"]))
    expect(page.locator(".answers .button:has(.picture)")).to_have_text(
        ["It shows red", "It shows blue", "It shows green"]
    )
    assert_accessible(page)
    camera_sees(site, Proposal(BILLON_GOAL[0]))
    expect(page.locator("#question")).to_be_empty()
