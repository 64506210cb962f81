import getpass
import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.parse import urlencode
from urllib.request import urlopen

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from playwright.sync_api import sync_playwright

from tests.support.processes import Process, eventually, free_port, listening


class Missing(Exception):
    pass


def program(name, package):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    if not found:
        raise Missing(f"needs the Debian package {package}")
    return found


class Server(Process):
    """Keeps its port and folder, so that entering it again is a restart."""

    scheme = "mqtt"

    def __init__(self, folder, settings=""):
        super().__init__(folder)
        self.port, self.settings = free_port(), settings
        self.url = f"{self.scheme}://127.0.0.1:{self.port}"

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self.command = self.prepare(self.folder / "server.conf")
        super().__enter__()
        eventually(lambda: listening(self.port))
        return self


class Mosquitto(Server):
    def prepare(self, config):
        config.write_text(
            f"user {getpass.getuser()}\nset_tcp_nodelay true\nlistener {self.port} 127.0.0.1\n"
            + (self.settings or "allow_anonymous true\n")
        )
        return program("mosquitto", "mosquitto"), "-c", config


class LockedMosquitto(Mosquitto):
    def __init__(self, folder, login):
        super().__init__(folder, f"password_file {folder}/passwords\n")
        self._login = login.split(":")

    def prepare(self, config):
        tool = program("mosquitto_passwd", "mosquitto")
        subprocess.run([tool, "-b", "-c", self.folder / "passwords", *self._login], check=True)
        return super().prepare(config)


class Embedded(Server):
    def prepare(self, _):
        code = (
            "from rinkside_ingest.broker import Address, run_broker;"
            f"run_broker(Address('mqtt', '127.0.0.1', {self.port}), bool, bool)"
        )
        return sys.executable, "-c", code


class InfluxDB(Server):
    scheme = "http"

    def prepare(self, config):
        config.write_text(
            # Debian's build has the first key, and InfluxData's the second.
            "reporting-enabled = false\nreporting-disabled = true\n"
            f'bind-address = "127.0.0.1:{free_port()}"\n'
            f'[meta]\ndir = "{self.folder}/meta"\n'
            f'[data]\ndir = "{self.folder}/data"\nwal-dir = "{self.folder}/wal"\n'
            "[monitor]\nstore-enabled = false\n"
            f'[http]\nbind-address = "127.0.0.1:{self.port}"\n{self.settings}\n'
        )
        return program("influxd", "influxdb"), "-config", config

    def query(self, statement, database="rinkside", **login):
        form = urlencode({"q": statement, "db": database, "epoch": "ns", **login})
        with urlopen(f"{self.url}/query?{form}", b"") as answer:
            series = json.load(answer)["results"][0].get("series", [])
        return [dict(zip(s["columns"], row, strict=True)) for s in series for row in s["values"]]


@contextmanager
def chromium():
    path = program("chromium", "chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


class Listener:
    """A user's own MQTT script."""

    def __init__(self, port, pattern="rinkside/#"):
        self.port, self._pattern, self._messages = port, pattern, []
        self.client = Client(CallbackAPIVersion.VERSION2)

    def __enter__(self):
        subscribed = threading.Event()
        self.client.on_connect = lambda *_: self.client.subscribe(self._pattern)
        self.client.on_subscribe = lambda *_: subscribed.set()
        self.client.on_message = self.on_message
        self.client.connect("127.0.0.1", self.port)
        self.client.loop_start()
        assert subscribed.wait(10)
        return self

    def __exit__(self, *_):
        self.client.disconnect()
        self.client.loop_stop()

    def on_message(self, _client, _data, message):
        self._messages.append(message)

    def heard(self, name):
        return [json.loads(m.payload) for m in list(self._messages) if m.topic.endswith(name)]

    def publish(self, topic, payload, **options):
        payload = payload if isinstance(payload, bytes) else json.dumps(payload)
        self.client.publish(topic, payload, qos=1, **options).wait_for_publish(10)
