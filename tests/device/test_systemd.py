import secrets
import socket
import sys
import tempfile

import pytest

from device.systemd import Notifier, goes_to_journal, request_power_off

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")


@pytest.mark.parametrize("abstract", [False, True])
def test_notices_arrive_and_the_watchdog_is_not_flooded(monkeypatch, abstract):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener,
    ):
        name = f"@touchline-test-{secrets.token_hex(8)}" if abstract else f"{folder}/notify"
        listener.bind(name.replace("@", "\0"))
        listener.settimeout(10)
        monkeypatch.setenv("NOTIFY_SOCKET", name)
        monkeypatch.setenv("WATCHDOG_USEC", "3000000000")
        notifier = Notifier()
        for notice in (notifier.ready, notifier.alive, notifier.alive, notifier.stopping):
            notice()
        assert [listener.recv(100) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"STOPPING=1"]


def test_a_socket_that_has_gone_is_only_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "gone"))
    Notifier().ready()
    assert "READY=1" in caplog.text


def test_outside_the_service_nothing_is_switched_off(monkeypatch):
    monkeypatch.delenv("TOUCHLINE_POWER_OFF_FILE", raising=False)
    assert not request_power_off()


def test_only_the_stream_that_systemd_names_is_the_journal(tmp_path, monkeypatch):
    with (tmp_path / "journal").open("w") as journal, (tmp_path / "terminal").open("w") as terminal:
        status = (tmp_path / "journal").stat()
        monkeypatch.setenv("JOURNAL_STREAM", f"{status.st_dev}:{status.st_ino}")
        assert goes_to_journal(journal) and not goes_to_journal(terminal)
        monkeypatch.delenv("JOURNAL_STREAM")
        assert not goes_to_journal(journal)
