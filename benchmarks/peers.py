"""What the live figures are set against.

`python -m benchmarks.peers PORT` is a bare paho publisher; `streamlit run` on this file is a page
that polls in a 0.1 s fragment.
"""

import json
import socket
import sys
import time

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion


def connected(port):
    client = Client(CallbackAPIVersion.VERSION2)
    client.connect("127.0.0.1", port)
    client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    client.loop_start()
    return client


def publish(port):
    client = connected(port)
    while True:
        time.sleep(0.247)
        client.publish("bare/live", json.dumps({"now_ns": time.monotonic_ns(), "x": "x" * 1000}))


def poll(port):
    import streamlit as st

    @st.cache_resource
    def latest():
        state, client = {}, connected(port)

        def hear(_client, _data, message):
            if verdict := json.loads(message.payload)["verdict"]:
                state["goal"] = verdict["t_ns"]

        client.on_message = hear
        client.subscribe("rinkside/bench/live")
        return state, client

    st.fragment(lambda: st.text(latest()[0].get("goal")), run_every=0.1)()


if __name__ == "__main__":
    (poll if "streamlit" in sys.modules else publish)(int(sys.argv[1]))
