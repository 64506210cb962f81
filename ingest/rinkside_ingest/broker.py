"""The broker for one machine with nothing installed. It has no logins, so it stays on loopback."""

import asyncio
import logging
from collections.abc import Callable

from amqtt.broker import Broker

from rinkside_plumbing.address import Address


def run_broker(address: Address, ready: Callable[[], None], stopping: Callable[[], bool]) -> None:
    # It warns of every client that leaves without a goodbye. Ours say what matters themselves.
    for name in ("amqtt", "transitions", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)

    async def serve() -> None:
        broker = Broker(
            {
                "listeners": {"default": {"type": "tcp", "bind": f"{address.host}:{address.port}"}},
                "plugins": {
                    "amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}
                },
            }
        )
        await broker.start()
        ready()
        while not stopping():
            await asyncio.sleep(0.25)
        await broker.shutdown()

    asyncio.run(serve())
