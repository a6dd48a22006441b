import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509

from device.network import local_name
from device.storage import certificate
from device.storage.certificate import FILE_NAME, kept_certificate
from tests.systems import ON_WINDOWS


def test_it_is_made_once_is_private_and_is_one_that_apple_accepts(tmp_path):
    pem = kept_certificate(tmp_path).read_bytes()
    assert kept_certificate(tmp_path).read_bytes() == pem
    assert ON_WINDOWS or (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0
    made = x509.load_pem_x509_certificate(pem)
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    names, uses = (
        made.extensions.get_extension_for_class(kind).value
        for kind in (x509.SubjectAlternativeName, x509.ExtendedKeyUsage)
    )
    assert local_name() in names.get_values_for_type(x509.DNSName)
    assert x509.ExtendedKeyUsageOID.SERVER_AUTH in uses


@pytest.mark.parametrize(("made_days_ago", "kept"), [(-400, True), (800, True), (830, False)])
def test_a_clock_that_lags_keeps_it_and_only_its_end_replaces_it(tmp_path, made_days_ago, kept):
    pem = certificate._new_pem(datetime.now(UTC) - timedelta(days=made_days_ago))
    (tmp_path / FILE_NAME).write_bytes(pem)
    assert (kept_certificate(tmp_path).read_bytes() == pem) == kept


@pytest.mark.parametrize("length", [0, 300, -60])
def test_a_damaged_one_is_replaced(tmp_path, length):
    path = kept_certificate(tmp_path)
    path.write_bytes(path.read_bytes()[:length])
    ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(kept_certificate(tmp_path))


def test_a_disk_that_refuses_it_does_not_stop_the_box(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert kept_certificate(tmp_path / "file") is None
    assert "No phone can be the camera" in caplog.text
