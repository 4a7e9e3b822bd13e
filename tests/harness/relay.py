"""A Unix socket in front of a backend's, for faults of the network between them."""

import select
import socket
import threading
import time
from contextlib import suppress

from stack.service import connect


class Relay:
    """`on_request(bytes)` sees what clients send, and may return one of the fates below."""

    DROP = "the connection is cut before the server gets this"
    DROP_REPLY = "the server gets this, and the connection is cut before its reply"
    LATE_REPLY = "the server acts at once, and its reply takes 50 ms"

    def __init__(self, folder, target):
        self.socket = folder / "relay.sock"
        self.target = target
        self.on_request = lambda data: None
        self.connections = 0
        self._is_cut = False
        self._open = set()

    def __enter__(self):
        self._listener = socket.create_server(str(self.socket), family=socket.AF_UNIX, backlog=512)
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def cut(self):
        """Ends every connection, and each new one until mend()."""
        self._is_cut = True
        for client in list(self._open):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self._is_cut = False

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self.connections += 1
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client):
        self._open.add(client)
        with suppress(OSError), client, connect(self.target) as server:
            server.settimeout(None)
            poller = select.poll()
            for end in client, server:
                poller.register(end, select.POLLIN)
            while not self._is_cut and self._pass_on(poller, client, server):
                pass
        self._open.discard(client)

    def _pass_on(self, poller, client, server):
        if poller.poll()[0][0] == server.fileno():
            data = server.recv(65536)
            client.sendall(data)
            return bool(data)
        data = client.recv(65536)
        fate = self.on_request(data)
        if fate != self.DROP:
            server.sendall(data)
        if fate == self.DROP_REPLY:
            server.recv(65536)
        if fate == self.LATE_REPLY:
            time.sleep(0.05)
        return bool(data) and fate not in (self.DROP, self.DROP_REPLY)
