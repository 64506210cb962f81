"""A connection to the broker that keeps trying, and that no message can bring down."""

import logging
import secrets
import socket
import threading
from collections.abc import Callable
from types import TracebackType
from typing import Any, Self

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from rinkside_core.errors import UserError, quoted
from rinkside_core.messages import Entry, M, Message, Topic, decode, encode, topic
from rinkside_plumbing.address import Address

log = logging.getLogger(__name__)

KEEPALIVE_S = 5
# paho's queue has no limit by default. What overflows is resent from the journal.
MAX_QUEUED = 10_000


class Link:
    """Subscribe first, then enter. Handlers run on the connection's own thread."""

    def __init__(self, address: Address, role: str) -> None:
        self._address = address
        self._filters: list[str] = []
        self._complaint: str | None = None
        self.connected = threading.Event()
        # Clients that share an id evict each other.
        client = self._client = Client(
            CallbackAPIVersion.VERSION2, f"{role}-{secrets.token_hex(5)}"
        )
        if address.user:
            client.username_pw_set(address.user, address.password)
        if address.scheme == "mqtts":
            client.tls_set()
        client.max_queued_messages_set(MAX_QUEUED)
        client.reconnect_delay_set(1, 2)
        client.on_socket_open = _no_delay
        client.on_connect = self._on_connect
        client.on_connect_fail = lambda *_: self._complain("cannot be reached")
        client.on_disconnect = self._on_disconnect

    def __enter__(self) -> Self:
        self._client.connect_async(self._address.host, self._address.port, KEEPALIVE_S)
        self._client.loop_start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self._complaint = "closing"
        self._client.disconnect()
        # loop_stop waits out a connection attempt, which can take seconds on a bad network.
        stopping = threading.Thread(target=self._client.loop_stop, daemon=True)
        stopping.start()
        stopping.join(0.5)

    def send(self, name: Topic, message: Message) -> None:
        self.publish(message.table, name, encode(message))

    def publish(self, table: str, name: Topic, payload: bytes, qos: int = 0) -> None:
        self._client.publish(topic(table, name), payload, qos)

    def on(self, table: str, name: Topic, kind: type[M], handle: Callable[[M], None]) -> None:
        """Messages about the present. One that the broker kept from the past is passed over."""

        def receive(message: MQTTMessage) -> None:
            if not message.retain:
                decoded = decode(bytes(message.payload), kind)
                _check_table(message, decoded.table)
                handle(decoded)

        self._subscribe(topic(table, name), receive)

    def on_entry(self, name: Topic, handle: Callable[[Entry], None]) -> None:
        def receive(message: MQTTMessage) -> None:
            entry = Entry.decode(bytes(message.payload))
            _check_table(message, entry.stamp.table)
            handle(entry)

        self._subscribe(topic("+", name), receive)

    def _subscribe(self, pattern: str, receive: Callable[[MQTTMessage], None]) -> None:
        def guarded(_client: Client, _data: Any, message: MQTTMessage) -> None:
            # An exception here would end paho's thread and leave the process deaf.
            try:
                receive(message)
            except UserError as error:
                log.warning("Ignored a message on %r: %r.", message.topic[:100], str(error))
            except Exception:
                log.exception("Could not handle a message on %r.", message.topic[:100])

        self._filters.append(pattern)
        self._client.message_callback_add(pattern, guarded)

    def _on_connect(
        self, client: Client, _data: Any, _flags: Any, code: ReasonCode, _: Any
    ) -> None:
        if code.is_failure:
            self._complain(f"refused us ({code}). Give the login as mqtt://USER:PASSWORD@HOST")
            return
        if self._filters:
            client.subscribe([(pattern, 0) for pattern in self._filters])
        if self._complaint:
            log.info("Connected to the broker at %s.", self._address)
        self._complaint = None
        self.connected.set()

    def _on_disconnect(self, *_: Any) -> None:
        self.connected.clear()
        if not self._complaint:
            self._complain("went away")

    def _complain(self, what: str) -> None:
        if self._complaint not in (what, "closing"):
            log.warning("The broker at %s %s. Still trying.", self._address, what)
            self._complaint = what


def _check_table(message: MQTTMessage, table: str) -> None:
    if message.topic.split("/")[1] != table:
        raise UserError(f"it is about another table, {quoted(table)}")


def _no_delay(_client: Client, _data: Any, sock: Any) -> None:
    # Without this, a small message can wait 40 ms behind an unacknowledged one.
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
