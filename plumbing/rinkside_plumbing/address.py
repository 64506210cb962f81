"""A server's URL, as a user types it."""

from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from rinkside_core.errors import UserError


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    path: str = ""

    def __str__(self) -> str:
        """Without the login, so that it is safe in a log."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}{self.path}"


def broker_address(url: str) -> Address:
    return _parse(url, "--broker", {"mqtt": 1883, "mqtts": 8883})


def influx_address(url: str) -> Address:
    return _parse(url, "--influx", {"http": 8086, "https": 8086})


def _parse(url: str, option: str, ports: dict[str, int]) -> Address:
    usual = next(iter(ports))
    try:
        parts = urlsplit(url if "://" in url else f"{usual}://{url}")
        if parts.scheme in ports and parts.hostname and parts.hostname.encode("idna"):
            return Address(
                parts.scheme,
                parts.hostname,
                parts.port or ports[parts.scheme],
                parts.username and unquote(parts.username),
                parts.password and unquote(parts.password),
                parts.path.rstrip("/"),
            )
    except ValueError:
        pass
    raise UserError(f"{option} needs a URL such as {usual}://localhost:{ports[usual]}.")
