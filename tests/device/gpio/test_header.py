"""gpiozero's own lgpio backend, on a stand-in for the lgpio module."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import pytest
from gpiozero import LED
from gpiozero.pins.local import LocalPiFactory

from device.gpio import Panel, header
from device.storage.journal import Journal
from device.storage.settings import Pins
from device.table.table import Table

PI_5 = 0xD04170


@pytest.fixture
def chips(tmp_path, monkeypatch):
    monkeypatch.setattr(header, "DEVICES", tmp_path)
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _: PI_5)
    labels = {0: "gpio-brcmstb@107d508500", 4: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    lgpio = MagicMock(error=type("error", (Exception,), {}))
    lgpio.gpiochip_open.side_effect = lambda number: 100 + number
    lgpio.gpio_get_chip_info.side_effect = lambda handle: [0, 54, "gpiochip", labels[handle - 100]]
    with patch.dict(sys.modules, lgpio=lgpio):
        yield lgpio


def test_the_pi_5s_header_is_found_by_its_label_whatever_its_number(chips):
    factory = header.header_factory()
    with LED(17, pin_factory=factory):
        assert chips.gpio_claim_output.call_args.args[:2] == (115, 17)
    factory.close()
    assert [call.args for call in chips.gpiochip_close.call_args_list] == [(100,), (115,), (115,)]


def test_a_panel_that_closes_leaves_lgpio_no_callback_to_its_buttons(chips, monkeypatch):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    listening = set()

    def callback(_handle, pin, *_):
        listening.add(pin)
        return SimpleNamespace(cancel=lambda: listening.remove(pin))

    chips.callback.side_effect, chips.gpio_get_mode.return_value = callback, 0
    with Journal() as journal, Panel(Table(journal), Pins(buzzer=None)):
        assert listening == {5, 6, 26}
    assert not listening


def test_a_user_outside_the_gpio_group_is_told(chips):
    chips.gpiochip_open.side_effect = chips.error("can not open gpiochip")
    with pytest.raises(header.NoHeader) as failure:
        header.header_factory()
    assert failure.value.why == header.FORBIDDEN


def test_lgpio_is_imported_where_it_can_make_its_fifo(chips, tmp_path, monkeypatch):
    (tmp_path / "lgpio.py").write_text("import os; raise OSError(os.getcwd())")
    del sys.modules["lgpio"]
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda *_: False)
    monkeypatch.setattr(header, "is_a_pi", lambda: True)
    before = Path.cwd()
    with pytest.raises(header.NoHeader, match="touchline-lgpio-"):
        header.header_factory()
    assert Path.cwd() == before


@pytest.mark.parametrize(("on_a_pi", "code"), [(True, "library_unseen"), (False, "no_gpio")])
def test_only_a_pi_misses_lgpio(chips, monkeypatch, on_a_pi, code):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    monkeypatch.setattr(header, "is_a_pi", lambda: on_a_pi)
    with pytest.raises(header.NoHeader) as failure:
        header.header_factory()
    assert failure.value.why.code == code
