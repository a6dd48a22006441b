"""Each table speaks and listens for itself alone, although all share the broker's join code.

A box signs whatever it publishes, and the hub ties a table's name to the key that it first hears.
The hub seals the pupils' names so that only that key opens them.
"""

import json
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode

from cryptography.exceptions import InvalidSignature
from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from referee.inputs import InputError
from referee.messages import Message

SECRET_BYTES = 64
HALF = 32
"""A secret and a public key each have two halves: Ed25519 to sign, then X25519 to seal."""
SIGNED = re.compile(rb'(.*,"key":"([\w-]{86}==)"),"signature":"([\w-]{86}==)"\}', re.S)

NOT_GENUINE = Message("not_genuine", "was not made with this table's key")


class TableKey:
    def __init__(self, secret: bytes) -> None:
        self._signing = Ed25519PrivateKey.from_private_bytes(secret[:HALF])
        self._opening = X25519PrivateKey.from_private_bytes(secret[HALF:])
        halves = (self._signing.public_key(), self._opening.public_key())
        self.public = _text(b"".join(half.public_bytes_raw() for half in halves))

    def sign(self, topic: str, body: str) -> str:
        """Adds `key` and `signature` to the end of a JSON object."""
        start = f'{body.removesuffix("}")},"key":{json.dumps(self.public)}'
        return f'{start},"signature":"{_text(self._signing.sign(f"{topic} {start}".encode()))}"}}'

    def unseal(self, sealed: str) -> bytes:
        """Raises InputError for anything that `seal` did not make for this key."""
        sender, _, token = sealed.partition(".")
        try:
            return _cipher(self._opening, urlsafe_b64decode(sender)).decrypt(token)
        except (ValueError, InvalidToken):
            raise InputError(NOT_GENUINE) from None


def signer_of(topic: str, payload: bytes) -> str | None:
    """The public key that signed a message, or None if none did. Raises InputError for a false signature."""
    if not (found := SIGNED.fullmatch(payload)):
        return None
    start, key, signature = found.groups()
    try:
        verifying = Ed25519PublicKey.from_public_bytes(urlsafe_b64decode(key)[:HALF])
        verifying.verify(urlsafe_b64decode(signature), f"{topic} ".encode() + start)
    except (ValueError, InvalidSignature):
        raise InputError(NOT_GENUINE) from None
    return key.decode()


def seal(public_key: str, secret: bytes) -> str:
    """Raises ValueError for a key that no TableKey has."""
    once = X25519PrivateKey.generate()
    token = _cipher(once, urlsafe_b64decode(public_key)[HALF:]).encrypt_at_time(secret, 0)
    return f"{_text(once.public_key().public_bytes_raw())}.{token.decode()}"


def _cipher(own: X25519PrivateKey, other: bytes) -> Fernet:
    shared = own.exchange(X25519PublicKey.from_public_bytes(other))
    return Fernet(urlsafe_b64encode(HKDF(SHA256(), 32, None, b"touchline").derive(shared)))


def _text(raw: bytes) -> str:
    return urlsafe_b64encode(raw).decode()
