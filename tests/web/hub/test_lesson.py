"""A lesson in real Chromium."""

import cv2
import numpy as np
from playwright.sync_api import expect

from device.table.snapshot import Sight
from referee.messages import Message
from tests.device.classroom.room import finish
from tests.device.gpio.bench import until
from tests.web.screens import PHONE, FixedKeys, address, assert_accessible, unlock
from vision.reports import Answer, Question
from web.common.server import serve

HOSTILE = "<img src=x onerror=alert(1)>"
CLASS_LIST = f"\ufeffCM2;;\r\n\r\nN°;Élève;Sexe\r\n1;Zoé;F\r\n2;山田 花子;F\r\n;;\r\n3;{HOSTILE};M\r\n"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, tab):
    page.locator(".tabs").get_by_role("link", name=tab, exact=True).click()
    expect(page.locator(".tabs [aria-current]")).to_have_text(tab)
    page.wait_for_load_state()


def scan(image):
    pixels = cv2.imdecode(np.frombuffer(image.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(pixels, None, fx=2, fy=2))[0]


def enter_result(teacher, button, **fields):
    teacher.locator(button).click()
    for name, goals in fields.items():
        teacher.locator(f"#result [name={name}]").fill(str(goals))
    assert_accessible(teacher)
    press(teacher, "Save the result")


def test_a_lesson_from_class_list_to_champion(room, screen):
    box = room.joined_box("<b>Window</b>")
    with serve(room.app, "127.0.0.1", 0) as port:
        teacher = screen(address(port, "/add"))
        unlock(teacher, FixedKeys.pin)
        expect(teacher.locator("#join-code")).to_have_text("12345678")
        press(teacher, "Add tables")
        tablet = screen(scan(teacher.locator(".qr")), PHONE)
        hosted = room.hub.hosted["Table 1"].table
        room.wait_for("Table 1")
        assert_accessible(teacher)

        go(teacher, "Rules")
        teacher.get_by_label("5 min", exact=True).check()
        assert_accessible(teacher)
        press(teacher, "Set for all tables")
        until(lambda: box.snapshot.setup.time_limit_s == 300)
        teacher.wait_for_url(address(port))

        go(teacher, "Tournament")
        teacher.get_by_label("1", exact=True).check()
        teacher.get_by_label("Knock-out").check()
        for encoding in ("utf-16", "utf-8"):
            file = {"name": "CM2.csv", "mimeType": "text/csv", "buffer": CLASS_LIST.encode(encoding)}
            teacher.locator("[type=file]").set_input_files(file)
            press(teacher, "Make the teams")
            if encoding == "utf-16":
                expect(teacher.locator("form [role=alert]")).to_contain_text("CSV UTF-8")
                assert_accessible(teacher)
        expect(teacher.locator("#played")).to_have_text("Played: 0 of 2")
        teacher.wait_for_load_state()
        press(teacher, "Late arrival")
        teacher.locator("#late textarea").fill("Noé")
        teacher.get_by_label("Make a new team").check()
        press(teacher, "Add to the tournament")
        expect(teacher.locator("#played")).to_have_text("Played: 0 of 3")
        assert set(teacher.locator(".team").all_inner_texts()) == {"Zoé", "山田 花子", HOSTILE, "Noé"}

        press(teacher, "Send the next matches")
        expect(teacher.locator("#now .badge")).to_have_text(["<b>Window</b>", "Table 1"])
        assert_accessible(teacher)
        room.wait_for("Table 1", lambda state: state.fixture)
        room.wait_for("<b>Window</b>", lambda state: state.fixture)
        expect(tablet.locator("#score")).to_contain_text(hosted.snapshot.setup.teams.away.name)
        projector = screen(address(port, "/projector"), {"width": 1280, "height": 720})

        go(teacher, "Tables")
        press(teacher, "Countdown")
        press(teacher, "Start the countdown")
        expect(projector.locator("#countdown")).to_contain_text("39:")
        press(teacher, "Start all")
        expect(projector.locator(".table.playing")).to_have_count(2)
        tablet.locator("#pause").click()
        expect(teacher.locator("[data-table='Table 1']")).to_contain_text("On pause")
        press(teacher, "Start: Table 1")
        until(lambda: hosted.snapshot.running)
        box.tap({"do": "correct", "score": {"home": 1, "away": 0}})
        press(teacher, "Finish all")
        press(teacher, "Yes")
        expect(teacher.locator("#notices")).to_contain_text("ended level")

        go(teacher, "Tournament")
        expect(teacher.locator("#played")).to_have_text("Played: 2 of 3")
        enter_result(teacher, "li:has-text('Needs a winner') button", home_shootout=2, away_shootout=3)
        expect(teacher.get_by_text("Entered by you")).to_be_visible()
        teacher.get_by_label("Keep sending them automatically").check()
        final = until(lambda: next((each for each in (box, hosted) if not each.snapshot.match.over), None))
        teams = final.snapshot.setup.teams
        finish(final, 0, 2)
        expect(projector.locator(".champion strong")).to_have_text(teams.away.name)
        expect(teacher.locator(".champion strong")).to_have_text(teams.away.name)
        enter_result(teacher, "#round-2 button", home=3)
        expect(projector.locator(".champion strong")).to_have_text(teams.home.name)
        assert_accessible(projector)

        with teacher.expect_download() as download:
            teacher.get_by_role("link", name="Standings (CSV)").click()
        assert (
            download.value.path().read_text("utf-8-sig").splitlines()[1].startswith(f"1,{teams.home.name},")
        )
        teacher.get_by_role("link", name="Sheet to print").click()
        expect(teacher.locator(".standings")).to_contain_text(HOSTILE)
        assert_accessible(teacher)

        go(teacher, "Tournament")
        press(teacher, "Delete the class")
        press(teacher, "Yes")
        expect(teacher.get_by_role("heading", name="New tournament")).to_be_visible()
        expect(projector.locator("#leaders")).to_be_hidden()
        expect(tablet.locator("#score")).to_contain_text("Yellow team")


def test_the_page_shows_who_is_stuck_offline_or_without_a_camera(room, screen):
    stuck, gone, _ = (room.joined_box(name) for name in ("Stuck", "Gone", HOSTILE))
    with serve(room.app, "127.0.0.1", 0) as port:
        page = screen(address(port), PHONE, "fr")
        expect(page.locator(".table h2")).to_have_text([HOSTILE, "Gone", "Stuck"])
        expect(page.locator(".table button")).to_have_count(0)
        page.goto(address(port, "/unlock"))
        unlock(page, FixedKeys.pin)
        stuck.see(Sight("watching"))
        stuck.roll()
        stuck.propose([Question(Message("ask", "Goal?"), (Answer(Message("no", "No")),))], stuck.watched[1])
        gone.unplug()
        expect(page.locator(".table .row")).to_have_text(
            ["PrêtSans caméra", "Hors ligne", "Attend une réponse"]
        )
        assert_accessible(page)
        room.mosquitto.kill()
        expect(page.locator("#notices")).to_contain_text("broker")
        room.mosquitto.start()
        expect(page.locator("#notices")).to_be_empty()
        expect(page.locator(".table.question")).to_have_count(1)
