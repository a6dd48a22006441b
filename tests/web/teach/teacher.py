"""A person teaching a simulated board through the browser."""

import shutil
from dataclasses import replace

from playwright.sync_api import expect

from referee.board import load_board
from referee.match import Match
from tests.web.boxes import FedCamera, open_box, serving
from tests.web.screens import assert_accessible
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import tabletop
from touchline.simulator.photos import photograph
from vision.pictures import encode_jpeg

CONDITIONS = Conditions(tilt_deg=6, spin_deg=3, fps=15)


class Teacher:
    """The board on the table looks like the kit's, but the box is told nothing about it."""

    def __init__(self, page, game):
        self.page, self.real = page, load_board(game)
        self.taps = self.drags = 0

    def press(self, name):
        self.taps += 1
        self.page.locator("#panel").get_by_role("button", name=name, exact=True).click()

    def arrive(self, title):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)
        expect(self.page.locator("#next")).to_be_enabled()

    def go_on(self, title):
        self.press("Next")
        self.arrive(title)

    def type(self, label, value):
        self.taps += 1
        self.page.get_by_label(label).fill(str(value))

    def show(self, pieces=()):
        photo = photograph(self.real, CONDITIONS, pieces)
        self.upload(photo.pixels)
        expect(self.page.locator("input[type=file]")).to_have_count(0)
        expect(self.page.locator("#next")).to_be_enabled()
        return photo

    def upload(self, pixels):
        self.taps += 1
        file = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": encode_jpeg(pixels, 95)}
        self.page.locator("input[type=file]").set_input_files(file)

    def problem(self, words):
        expect(self.page.locator("#problem")).to_contain_text(words)
        expect(self.page.locator("#next")).to_be_enabled()

    def layout(self):
        draft = self.page.evaluate("JSON.parse(Object.values(sessionStorage)[0]).draft")
        return draft[draft["game"]]

    def on_screen(self, at):
        script = """([x, y]) => {
            const toScreen = document.querySelector("#stage > svg").getScreenCTM();
            const point = new DOMPoint(x, y).matrixTransform(toScreen);
            return [point.x, point.y];
        }"""
        return self.page.evaluate(script, list(at))

    def tap(self, at):
        self.taps += 1
        self.page.mouse.click(*self.on_screen(at))

    def marks(self):
        script = """marks => marks.map((mark) => {
            const { e, f } = mark.transform.baseVal[0].matrix;
            return [mark.ariaLabel, [e, f]];
        })"""
        return self.page.locator(".mark").evaluate_all(script)

    def drag(self, label, to, nth=0):
        """By way of a wide swing, so that even a tiny correction is a drag and not a tap."""
        self.drags += 1
        x, y = self.on_screen([at for name, at in self.marks() if name == label][nth])
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + 20, y + 20)
        self.page.mouse.move(*self.on_screen(to))
        self.page.mouse.up()

    def outline_the_board(self, name, title):
        self.arrive("The empty board")
        self.type("Name of the board", name)
        self.press(title)
        assert_accessible(self.page)
        photo = self.show()
        self.arrive("Its corners")
        for n, corner in enumerate(photo.corners_px, 1):
            self.drag(f"Corner {n}", corner)
        self.type("From 1 to 2, in mm", self.real.size_mm[0])
        self.type("From 2 to 3, in mm", self.real.size_mm[1])

    def check_and_save(self, pieces):
        self.go_on("Check it")
        expect(self.page.get_by_text(f"Board found. Pieces seen: {pieces}")).to_be_visible()
        assert_accessible(self.page)
        return self.save("Save")

    def save(self, button):
        """Gives the board's id. The set-up page that follows is another test's."""
        self.page.route("**/setup?*", lambda route: route.fulfill(body="saved"))
        with self.page.expect_navigation():
            self.press(button)
        return self.page.url.partition("board=")[2]


def referee_on(data, board_id, game, script):
    """The match after the camera has watched a script on the taught board."""
    camera = FedCamera()
    shutil.copytree(data / "boards", data / "with-camera" / "boards")
    with open_box(data / "with-camera", camera) as box, serving(box) as site:
        site.new_match(board=board_id)
        site.play({"do": "start", "team": "home"})
        real = load_board(game)
        table = tabletop(
            real, replace(CONDITIONS, spin_deg=-4), Match.on(real).after([{"do": "start", "team": "home"}])
        )
        table.wait(1)
        for frame in table.frames():
            camera.frames.put(frame)
        while not (box.frame_loop.latest and box.frame_loop.latest.view):
            table.wait(0.2)
            for frame in table.frames():
                camera.frames.put(frame)
            assert table.t < 120
        table.wait(1)
        script(table)
        table.wait(1)
        for frame in table.frames():
            camera.frames.put(frame)
    return box.table.snapshot.match
