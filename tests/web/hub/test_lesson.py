"""A lesson in real Chromium."""

import json
import random
import re
from itertools import pairwise

import cv2
import numpy as np
from playwright.sync_api import expect

from device.classroom.hub.hub import Hub
from device.table.snapshot import Sight
from referee.messages import Message
from referee.tournament.teams import make_teams
from referee.tournament.tournament import Tournament
from tests.device.classroom.room import Clock, finish, seat_tablets
from tests.device.gpio.bench import until
from tests.web.screens import PHONE, FixedKeys, address, assert_accessible, press, unlock
from vision.reports import Answer, Question
from web.common.server import serve
from web.hub.app import create_hub_app

HOSTILE = "<img src=x onerror=alert(1)/"
CLASS_LIST = f"\ufeffCM2;;\r\n\r\nN°;Élève;Sexe\r\n1;Zoé;F\r\n2;山田 花子;F\r\n;;\r\n3;{HOSTILE};M\r\n"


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
        teacher.get_by_text("Choose the teams' size").click()
        teacher.get_by_label("1", exact=True).check()
        teacher.get_by_label("Knock-out").check()
        teacher.get_by_label("Minutes in the lesson").fill("")
        file = {"name": "CM2.csv", "mimeType": "text/csv", "buffer": CLASS_LIST.encode("utf-16")}
        teacher.locator("[type=file]").set_input_files(file)
        expect(teacher.locator(".chips li")).to_have_text(["Zoé", "山田 花子", HOSTILE])
        assert_accessible(teacher)
        press(teacher, "Make the teams")
        expect(teacher.locator("#played")).to_have_text("Played: 0 of 2")
        teacher.wait_for_load_state()
        press(teacher, "Late arrival")
        teacher.locator("#late textarea").fill("Noé")
        teacher.get_by_label("Make a new team").check()
        press(teacher, "Add to the tournament")
        expect(teacher.locator("#played")).to_have_text("Played: 0 of 3")
        expect(teacher.locator("#said")).to_have_text("Noé has joined Dolphins.")
        assert set(teacher.locator(".team .pupils").all_inner_texts()) == {"Zoé", "山田 花子", HOSTILE, "Noé"}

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
        until(lambda: hosted.snapshot.match.state.in_shootout)

        go(teacher, "Tournament")
        expect(teacher.locator("#played")).to_have_text("Played: 1 of 3")
        expect(teacher.locator("#round-1")).to_contain_text("Corrected")
        enter_result(teacher, "#now button", home=0, away=0, home_shootout=2, away_shootout=3)
        expect(teacher.get_by_text("Entered by you")).to_be_visible()
        teacher.get_by_label("Keep sending them automatically").check()
        final = until(
            lambda: next(
                (each for each in (box, hosted) if ":2." in (each.snapshot.setup.fixture or "")), None
            )
        )
        teams = final.snapshot.setup.teams
        finish(final, 0, 2)
        expect(projector.locator(".champion strong")).to_have_text(teams.away.name)
        expect(teacher.locator(".champion strong")).to_have_text(teams.away.name)
        final.tap({"do": "correct", "score": {"home": 4, "away": 2}})  # A lead of one would let play go on.
        press(teacher, "Change it to 4–2")
        expect(projector.locator(".champion strong")).to_have_text(teams.home.name)
        assert_accessible(projector)

        with teacher.expect_download() as download:
            teacher.get_by_role("link", name="Standings (CSV)").click()
        assert (
            download.value.path().read_text("utf-8-sig").splitlines()[1].startswith(f"1,{teams.home.name},")
        )
        teacher.get_by_role("link", name="Teams and fixtures").click()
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


def test_the_teacher_mends_a_reading_before_anything_is_made(room, screen):
    with serve(room.app, "127.0.0.1", 0) as port:
        teacher = screen(address(port, "/tournament"), PHONE)
        unlock(teacher, FixedKeys.pin)
        teacher.locator("textarea").fill("Ana,Ben,a\nCleo,Dai,a\nCount,Fay,b\nGus,Hal,b")
        expect(teacher.locator("#preview .notice").first).to_contain_text("Check the columns")
        for column, role in enumerate(("Whole name", "Not used", "Group"), 1):
            teacher.get_by_label(f"Column {column}").select_option(label=role)
            expect(teacher.locator("#make")).to_be_enabled()
        expect(teacher.locator(".chips li")).to_have_text(["Ana", "Cleo", "Gus"])
        teacher.get_by_label("Count Fay b").check()
        expect(teacher.locator(".chips li")).to_have_text(["Ana", "Cleo", "Count", "Gus"])
        teacher.get_by_label("Keep the list's own groups").check()
        assert room.hub.sheet is None
        press(teacher, "Make the teams")
        expect(teacher.locator(".team .pupils")).to_have_text(["Ana · Cleo", "Count · Gus"])


def test_a_class_of_28_kicks_off_in_three_taps_and_has_its_champion_on_time(screen):
    clock, chance, pupils = (
        Clock(),
        random.Random(3),
        [f"{a}{b} Okafor" for a in "BDKLMNT" for b in ("ana", "eo", "illy", "ona")],
    )
    with Hub(None, clock) as hub, serve(create_hub_app(hub, None, FixedKeys()), "127.0.0.1", 0) as port:
        teacher = screen(address(port, "/tournament"))
        unlock(teacher, FixedKeys.pin)
        teacher.locator("textarea").click()
        teacher.keyboard.insert_text("\n".join(pupils))
        expect(teacher.locator("#plan dd")).to_have_text(
            ["14", "2", "Swiss rounds", "7 × 4 min", "7", "38 min"]
        )
        press(teacher, "Make the teams")
        until(lambda: hub.sheet)
        tables = seat_tablets(hub)
        expect(teacher.locator("#played")).to_have_text("Round 1 of 7")
        teacher.wait_for_load_state()
        press(teacher, "Start all")
        until(lambda: len(tables) == 7 and all(table.snapshot.running for table in tables))

        wall = teacher.context.new_page()
        wall.set_viewport_size({"width": 1280, "height": 720})
        wall.goto(address(port, "/projector"))
        names = wall.locator(".line-up span")
        expect(names).to_have_count(28)
        sizes = names.evaluate_all(
            "all => all.map(n => "
            "[parseFloat(getComputedStyle(n).fontSize), n.getBoundingClientRect().bottom])"
        )
        assert all(size >= 20 and bottom <= 720 for size, bottom in sizes), sizes
        wall.close()

        def settled():
            hub.tick()
            booked = {name: hub.sheet.ticket(fixture.key) for name, fixture in hub.sheet.at_tables.items()}
            shown = {name: hosted.table.snapshot for name, hosted in hub.hosted.items()}
            return booked == {
                name: now.setup.fixture
                for name, now in shown.items()
                if now.setup.fixture and not now.match.over
            }

        while not hub.sheet.finished:
            clock.now_s += 10
            assert clock.now_s < 40 * 60
            if clock.now_s == 400:
                press(teacher, "Late arrival")
                teacher.locator("#late textarea").fill("Zed Late")
                press(teacher, "Add to the tournament")
                expect(teacher.locator("#said")).to_contain_text("Zed Late has joined Lions, at Table")
            if clock.now_s == 900:
                teacher.locator("#team-5").click()
                press(teacher, "The team drops out")
                press(teacher, "Yes")
                until(lambda: hub.sheet.tournament.gone)
            until(settled)
            for table in tables:  # Pupils dawdle for 25 seconds on average, and score about once a minute.
                now = table.snapshot
                if now.running and chance.random() < 0.15:
                    table.tap({"do": "goal", "team": chance.choice(["home", "away"])})
                elif now.setup.fixture and chance.random() < 0.4:
                    table.kick_off()
            if clock.now_s == 1000:
                teacher.goto("about:blank")

        sheet = hub.sheet
        teacher.goto(address(port, "/tournament"))
        expect(teacher.locator(".champion strong").first).to_have_text(
            sheet.tournament.teams[sheet.champions[0]].name
        )
    last = sheet.fixtures[-1].round
    for team in set(range(14)) - {5}:
        rounds = [fixture.round for fixture in sheet.fixtures if team in fixture.teams and fixture.result]
        assert last >= 6 and all(b - a <= 2 for a, b in pairwise([0, *rounds, last + 1]))


def test_a_tablet_keeps_the_score_obeys_the_teacher_and_keeps_no_name(room, screen):
    room.hub.add_tables(1, "Table {}".format)
    room.hub.draw(
        Tournament.of(make_teams(["Quokka A", "Quokka B", "Quokka C", "Quokka D"], 2), "round_robin")
    )
    hosted = room.hub.hosted["Table 1"]
    with serve(room.app, "127.0.0.1", 0) as port:
        tablet = screen(address(port, f"/join/{hosted.key}"), PHONE)

        def status_of(path, body):
            script = "([path, body]) => fetch(path, {method: 'POST', body}).then(reply => reply.status)"
            return tablet.evaluate(script, [path, json.dumps(body)])

        until(lambda: room.hub.command("start").told and hosted.table.snapshot.running)
        tablet.get_by_role("button", name=re.compile("Goal.*Lions|Lions.*Goal")).click()
        until(lambda: hosted.table.snapshot.match.state.score.home == 1)
        assert status_of("api/match", {}) >= 400, "the fixture cannot be begun again"
        room.hub.command("pause")
        until(lambda: hosted.table.snapshot.held)
        status_of("api/pause", {"on": False})
        assert hosted.table.snapshot.paused
        room.hub.command("finish")
        assert until(room.scores) == [(1, 0)]

        tablet.goto(address(port, f"/tables/{hosted.id}/setup"))
        tablet.locator("form button.primary").last.click()
        until(lambda: hosted.table.snapshot.setup.fixture is None)
        tablet.wait_for_url(address(port, f"/tables/{hosted.id}/"))
        hosted.table.kick_off()
        room.hub.delete_class()
        until(lambda: not room.hub.overview.yet_to_erase)
        expect(tablet.locator("body")).not_to_contain_text(re.compile("Quokka|Lions"))
        assert not [file for file in room.folder.rglob("*.*") if b"Quokka" in file.read_bytes()]
        room.hub.remove_table("Table 1")
        expect(tablet.get_by_text("This table is no longer there")).to_be_visible()
