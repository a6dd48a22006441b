import re
import shutil

import pytest

from device.storage.access import FILE_NAME, Access
from referee.inputs import InputError
from tests.device.storage.test_settings import FORMAT_1
from tests.systems import ON_WINDOWS


def test_the_pin_is_made_once_and_kept_private(tmp_path):
    first, again = Access(tmp_path), Access(tmp_path)
    assert re.fullmatch(r"\d{6}", first.pin)
    assert (again.pin, again.secret) == (first.pin, first.secret)
    assert Access(tmp_path / "other").secret != first.secret
    assert ON_WINDOWS or (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0


def test_format_1(tmp_path):
    shutil.copy(FORMAT_1 / FILE_NAME, tmp_path)
    assert Access(tmp_path).pin == "042137"


def test_it_is_shown_only_on_request_and_until_it_is_used(tmp_path):
    access = Access(tmp_path)
    assert not access.revealed
    access.reveal()
    assert access.revealed
    access.used()
    assert not access.revealed


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff\xfe\0", b'{"pin": "", "secret": ""}'])
def test_a_damaged_file_gives_a_new_pin(tmp_path, damage):
    (tmp_path / FILE_NAME).write_bytes(damage)
    assert Access(tmp_path).pin == Access(tmp_path).pin != ""


def test_a_newer_file_is_refused_untouched(tmp_path):
    (tmp_path / FILE_NAME).write_text('{"format": 2}')
    with pytest.raises(InputError, match="newer"):
        Access(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == '{"format": 2}'


def test_a_disk_that_refuses_still_gives_a_pin(tmp_path):
    (tmp_path / "file").touch()
    assert len(Access(tmp_path / "file" / "data").pin) == 6
