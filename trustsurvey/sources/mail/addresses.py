"""Addresses and text, as headers spell them."""

import email.policy
import email.utils
import re
import unicodedata
from functools import lru_cache
from typing import Any

# Where strict parsing exists, it drops a whole field for one stray comma or semicolon.
_LENIENT: dict[str, Any] = (
    {"strict": False} if getattr(email.utils, "supports_strict_parsing", False) else {}
)
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
MAX_TEXT_LENGTH = 1000


@lru_cache(maxsize=10_000)
def named_addresses(field: str) -> tuple[tuple[str, str], ...]:
    """Each name, still encoded, with its address in lower case.

    >>> named_addresses('"Lee, Ann" <Ann@Example.org>; team: bo@example.org;')
    (('Lee, Ann', 'ann@example.org'), ('', 'bo@example.org'))
    """
    try:
        pairs = email.utils.getaddresses([_UNPRINTABLE.sub(" ", field)], **_LENIENT)
    except RecursionError:  # comments nested a thousand deep
        return ()
    return tuple(
        (name, unicodedata.normalize("NFC", address.lower()))
        for name, address in pairs
        if "@" in address
    )


def addresses(field: str) -> list[str]:
    return list(dict.fromkeys(address for _, address in named_addresses(field)))


@lru_cache(maxsize=10_000)
def plain_text(text: str) -> str:
    """Decoded, on one line, and with nothing that could steer a terminal.

    >>> plain_text("=?utf-8?q?Zo=C3=AB?= Lee")
    'Zoë Lee'
    """
    text = _UNPRINTABLE.sub(" ", text[:MAX_TEXT_LENGTH])
    if "=?" in text:
        try:
            text = str(email.policy.default.header_factory("subject", text))
        except UnicodeError:  # such as half of a surrogate pair, which stays encoded
            return text.strip()
    return _UNPRINTABLE.sub(" ", text).strip()
