"""The venue's key, with which kiosks sign and encrypt what they tell one another."""

import base64
import hashlib
import hmac
import re
import secrets
from contextlib import suppress
from typing import TypeVar

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from pydantic import BaseModel, ValidationError

M = TypeVar("M", bound=BaseModel)
KEY_BYTES, CHECK_BYTES, NONCE_BYTES = 16, 4, 12


def new_key() -> str:
    return _written(secrets.token_bytes(KEY_BYTES))


def tidied_key(typed: str) -> str:
    """It ends with a check, since a mistyped key would only make the other kiosks invisible."""
    with suppress(ValueError):
        whole = base64.b32decode(re.sub(r"[\s-]", "", typed), casefold=True, map01="I")
        if len(whole) == KEY_BYTES + CHECK_BYTES and _checked(whole[:KEY_BYTES]) == whole:
            return _written(whole[:KEY_BYTES])
    raise ValueError("that is not a whole key; copy it again from another kiosk")


def _checked(secret: bytes) -> bytes:
    return secret + hashlib.sha256(secret).digest()[:CHECK_BYTES]


def _written(secret: bytes) -> str:
    return "-".join(re.findall("....", base64.b32encode(_checked(secret)).decode()))


class Seal:
    def __init__(self, key: str) -> None:
        self._cipher = AESGCM(hmac.digest(key.encode(), b"messages", "sha256"))
        self._for_tokens = hmac.digest(key.encode(), b"tokens", "sha256")

    def close(self, topic: str, content: bytes | BaseModel) -> bytes:
        """It opens only under the same topic, and so only as what it was sent as."""
        plain = content if isinstance(content, bytes) else content.model_dump_json().encode()
        nonce = secrets.token_bytes(NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, plain, topic.encode())

    def open(self, topic: str, sealed: bytes) -> bytes | None:
        try:
            return self._cipher.decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], topic.encode())
        except (InvalidTag, ValueError):
            return None

    def read(self, topic: str, sealed: bytes, kind: type[M]) -> M | None:
        try:
            return kind.model_validate_json(self.open(topic, sealed) or b"")
        except ValidationError:
            return None

    def token(self, about: str) -> str:
        """For a program with no key, such as Home Assistant, to show that it was sent something."""
        return hmac.digest(self._for_tokens, about.encode(), "sha256")[:16].hex()
