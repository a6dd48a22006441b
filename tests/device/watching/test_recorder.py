import json
import zipfile
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from device.cameras.film import Film
from device.storage.boards.shelf import Shelf
from device.storage.match_setup import MatchSetup
from device.watching import observers
from device.watching.recorder import recording
from device.watching.recorder.notes import Notes, read_notes
from device.watching.recorder.recorder import Recorder
from device.watching.steps import steps_between
from referee.board import load_board
from referee.inputs import InputError
from tests.device.cameras.played import HandFed, roll_and_flick, write_film
from tests.device.gpio.bench import until
from tests.device.tables import FORWARD, GOAL, ROLL, START, UNDO, WIDE, SmallTable
from touchline.box import running_box
from touchline.cli import main
from vision.observer import Observer

FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1"


@pytest.fixture(autouse=True)
def however_slow_the_machine(monkeypatch, tmp_path):
    monkeypatch.setattr(recording, "BACKLOG_FRAMES", 0)  # No limit.
    monkeypatch.setattr(observers, "Observer", lambda board, live: Observer(board))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("device.gpio.header.DEVICES", tmp_path)


@pytest.fixture
def box(tmp_path):
    with running_box(tmp_path / "data", Shelf(), lambda _: HandFed()) as box:
        yield box


@pytest.fixture
def recorder(box):
    recorder = Recorder(box.data, box.table, box.frame_loop)
    yield recorder
    recorder.delete()


def touchline(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def assert_watch_repeats(folder, verbs, before=0):
    result = touchline("watch", folder / "film.avi", "--board", folder / "board/board.toml", "--json")
    repeated = [json.loads(line) for line in result.stdout.splitlines()][before:]
    saved = [json.loads(line) for line in (folder / "rulings.jsonl").read_text("utf-8").splitlines()]
    assert [ruling["action"]["do"] for ruling in saved] == verbs
    for again, first in zip(repeated, saved, strict=True):
        assert again["state"].pop("ball") == pytest.approx(first["state"].pop("ball"), abs=1)
        assert (again["calls"], again["state"]) == (first["calls"], first["state"])


def test_watch_repeats_what_the_command_recorded(tmp_path, monkeypatch):
    film = write_film(tmp_path / "camera.avi", roll_and_flick())
    monkeypatch.setattr("device.cameras.Film", lambda path, paced: Film(path))
    result = touchline("record", tmp_path / "out", "--board", "billon", "--camera", film, "--data", tmp_path)
    assert result.exit_code == 0 and "touchline watch" in result.stdout
    assert_watch_repeats(tmp_path / "out", ["start", "roll", "flick"])


def test_watch_repeats_a_recording_begun_mid_match_with_a_tap_and_lost_frames(box, recorder, tmp_path):
    box.table.new_match(MatchSetup(rules={"flicks": 3}))
    box.table.tap(START)
    box.table.tap({"do": "correct", "score": {"home": 0, "away": 1}})
    recorder.start()
    frames = [frame for number, frame in enumerate(roll_and_flick()) if number not in (8, 9, 12)]
    for frame in frames:
        box.frame_loop.camera.show(frame)
    until(lambda: box.table.snapshot.match.depth == 4)
    box.table.tap(UNDO)
    recorder.stop()
    until(lambda: recorder.running_s is None)
    zipfile.ZipFile(recorder.archive).extractall(tmp_path)
    assert_watch_repeats(tmp_path / "recording", ["roll", "flick", "undo"], before=2)
    assert read_notes(tmp_path / "recording/film.avi").times_s == pytest.approx(
        [f.t for f in frames], abs=1e-5
    )
    recorder.delete()
    assert not list(box.data.glob("recording*"))


@pytest.mark.parametrize("ending", ["limit", "new match"])
def test_a_recording_ends_by_itself(box, recorder, monkeypatch, ending):
    monkeypatch.setattr("device.watching.recorder.recorder.LIMIT_S", 0.2 if ending == "limit" else 60)
    recorder.start()
    for frame in roll_and_flick()[:6]:
        box.frame_loop.camera.show(frame)
    if ending == "new match":
        box.table.new_match(MatchSetup())
    until(recorder.archive.exists)


def test_a_full_disk_is_said_and_no_picture_is_left_behind(box, recorder, monkeypatch):
    monkeypatch.setattr(recording, "SPARE_BYTES", 1 << 60)
    recorder.start()
    for frame in roll_and_flick()[:6]:
        box.frame_loop.camera.show(frame)
    assert until(lambda: recorder.running_s is None and recorder.problem).cause == recording.NO_ROOM
    assert not list(box.data.rglob("film*"))


def test_the_command_never_overwrites_and_needs_a_camera(tmp_path):
    record = partial(touchline, "record", "--board", "billon", "--camera", "none", "--data", tmp_path)
    assert "exists already" in record(tmp_path).output
    assert "Nothing was recorded" in record(tmp_path / "out").output and not (tmp_path / "out").exists()


def test_notes_of_format_1_read_and_newer_ones_are_refused(tmp_path):
    notes = read_notes(FORMAT_1 / "film.avi")
    assert (notes.rules, notes.taps[0].action["team"], notes.times_s) == (
        {"flicks": 2},
        "away",
        (0, 0.033, 0.1),
    )
    (tmp_path / "film.notes.json").write_text('{"format": 3}')
    with pytest.raises(InputError, match="newer"):
        read_notes(tmp_path / "film.avi")


def test_a_film_of_format_1_is_refereed_without_the_rule_that_came_later():
    old, billon = read_notes(FORMAT_1 / "film.avi"), load_board("billon")
    assert old.rules_on(billon) == {"flicks": 2, "cross_by_colour": False}
    assert Notes(format=1).rules_on(load_board("striker")) == Notes().rules_on(billon) == {}


PLAYS = st.lists(st.sampled_from([ROLL, FORWARD, GOAL, WIDE, UNDO]), max_size=8)
OPENING = SmallTable().taps(START).snapshot.match


@given(PLAYS, PLAYS)
def test_the_steps_between_two_points_of_a_match_lead_from_one_to_the_other(some, others):
    before, after = OPENING.after(some), OPENING.after(others)
    assert before.after(steps_between(before, after)).state == after.state
