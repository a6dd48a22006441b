"""The certificate for the secure pages, without which no browser lends its camera.

Nobody vouches for it, so a browser warns once. It is kept, since a new one would make every phone warn again.
"""

import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from device.network import local_name, numeric_addresses
from device.storage.files import write_atomically
from referee.inputs import InputError

log = logging.getLogger(__name__)

FILE_NAME = "certificate.pem"
LIFETIME = timedelta(days=820)
"""Apple's devices refuse one of more than 825 days."""


def kept_certificate(data: Path) -> Path | None:
    """The PEM file with the certificate and its key. None if one is needed and the disk refuses it."""
    path, now = data / FILE_NAME, datetime.now(UTC)
    if not _is_usable(path, now):
        try:
            write_atomically(path, _new_pem(now))
        except InputError as error:
            log.warning("%s. No phone can be the camera.", error)
            return None
    return path


def _is_usable(path: Path, now: datetime) -> bool:
    """One that is not yet valid is kept: a Pi without a network does not know the date."""
    with suppress(OSError, ValueError, TypeError, UnsupportedAlgorithm, x509.InvalidVersion):
        pem = path.read_bytes()
        certificate, key = x509.load_pem_x509_certificate(pem), serialization.load_pem_private_key(pem, None)
        return certificate.public_key() == key.public_key() and now < certificate.not_valid_after_utc
    return False


def _new_pem(now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Touchline")])
    names = [x509.DNSName(host) for host in ("localhost", local_name()) if host.isascii()]
    addresses = [x509.IPAddress(ip_address(address)) for address in numeric_addresses()]
    start = now - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), start, start + LIFETIME
        )
        .add_extension(x509.SubjectAlternativeName([*names, *addresses]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(serialization.Encoding.PEM) + key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
