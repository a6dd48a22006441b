"""From simulated pixels, through the real vision code and Table, to the pins and to Chromium."""

import pytest
from playwright.sync_api import expect

from device.gpio import Panel
from device.storage.settings import BoxSettings
from tests.device.gpio.bench import heard, mock_factory, until
from tests.web.boxes import BILLON_GOAL, START, FedCamera, open_box, serving
from tests.web.screens import address, assert_accessible, press
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import tabletop

CONDITIONS = Conditions(fps=15, size_px=(960, 540))


@pytest.fixture
def camera():
    return FedCamera()


def lay_out(site, camera):
    """The match's pieces on a simulated table, once the box has found the board."""
    table = tabletop(site.table.snapshot.board, CONDITIONS, site.table.snapshot.match)
    until(
        lambda: camera.film(table, 0.2) or (site.box.frame_loop.latest and site.box.frame_loop.latest.view),
        120,
    )
    camera.film(table)
    return table


def test_from_pixels_to_a_goal_on_the_pins_and_on_the_screen(tmp_path, camera, screen):
    pins, factory = BoxSettings().pins, mock_factory()
    with open_box(tmp_path, camera) as box, serving(box) as site, Panel(box.table, pins, factory=factory):
        site.new_match(rules={"cross_by_colour": False})
        site.play(START)
        page = site.controller(screen, reduced_motion="no-preference")
        table = lay_out(site, camera)
        table.roll("red")
        camera.film(table)
        expect(page.locator("#next")).to_contain_text("red")
        table.flick((285, 112))
        table.wait(1)
        table.flick((335, 104))
        camera.film(table)

        expect(page.locator(".goals")).to_have_text("1–0")
        expect(page.locator("#call")).to_contain_text("In the green hole from the opposing half.")
        until(lambda: "goal" in heard(factory.pin(pins.buzzer)))
        until(lambda: factory.pin(pins.away_led).state and not factory.pin(pins.home_led).state)

        site.play({"do": "roll", "colour": "blue"}, {"do": "flick", "out_mm": [150, 9]})
        expect(page.locator("#call")).to_contain_text("Out")
        page.locator("#call").get_by_role("button", name="Replay").click()
        path = page.locator("#replay polyline").get_attribute("points").split()
        assert [float(mm) for mm in path[-1].split(",")] == pytest.approx([335, 104], abs=6)
        assert int(page.locator("#replay input").get_attribute("max")) > 2
        press(page, "Close", "#replay")


def test_a_question_is_answered_in_one_tap_with_its_picture(tmp_path, camera, screen):
    with open_box(tmp_path, camera) as box, serving(box) as site:
        site.play(START, *BILLON_GOAL[:2])
        page = site.controller(screen)
        table = lay_out(site, camera)
        with page.expect_response("**/still.jpg") as still:
            table.flick((335 - 22, 104))  # The very rim of the goal.
            camera.film(table, 2)
        assert still.value.body().startswith(b"\xff\xd8")
        expect(page.locator("#next")).to_contain_text("The referee asks")
        assert_accessible(page)
        press(page, "In the goal")
        expect(page.locator(".goals")).to_have_text("1–0")
        expect(page.locator("#question")).to_be_hidden()


def test_the_demo_shows_its_camera_and_set_up_outlines_the_chosen_board(tmp_path, camera, screen):
    with open_box(tmp_path, camera, demo=True) as box, serving(box) as site:
        lay_out(site, camera)
        page = screen(address(site.port))
        expect(page.locator("#camera")).to_have_js_property("naturalWidth", 640)
        page.get_by_role("link", name="New match").first.click()
        expect(page.locator("#viewfinder polygon")).to_be_visible()
        page.get_by_label("Card Striker").check()
        expect(page.locator("#viewfinder polygon")).to_have_count(0)
        expect(page.locator("#advice .warn").first).to_be_visible()
