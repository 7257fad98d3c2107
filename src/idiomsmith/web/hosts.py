"""The names that a server answers to.

Another site can point its own name at 127.0.0.1, and its page may then call this server. Its requests carry that name.
"""

import ipaddress
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from idiomsmith.errors import InputError


class Hosts:
    """This computer's own names, and those given. A name may come with a scheme or a port, which do not count."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names = {"localhost"}
        for given in names:
            if not (name := _name(given)):
                raise InputError(f"{given!r} is no host name; give one in full, such as idioms.example.org")
            self._names.add(name)

    def admits(self, header: str | None) -> bool:
        """Whether to answer a request with this `Host`. A browser never leaves it out."""
        if header is None:
            return True
        name = _name(header)
        address = _address(name)
        return name in self._names or name.endswith(".localhost") or bool(address and address.is_loopback)


def _name(text: str) -> str:
    """The bare name in lower case, or nothing if there is none."""
    if address := _address(text):
        return str(address)
    try:
        name = urlsplit(text if "://" in text else f"//{text}").hostname or ""
    except ValueError:
        return ""
    return name.removesuffix(".") if re.fullmatch(r"[\w.:-]+", name) else ""


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None
