"""The connection to a Brownout server."""

import json
import os
import select
import subprocess
import threading
import weakref
from collections.abc import Sequence
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlparse

from .command import BrownoutError, brownout_command, environment_for

__all__ = ["BrownoutError", "Request", "Server", "server_for"]

TIMEOUT_SECONDS = 300


class Request(NamedTuple):
    path: str
    body: Any = None
    method: str = "POST"


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    process.communicate()


def _body_of(status: int, body: Any) -> Any:
    if status >= 400:
        raise BrownoutError(f"{body.get('detail', body)} (status {status})")
    return body


class Server:
    """Without a `url` it starts a server of its own, which keeps its history in `home` and ends with this object."""

    def __init__(self, url: str | None = None, token: str | None = None, home: Path | None = None) -> None:
        token = token or os.environ.get("BROWNOUT_TOKEN")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._stop: weakref.finalize[Any, Any] | None = None
        self.url = url or self._start(home)
        address = urlparse(self.url)
        connect = HTTPSConnection if address.scheme == "https" else HTTPConnection
        self._connection = connect(address.netloc, timeout=TIMEOUT_SECONDS)
        self._prefix = address.path.rstrip("/")
        self._lock = threading.Lock()

    def send(self, request: Request) -> Any:
        body = None if request.body is None else json.dumps(request.body).encode()
        with self._lock:
            try:
                self._drop_if_closed()
                self._connection.request(request.method, self._prefix + request.path, body, self._headers)
                response = self._connection.getresponse()
                return _body_of(response.status, json.load(response))
            except (OSError, HTTPException) as error:
                self._connection.close()
                raise BrownoutError(f"Cannot reach Brownout at {self.url}: {error}") from error

    def send_all(self, requests: Sequence[Request]) -> list[Any]:
        """In one round trip."""
        replies = self.send(Request("/batch", [request._asdict() for request in requests]))
        return [_body_of(reply["status"], reply["body"]) for reply in replies]

    def close(self) -> None:
        self._connection.close()
        if self._stop:
            self._stop()

    def _drop_if_closed(self) -> None:
        """The server hangs up on an idle connection, as during a long training update."""
        if self._connection.sock and select.select([self._connection.sock], [], [], 0)[0]:
            self._connection.close()

    def _start(self, home: Path | None) -> str:
        line = [*brownout_command(), "serve", "--port", "0", "--json", "--until-input-ends"]
        process = subprocess.Popen(line, env=environment_for(home), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._stop = weakref.finalize(self, _stop, process)
        printed = b""
        for part in process.stdout or ():
            printed += part
            if part.rstrip().endswith(b"}"):
                return str(json.loads(printed)["url"])
        raise BrownoutError(f"`brownout serve` ended with status {process.wait()}. It printed why above.")


_servers: weakref.WeakValueDictionary[tuple[int, str | None], Server] = weakref.WeakValueDictionary()


def server_for(server: Server | str | None) -> Server:
    """A process's environments share one connection to each address. The default is `BROWNOUT_URL`, or a new server."""
    if isinstance(server, Server):
        return server
    url = server or os.environ.get("BROWNOUT_URL")
    return _servers.get((os.getpid(), url)) or _servers.setdefault((os.getpid(), url), Server(url))
