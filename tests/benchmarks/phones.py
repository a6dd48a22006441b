"""A phone as the camera: rulings, delay, Wi-Fi and CPU. docs/phone.md has the method and the targets.

python -m tests.benchmarks.phones FOLDER film --game billon
python -m tests.benchmarks.phones FOLDER browser
python -m tests.benchmarks.phones FOLDER classroom --tables 1 --tables 6
"""

import multiprocessing
import os
import pickle
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from itertools import count, islice
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from device.cameras.phone import PhoneCamera
from device.cameras.phone_stream import Batch, Packet, PhoneStream
from tests.web.camera.films import refereed_directly, ruling_of, rulings, scripted
from tests.web.camera.hubs import CameraHub
from tests.web.camera.phones import (
    CHROMIUM,
    FILM_FPS,
    PostingPhone,
    flags_to_film,
    pass_the_warning,
    phone_box,
    qr_link,
)
from tests.web.screens import PHONE, press
from touchline.simulator.conditions import Conditions
from vision.pictures import encode_jpeg
from vision.reports import Frame

LEAD_IN_S, TAIL_S = 5, 3
STAMP_BITS, STAMP_PX = 16, 8
REQUEST_BYTES = 1500
"""Allowed for the headers of each request and its reply, and for TLS."""
STAGGER_S = 0.7
MOST_DIFFERENCES = 8


@dataclass
class Script:
    game: str
    length_s: float
    first_jpeg: bytes
    truth: list
    """For each play: its ruling, and when it could first be seen, if there is such a moment."""
    direct: list


@dataclass
class Recording:
    """What Chromium posted, and each frame's time in the film and on the page."""

    batches: list
    film_s: list
    captured_s: list


def stamped(pixels, number):
    """The frame's number in a corner, as a Gray code: Chromium does not keep a film's pace exactly."""
    code = number ^ number >> 1
    levels = np.repeat([200 if code >> bit & 1 else 50 for bit in range(STAMP_BITS)], STAMP_PX)
    pixels = pixels.copy()
    pixels[:STAMP_PX, : len(levels)] = levels[:, None]
    return pixels


def stamp_of(pixels):
    middles = pixels[STAMP_PX // 2, STAMP_PX // 2 :: STAMP_PX, 1][:STAMP_BITS]
    code, number = sum(int(level > 125) << bit for bit, level in enumerate(middles)), 0
    while code:
        number, code = number ^ code, code >> 1
    return number


class Calls:
    """Notes when a table makes each call. A question is given its first answer."""

    def __init__(self, table):
        self.table, self.made, self.questions = table, [], 0
        table.subscribe(self._hear)

    def _hear(self, update):
        self.made += [(ruling_of(p.ruling), time.time()) for p in update.plays if not p.ruling.refused]

    def answer(self):
        if doubt := self.table.snapshot.question:
            self.questions += 1
            self.table.answer(doubt.id, 0)

    def score(self, script, recording, page_epoch_s):
        """How many plays were called right, and for each its kind and its delay."""
        truth, made = ([str(ruling) for ruling, _ in each] for each in (script.truth, self.made))
        blocks = SequenceMatcher(None, truth, made, autojunk=False).get_matching_blocks()
        pairs = [(*script.truth[a + n], self.made[b + n][1]) for a, b, size in blocks for n in range(size)]
        captured_s = page_epoch_s + np.array(recording.captured_s)
        delays = [
            (dict(action)["do"], called_s - np.interp(seen_s, recording.film_s, captured_s))
            for (action, _), seen_s, called_s in pairs
            if seen_s is not None
        ]
        return len(pairs), delays


def report(script, recording, tables):
    """`tables` are each table's Calls with its page's epoch."""
    scores = [calls.score(script, recording, epoch_s) for calls, epoch_s in tables]
    right, plays = sum(right for right, _ in scores), len(script.truth) * len(tables)
    delays = [delay for _, each in scores for delay in each]
    same = sum([ruling for ruling, _ in calls.made] == script.direct for calls, _ in tables)
    posted = sum(REQUEST_BYTES + sum(len(p.data) for p in batch.packets) for batch in recording.batches)
    length_s, frames = recording.captured_s[-1] - recording.captured_s[0], len(recording.film_s)
    click.echo(
        f"  right: {right} of {plays} plays ({100 * right / plays:.1f}%), "
        f"{sum(len(calls.made) for calls, _ in tables) - right} other calls, "
        f"{sum(calls.questions for calls, _ in tables)} questions\n"
        f"  the same rulings as the film gives directly: {same} of {len(tables)} tables\n"
        f"  Wi-Fi: {len(tables) * posted * 8e-6 / length_s:.1f} Mbit/s in all, "
        f"{posted / frames / 1000:.1f} kB a frame, {frames / length_s:.1f} frames a second"
    )
    for calls, _ in tables:
        direct, made = ([*map(str, each)] for each in (script.direct, (ruling for ruling, _ in calls.made)))
        for line in islice(unified_diff(direct, made, n=0, lineterm=""), 2, 2 + MOST_DIFFERENCES):
            click.echo(f"    {line}")
    over = sum(calls.table.watched[1].over for calls, _ in tables)
    click.echo(f"  to the final whistle: {over} of {len(tables)} tables")
    for kind in sorted({kind for kind, _ in delays}):
        delays_s = [delay_s for each, delay_s in delays if each == kind]
        median_s, worst_s = np.percentile(delays_s, (50, 95))
        click.echo(f"  delay of {len(delays_s)} x {kind}: median {median_s:.3f} s, 95% {worst_s:.3f} s")


def warm_up(frame_loop, script):
    """Shows the first frame until the board is found, as aiming the phone does before a match."""
    camera, stream = frame_loop.phone, frame_loop.phone.begin("aiming", "mjpeg")
    numbers = count()
    while not ((seen := frame_loop.latest) and seen.view):
        now_s = time.monotonic()
        camera.receive(stream, Batch(now_s, (Packet(next(numbers), now_s, True, script.first_jpeg),)))
        time.sleep(0.09)
    camera.end(stream, asleep=True)


def cpu_s():
    """Of this process and its vision workers."""
    workers = [child for child in multiprocessing.active_children() if child.name == "vision"]
    fields = [Path(f"/proc/{worker.pid}/stat").read_text().rpartition(")")[2].split() for worker in workers]
    return time.process_time() + sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf(
        "SC_CLK_TCK"
    )


def load(path):
    return pickle.loads(path.read_bytes())


@click.group()
@click.argument("folder", type=click.Path(path_type=Path))
@click.pass_context
def main(context, folder):
    folder.mkdir(parents=True, exist_ok=True)
    context.obj = folder


@main.command()
@click.option("--game", default="billon")
@click.option("--seconds", default=inf, help="Of play. Without it, the whole match.")
@click.option("--seed", default=1_000_000)
@click.option("--tilt", default=20.0, help="Degrees from straight above.")
@click.pass_obj
def film(folder, game, seconds, seed, tilt):
    """Render a match, and referee it directly."""
    table = scripted(game, seconds, Conditions(seed=seed, tilt_deg=tilt, fps=FILM_FPS), LEAD_IN_S)
    table.wait(TAIL_S)
    first = []

    def frames(file):
        for number, frame in enumerate(table.frames()):
            file.write(jpeg := encode_jpeg(stamped(frame.pixels, number), 92))
            first[:] = first or [jpeg]
            yield Frame(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), frame.t)

    with (folder / "film.mjpeg").open("wb") as file:
        direct = rulings(refereed_directly(game, frames(file)))
    truth = [(ruling_of(p.ruling), None if p.implied else p.t + p.hidden_s) for p in table.plays]
    (folder / "script").write_bytes(pickle.dumps(Script(game, table.t, first[0], truth, direct)))
    ending = "to the final whistle" if table.match.over else "unfinished"
    agreed = direct == [ruling for ruling, _ in truth]
    click.echo(f"{table.t:.0f} s, {len(truth)} plays, {ending}. Refereed directly, all right: {agreed}")


class RecordingCamera(PhoneCamera):
    """Keeps what the page posts."""

    def __init__(self):
        super().__init__()
        self.batches = []

    def receive(self, stream_id, batch):
        self.batches.append(batch)
        return super().receive(stream_id, batch)


@main.command()
@click.pass_obj
def browser(folder):
    """Play the film as Chromium's camera, through /camera, and keep what the page posts."""
    script, camera, film_s = load(folder / "script"), RecordingCamera(), [0.0]
    with (
        TemporaryDirectory() as data,
        phone_box(Path(data), script.game, camera) as site,
        sync_playwright() as playwright,
    ):
        chromium = playwright.chromium.launch(
            executable_path=CHROMIUM, args=flags_to_film(folder / "film.mjpeg")
        )
        page, calls = chromium.new_page(viewport=PHONE), Calls(site.box.table)
        page.goto(qr_link(site.pairing_page(lambda url: page.goto(url) and page)))
        pass_the_warning(page)
        warm_up(site.box.frame_loop, script)
        camera.batches.clear()
        site.box.frame_loop.follow(lambda seen: film_s.append(stamp_of(seen.frame.pixels) / FILM_FPS))
        began_cpu_s = cpu_s()
        press(page, "Start the camera")
        while max(film_s) < script.length_s - TAIL_S + 1:
            calls.answer()
            time.sleep(0.05)
        used_s, epoch_s = cpu_s() - began_cpu_s, page.evaluate("performance.timeOrigin") / 1000
        chromium.close()
    recording = decoded(camera.batches)
    (folder / "recording").write_bytes(pickle.dumps(recording))
    click.echo(f"Chromium to one box, {script.game}:")
    report(script, recording, [(calls, epoch_s)])
    click.echo(f"  the box's CPU: {1000 * used_s / len(film_s):.1f} ms a frame")


def decoded(batches):
    stream, recording = PhoneStream("", "h264"), Recording([], [], [])
    for batch in batches:
        for packet in batch.packets:
            if stream.order.admit(packet) in ("next", "after_loss"):
                film_s = stamp_of(stream.decode(packet)) / FILM_FPS
                if recording.film_s and film_s < recording.film_s[-1]:  # The film has begun again.
                    return recording
                recording.film_s.append(film_s)
                recording.captured_s.append(packet.captured_s)
        recording.batches.append(batch)
    return recording


def post_again(recording_path, port, certificate, links, epochs_s):
    """In a process of its own: for each link, a phone that posts the recording at its own pace."""
    batches = load(recording_path).batches

    def phone(link, epoch_s):
        with closing(PostingPhone(port, certificate, link)) as posting:
            posting.begin()
            unsent = list(batches)
            while unsent:
                time.sleep(max(epoch_s + unsent[0].sent_s - time.time(), 0))
                now_s = max(time.time() - epoch_s, unsent[0].sent_s)
                due = [batch for batch in unsent[:20] if batch.sent_s <= now_s]
                posting.post([packet for batch in due for packet in batch.packets], now_s)
                del unsent[: len(due)]

    phones = [threading.Thread(target=phone, args=each) for each in zip(links, epochs_s, strict=True)]
    for each in phones:
        each.start()
    for each in phones:
        each.join()


@main.command()
@click.option("--tables", "counts", multiple=True, type=int, default=(1, 6))
@click.pass_obj
def classroom(folder, counts):
    """Post what Chromium posted to a hub's tables, all at once, over HTTPS."""
    script, recording = load(folder / "script"), load(folder / "recording")
    for tables in counts:
        with TemporaryDirectory() as data, CameraHub(Path(data), tables) as room:
            for number, link in enumerate(room.links):
                room.kick_off(number, script.game)
                room.teacher.get(link)
                warm_up(room.watched(number).frame_loop, script)
            calls = [Calls(hosted.table) for hosted in room.hosted]
            starts_s = time.time() + 1 - recording.batches[0].sent_s
            epochs_s = [starts_s + STAGGER_S * number for number in range(tables)]
            orders = (folder / "recording", room.tls_port, room.certificate, room.links, epochs_s)
            phones = multiprocessing.get_context("fork").Process(target=post_again, args=orders)
            began_cpu_s, loads = cpu_s(), []
            phones.start()
            while phones.is_alive():
                for each in calls:
                    each.answer()
                loads.append(room.app.extensions["phone_tables"].load)
                time.sleep(0.1)
            used_s = cpu_s() - began_cpu_s
        cores = used_s / tables / (recording.captured_s[-1] - recording.captured_s[0])
        click.echo(f"{tables} hosted tables on {os.cpu_count()} cores, {script.game}:")
        report(script, recording, list(zip(calls, epochs_s, strict=True)))
        click.echo(
            f"  CPU: {1000 * used_s / tables / len(recording.film_s):.1f} ms a frame, "
            f"{cores:.2f} cores a table, so a core carries {1 / cores:.1f}\n"
            f"  the teacher was shown, halfway: {loads[len(loads) // 2]}"
        )


if __name__ == "__main__":
    main()
