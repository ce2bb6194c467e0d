"""A real `minutebook serve`, run from dist/, and a proxy that loses answers."""

import os
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import pytest

from minutebook import Client

CLI = Path(__file__).parents[3] / "dist/cli.js"
# The frameworks send traces to their makers if a developer's own environment tells them to.
os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")
os.environ["no_proxy"] = "127.0.0.1"


class Server:
    def __init__(self, data, *flags):
        self.command = ["node", CLI, "serve", "--data", data, "--embedder", "none", "--writer", "rules", *flags]
        self.port = 0
        self.start()

    def start(self):
        env = {name: value for name, value in os.environ.items() if not name.startswith("MINUTEBOOK_")}
        self.process = subprocess.Popen([*self.command, "--port", str(self.port)], stdout=subprocess.PIPE, env=env)
        self.url = self.process.stdout.readline().decode().removeprefix("Listening on ").strip()
        self.port = int(self.url.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.communicate()


class Proxy:
    """Passes everything on, but cuts the connection in place of the next `losses` answers to a POST."""

    def __init__(self, port):
        self.losses = 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, args=[port], daemon=True).start()

    def accept(self, port):
        with suppress(OSError):
            while True:
                near, far = self.listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                posted = threading.Event()
                for ends in ((near, far, posted, False), (far, near, posted, True)):
                    threading.Thread(target=self.pipe, args=ends, daemon=True).start()

    def pipe(self, source, target, posted, is_answer):
        with suppress(OSError), source:
            while chunk := source.recv(65536):
                if chunk.startswith(b"POST "):
                    posted.set()
                if is_answer and posted.is_set() and self.losses:
                    self.losses -= 1
                    break
                target.sendall(chunk)
            target.shutdown(socket.SHUT_RDWR)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("store"), "--projections", Path(__file__).with_name("spoken.mjs"))
    yield started
    started.kill()


@pytest.fixture
def own_server(tmp_path):
    started = Server(tmp_path)
    yield started
    started.kill()


@pytest.fixture
def proxy(server):
    started = Proxy(server.port)
    yield started
    started.listener.close()


@pytest.fixture
def space(server):
    with Client(server.url) as client:
        yield client.space(f"tenant/{uuid4()}")
