"""The responders that Linklet is measured against. Each function returns the port to load."""

from harness.site import BINARY
from stack.service import connect
from stack.site import free_port
from stack.web import Lighttpd, Nginx, WebOptions
from stack.workers import DEFAULT_COUNT, Workers

PROGRAMS = BINARY.parent / "tests/bench"
# What floor.c answers to everything.
FIXED_LOCATION = "https://example.com/articles/1?utm_source=bench"


class PlainNginx(Nginx):
    """The launcher's nginx, with one location in place of Linklet's site."""

    def __init__(self, directory, location, upstream=""):
        super().__init__(directory, free_port(), directory / "fcgi.sock", WebOptions())
        self.http = f"""upstream responder {{ server unix:{self.socket}; {upstream} }}
            server {{ listen 127.0.0.1:{self.port} backlog=4096; location / {{ {location} }} }}"""

    def configure(self, site):
        return self.around(self.http)


def serve(lab, command, count, location, upstream=""):
    nginx = PlainNginx(lab.folder(), f"fastcgi_pass responder; {location}", upstream)
    lab.enter_context(Workers(nginx.socket.parent, nginx.socket, command, count))
    return lab.enter_context(nginx).port


def nginx_alone(lab):
    return lab.enter_context(PlainNginx(lab.folder(), f"return 302 {FIXED_LOCATION};")).port


def floor(lab):
    return serve(lab, [PROGRAMS / "floor"], DEFAULT_COUNT, """fastcgi_keep_conn on;
        fastcgi_param REQUEST_METHOD $request_method;
        fastcgi_param REQUEST_URI $request_uri;
        fastcgi_param REMOTE_ADDR $remote_addr;""", "keepalive 64; keepalive_requests 100000;")


def floor_behind_lighttpd(lab):
    folder = lab.folder()
    lighttpd = Lighttpd(folder, free_port(), folder / "fcgi.sock", WebOptions())
    lab.enter_context(Workers(folder, folder / "fcgi.sock", [PROGRAMS / "floor"], DEFAULT_COUNT))
    return lab.enter_context(lighttpd).port


def textbook(lab, links):
    memcached = lab.memcached()
    with connect(memcached.socket) as connection:
        for code, url in links:
            connection.sendall(f"set url:/{code} 0 0 {len(url)} noreply\r\n{url}\r\n"
                               f"set clicks:/{code} 0 0 1 noreply\r\n0\r\n".encode())
        connection.sendall(b"mn\r\n")
        assert connection.recv(100) == b"MN\r\n"
    return serve(lab, [PROGRAMS / "textbook", memcached.socket], 4,
                 "include /etc/nginx/fastcgi_params;")
