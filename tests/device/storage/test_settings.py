import errno
import os
from pathlib import Path

import pytest

from device.storage.settings import FILE_NAME, BoxSettings, load_settings, save_settings
from referee.inputs import InputError

FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1"


def loaded(folder, text):
    (folder / FILE_NAME).write_bytes(text.encode())
    return load_settings(folder)


def test_no_file_and_an_empty_file_give_the_defaults(tmp_path):
    assert load_settings(tmp_path) == loaded(tmp_path, "") == BoxSettings()


def test_format_1_reads_and_survives_saving(tmp_path):
    settings = load_settings(FORMAT_1)
    assert (settings.port, settings.camera, settings.mains_hz) == (8090, "2", 60)
    assert (settings.pins.buzzer, settings.pins.status_led) == (13, None)
    assert (settings.hub.table, settings.hub.join_code) == ("Fenêtre 窓", "01234567")
    save_settings(tmp_path, settings)
    assert load_settings(tmp_path) == settings


def test_a_file_reads_the_same_however_it_was_typed(tmp_path):
    clean = loaded(tmp_path, 'camera = "0"\nmains_hz = 60\n[pins]\nbuzzer = "none"\nbuzzer_kind = "active"')
    typed = (
        '\ufeffCamera = 0\r\n\r\nMAINS_HZ = "60"\r\n[Pins]\r\nBuzzer = false\r\nbuzzer_kind = " Active"\r\n'
    )
    assert loaded(tmp_path, typed) == clean


def test_a_hub_typed_in_wide_digits_or_pasted_from_its_page(tmp_path):
    hub = loaded(
        tmp_path, '[hub]\naddress = "http://１０.０.０.５:8081/"\ntable = 3\njoin_code = "０１２"'
    ).hub
    assert (hub.address, hub.table, hub.join_code) == ("10.0.0.5:1883", "3", "012")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("prot = 80", "prot: is not a known key"),
        ("port = 70000", "port: must be at most 65535"),
        ("port = true", "port: must be a whole number"),
        ("mains_hz = 55", "mains_hz: must be one of: 50, 60"),
        ('camera = "front"', "camera: must be auto, pi, phone, none"),
        ('host_names = ["a b"]', "host_names.1: must be a host name"),
        ("[pins]\nbuzzer = 1", "pins.buzzer: must be at least 2"),
        ("[pins]\nbuzzer = 17", "pins: buzzer and home_led are both on pin 17"),
        ('[hub]\naddress = "hub.local"', "hub.table: is missing"),
        ('[hub]\naddress = "a b"\ntable = 3', "hub.address: The hub's address must look like"),
        ("format = 2\nnovelty = 1", "was made by a newer Touchline"),
        ("port =", "is not valid TOML"),
        *(
            pytest.param(text, said, id=name)
            for name, text, said in [
                ("dotted key", "a." * 40_000 + "a = 1", "is nested too deeply"),
                ("quoted key", '\'#\' . "\\"".' * 20_000 + "a = 1", "is nested too deeply"),
                ("table name", "[" + "a." * 40_000 + "a]", "is nested too deeply"),
                ("inline key", "x = {" + "a." * 40_000 + "a = 1}", "is nested too deeply"),
                ("after a string", 'x = """a\n""""\n' + "a." * 40_000 + "a = 1", "is nested too deeply"),
                ("lists", "x = " + "[" * 5000, "is nested too deeply"),
                ("many tables", "".join(f"k{n}.a.a.a.a.a.a=1\n" for n in range(40_000)), "has too many"),
                ("open strings", 'x = "' + '\\"' * 400_000, "is not valid TOML"),
                ("huge format", "format = 0x" + "f" * 100_000, "was made by a newer"),
            ]
        ),
    ],
)
def test_an_error_names_the_file_and_the_key(tmp_path, text, said):
    with pytest.raises(InputError) as error:
        loaded(tmp_path, text)
    assert str(error.value).startswith(f"{tmp_path / FILE_NAME}: {said}")


def test_dots_in_text_and_comments_are_no_keys(tmp_path):
    name = "a." * 20 + "org"
    assert loaded(tmp_path, f"# {name}\nhost_names = ['{name}', \"{name}\"]").host_names == (name, name)


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_settings(tmp_path, BoxSettings(port=81))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_settings(tmp_path, BoxSettings(port=82))
    assert load_settings(tmp_path).port == 81
    assert [file.name for file in tmp_path.iterdir()] == [FILE_NAME]
