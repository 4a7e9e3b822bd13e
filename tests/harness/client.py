"""A keep-alive HTTP client that sends paths as they are and follows no redirect."""

import json as json_module
import select
import threading
from dataclasses import dataclass
from email.message import Message
from functools import partialmethod
from urllib.parse import urlencode


@dataclass(repr=False)
class Reply:
    status: int
    headers: Message  # names ignore letter case; a missing one is None
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def location(self):
        return self.headers["Location"]

    def json(self):
        return json_module.loads(self.body)

    def __repr__(self):
        return f"<{self.status} {self.location or self.body[:400]!r}>"


class Client:
    """Threads may share one: each gets its own connection."""

    def __init__(self, site, headers=None):
        self.site = site
        self.headers = headers or {}
        self._local = threading.local()

    def request(self, method, path, *, json=None, form=None, body=None, query=None, headers=None):
        """`path` is under the base URL, or starts with the site's origin.

        A header set to None is left out. An iterator as `body` is sent in chunks.
        """
        sent = {"User-Agent": self.site.BROWSER}
        if json is not None:
            body, sent["Content-Type"] = json_module.dumps(json), "application/json"
        if form is not None:
            body = urlencode(form, doseq=True)
            sent["Content-Type"] = "application/x-www-form-urlencoded"
        sent = {name: value for name, value in (sent | self.headers | (headers or {})).items()
                if value is not None}
        is_absolute = path.startswith(self.site.origin)
        target = path.removeprefix(self.site.origin) if is_absolute else self.site.path + path
        if query:
            target += "?" + urlencode(query, doseq=True)
        return self._exchange(method, target, body.encode() if type(body) is str else body, sent)

    get = partialmethod(request, "GET")
    head = partialmethod(request, "HEAD")
    post = partialmethod(request, "POST")
    patch = partialmethod(request, "PATCH")
    delete = partialmethod(request, "DELETE")

    def _exchange(self, method, target, body, headers):
        connection = self._connection()
        try:
            try:
                connection.request(method, target, body, headers)
            except (BrokenPipeError, ConnectionResetError):
                pass  # A server may refuse a body before all of it is sent.
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        except BaseException:
            connection.close()
            raise

    def _connection(self):
        if not hasattr(self._local, "connection"):
            self._local.connection = self.site.connection()
        connection = self._local.connection
        if connection.sock:
            # Between requests, a readable socket is one that the server has closed.
            poller = select.poll()
            poller.register(connection.sock, select.POLLIN)
            if poller.poll(0):
                connection.close()
        return connection
