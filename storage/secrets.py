"""Keeps the passwords in addresses out of everything that is shown or stored."""

import re
from urllib.parse import unquote

# Greedy up to the last @, since people leave an @ in a password unescaped.
_PASSWORDS = re.compile(r"//[^/:]*:(.+)@|password=([^&\s]+)")


def redact(text: str, address: str) -> str:
    """Return the text without the password of this address."""
    for match in _PASSWORDS.finditer(address):
        password = match[1] or match[2]
        for part in (password, unquote(password), password.partition("@")[2]):
            if part:
                text = re.sub(rf"(?<!\w){re.escape(part)}(?!\w)", "***", text)
    return text


def without_login(address: str) -> str:
    return re.sub(r"//.*@", "//", address)
