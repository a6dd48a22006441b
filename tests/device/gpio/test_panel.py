import pytest
from gpiozero import LED

from device import gpio
from device.gpio import Panel, header, lights
from device.gpio.tunes import TUNES
from device.storage.access import Access
from device.storage.settings import Pins
from device.table.snapshot import Sight
from referee.messages import Message
from tests.device.gpio.bench import heard, mock_factory, press, until
from tests.device.tables import FORWARD, GOAL, ROLL, START, UNDO, WIDE, SmallTable
from vision.reports import Answer, Question

BUZZER, HOME, AWAY, STATUS, START_BUTTON, UNDO_BUTTON, ROLL_BUTTON = Pins().fitted().values()
GOAL_OR_WIDE = Question(
    Message("goal", "Goal?"), (Answer(Message("yes", "Yes"), (GOAL,)), Answer(Message("no", "No"), (WIDE,)))
)


@pytest.fixture
def factory(monkeypatch):
    monkeypatch.setattr(gpio, "HOLD_S", 3600)  # So that a stalled test never makes a short press long.
    return mock_factory()


@pytest.fixture
def table():
    return SmallTable()


@pytest.fixture
def panel(table, factory):
    with Panel(table, Pins(), factory=factory) as panel:
        yield panel


@pytest.fixture
def pin(panel, factory):
    return factory.pin


def lit(pin):
    return [led for led in (HOME, AWAY) if pin(led).state]


def pulses(pin):
    return sum(bool(change.state) for change in pin.states)


def test_a_goal_sounds_and_the_lights_follow_it_and_its_undo(table, pin):
    assert lit(pin) == [] and pin(STATUS).state
    table.taps(START, ROLL, FORWARD)
    assert lit(pin) == [HOME]
    table.taps(GOAL)
    assert lit(pin) == [AWAY]
    table.taps(UNDO)
    assert lit(pin) == [HOME]
    until(lambda: heard(pin(BUZZER))[-2:] == ["goal", "undo"])


def test_the_status_led_and_the_winner(table):
    def shown():
        return lights.patterns(table.snapshot)

    table.taps(START, ROLL, FORWARD).see(Sight("trouble", Message("dark", "Too dark.")))
    assert shown()["status_led"] == lights.TROUBLE
    table.pause()
    assert shown()["status_led"] == lights.PAUSED
    table.resume()
    table.camera_sees(GOAL_OR_WIDE)
    assert shown()["status_led"] == lights.ASKING
    table.taps(GOAL, {"do": "time_up"})
    assert (shown()["home_led"], shown()["away_led"]) == (lights.WON, False)


def test_the_buttons_start_pause_roll_and_undo(table, pin):
    press(pin(START_BUTTON))
    press(pin(START_BUTTON))
    assert table.snapshot.paused
    press(pin(START_BUTTON))
    press(pin(ROLL_BUTTON))
    assert table.state.awaiting == "flick"
    press(pin(UNDO_BUTTON))
    assert table.state.awaiting == "roll"


def test_a_roll_is_counted_out_and_again_for_whoever_lost_count(table, pin, monkeypatch):
    monkeypatch.setattr("random.choice", lambda faces: faces[1])
    table.taps(START)
    press(pin(ROLL_BUTTON))
    until(lambda: heard(pin(BUZZER)) == ["kick_off", 2])
    assert table.state.colour == table.snapshot.board.layout.die[1]
    version = table.snapshot.version
    press(pin(ROLL_BUTTON))
    until(lambda: heard(pin(BUZZER)) == ["kick_off", 4])
    assert table.snapshot.version == version


def test_a_muted_box_is_silent_but_flashes_the_roll(table, pin, monkeypatch):
    monkeypatch.setattr("random.choice", lambda faces: faces[1])
    table.mute(True)
    table.taps(START)
    press(pin(ROLL_BUTTON))
    until(lambda: pulses(pin(AWAY)) == 2 and lit(pin) == [HOME])
    assert pin(BUZZER).notes == []


@pytest.mark.parametrize(("button", "goals"), [(START_BUTTON, 1), (UNDO_BUTTON, 0)])
def test_the_buttons_answer_a_question(table, pin, button, goals):
    table.taps(START, ROLL, FORWARD).camera_sees(GOAL_OR_WIDE)
    press(pin(button))
    assert (table.state.score.home, table.state.attacker) == (goals, "away")
    assert table.snapshot.question is None and not table.snapshot.paused


def test_a_question_that_was_played_on_leaves_the_buttons_their_own_jobs(table, pin):
    table.taps(START, ROLL, FORWARD).camera_sees(GOAL_OR_WIDE)
    press(pin(ROLL_BUTTON))
    press(pin(START_BUTTON))
    assert table.snapshot.question and table.snapshot.paused


def test_a_button_on_trial_leaves_the_match_alone(table, panel, pin):
    panel.try_buttons(60)
    press(pin(START_BUTTON))
    assert panel.presses == {"start_button": 1} and table.state.awaiting == "start"


def test_long_presses_ask_for_the_power_off_and_the_pin_and_are_not_short_ones(table, tmp_path, monkeypatch):
    request, access, factory = tmp_path / "power-off", Access(tmp_path), mock_factory()
    monkeypatch.setenv("TOUCHLINE_POWER_OFF_FILE", str(request))
    monkeypatch.setattr(gpio, "HOLD_S", 0.05)
    table.taps(START, ROLL, FORWARD)
    with Panel(table, Pins(), access, factory):
        for button, done in ((START_BUTTON, request.exists), (UNDO_BUTTON, lambda: access.revealed)):
            factory.pin(button).drive_low()
            until(done)
            factory.pin(button).drive_high()
    assert table.snapshot.paused and table.snapshot.match.depth == 3


@pytest.mark.parametrize(("sounds_on", "silent"), [("high", False), ("low", True)])
def test_an_active_buzzer_plays_the_rhythm(table, factory, sounds_on, silent):
    with Panel(table, Pins(buzzer_kind="active", buzzer_sounds_on=sounds_on), factory=factory) as panel:
        buzzer = factory.pin(BUZZER)
        assert buzzer.state == silent
        buzzer.clear_states()
        panel.chime()
        until(lambda: len(buzzer.states) == 1 + 2 * len(TUNES["ready"]))
        assert buzzer.state == silent and buzzer.frequency is None


def test_closing_in_the_middle_of_a_note_leaves_the_buzzer_silent(table, factory):
    with Panel(table, Pins(), factory=factory):
        table.taps(START, {"do": "time_up"})
        until(lambda: factory.pin(BUZZER).notes)
    assert not factory.pin(BUZZER).state


def test_a_busy_pin_is_named_once_and_the_rest_work(table, factory, caplog):
    with LED(BUZZER, pin_factory=factory), Panel(table, Pins(away_led=None), factory=factory) as panel:
        press(factory.pin(START_BUTTON))
        assert list(panel.problems) == ["buzzer"] and factory.pin(HOME).state
    assert len(caplog.messages) == 1 and "GPIO 12 cannot be used" in caplog.text


def test_off_a_pi_it_says_so_once_and_goes_on(table, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(header, "DEVICES", tmp_path)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    with Panel(table, Pins()) as panel:
        panel.chime()
        table.taps(START, ROLL, GOAL)
    assert caplog.messages == [str(header.NOT_A_PI)]


@pytest.mark.parametrize(("sounds_on", "silent"), [("high", 0), ("low", 1)])
def test_no_pwm_runs_while_the_buzzer_is_idle(table, factory, sounds_on, silent):
    with Panel(table, Pins(buzzer_sounds_on=sounds_on), factory=factory) as panel:
        buzzer = factory.pin(BUZZER)
        assert (buzzer.frequency, buzzer.state) == (None, silent)
        panel.chime()
        until(lambda: heard(buzzer) == ["ready"] and (buzzer.frequency, buzzer.state) == (None, silent))


def test_a_pin_that_fails_costs_one_tune_and_is_logged(panel, pin, monkeypatch, caplog):
    with monkeypatch.context() as patched:
        patched.setattr(pin(BUZZER), "_set_frequency", lambda _: 1 / 0)
        panel.chime()
        until(lambda: "ZeroDivisionError" in caplog.text)
    panel.chime()
    until(lambda: heard(pin(BUZZER)) == ["ready"])
