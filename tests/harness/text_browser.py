"""A browser without scripts or styles: it keeps cookies, follows links and submits forms."""

import secrets
from html.parser import HTMLParser
from http.cookies import SimpleCookie
from urllib.parse import urldefrag, urlencode, urljoin, urlsplit

from harness.client import Client

VOID_TAGS = {"input", "img", "meta", "link", "line", "rect", "path"}


class Element:
    def __init__(self, tag, attributes, parent):
        self.tag = tag
        self.attributes = attributes
        self.parent = parent
        self.children = []

    def __getitem__(self, name):
        return self.attributes.get(name)

    def has(self, name):
        return name in self.attributes

    def all(self, *tags, css=None, **attributes):
        """The descendants with one of these tags, this class and these attributes."""
        found = []
        for child in self.children:
            if isinstance(child, Element):
                if (child.tag in tags or not tags) \
                        and (not css or css in (child["class"] or "").split()) \
                        and all(child[name] == value for name, value in attributes.items()):
                    found.append(child)
                found += child.all(*tags, css=css, **attributes)
        return found

    def one(self, *tags, **conditions):
        (element,) = self.all(*tags, **conditions)
        return element

    def closest(self, tag):
        return self if self.tag == tag else self.parent.closest(tag)

    @property
    def raw_text(self):
        return "".join(child if isinstance(child, str) else child.raw_text
                       for child in self.children)

    @property
    def text(self):
        return " ".join(self.raw_text.split())

    @property
    def value(self):
        """What a browser would send for this control; None for nothing."""
        if self.tag == "select":
            options = self.all("option")
            return next((option for option in options if option.has("selected")),
                        options[0])["value"]
        if self.tag == "textarea":
            return self.raw_text.removeprefix("\n")
        if self["type"] == "checkbox":
            return (self["value"] or "on") if self.has("checked") else None
        return None if self["type"] == "file" else self["value"] or ""


class TreeBuilder(HTMLParser):
    """Stricter than a browser: every element must be closed, in order."""

    def __init__(self, root):
        super().__init__()
        self.current = root

    def handle_starttag(self, tag, attributes):
        assert len(dict(attributes)) == len(attributes), f"<{tag}> repeats an attribute"
        element = Element(tag, dict(attributes), self.current)
        self.current.children.append(element)
        if tag not in VOID_TAGS:
            self.current = element

    def handle_endtag(self, tag):
        if tag not in VOID_TAGS:
            assert self.current.tag == tag, f"</{tag}> closes <{self.current.tag}>"
            self.current = self.current.parent

    def handle_data(self, data):
        self.current.children.append(data)


class Page(Element):
    def __init__(self, browser, url, reply):
        super().__init__("document", {}, None)
        self.browser = browser
        self.url = url
        self.path = url.removeprefix(browser.site.url)
        self.reply = reply
        self.status = reply.status
        if (reply.headers["Content-Type"] or "").startswith("text/html"):
            builder = TreeBuilder(self)
            builder.feed(reply.text)
            assert builder.current is self, f"<{builder.current.tag}> is never closed"

    def __repr__(self):
        return f"<{self.status} {self.path}: {self.alerts or self.text[:300]}>"

    @property
    def alerts(self):
        return [element.text for element in self.all(role="alert")]

    @property
    def notices(self):
        return [element.text for element in self.all(role="status")]

    @property
    def facts(self):
        return {term.text: value.text for term, value in zip(self.all("dt"), self.all("dd"))}

    def field(self, name):
        return self.one("input", "select", "textarea", name=name)

    def error_beside(self, name):
        return self.field(name).parent.one(css="error").text

    def follow(self, label):
        link = next(link for link in self.all("a") if link.text == label)
        return self.browser.open(urljoin(self.url, link["href"]))

    def submit(self, label, values=None, *, index=0, **more_values):
        """Presses the button with this label, after filling in fields that its form must have.

        None unticks a box, a list ticks several of one name, and (name, bytes) is a file.
        """
        button = [button for button in self.all("button") if button.text == label][index]
        form = button.closest("form")
        controls = [control for control in form.all("input", "select", "textarea")
                    if control["name"]]
        values = (values or {}) | more_values
        assert set(values) <= {control["name"] for control in controls}, "no such field"
        fields = []
        for control in controls:
            value = values.get(control["name"], control.value)
            if isinstance(value, list):
                value = control["value"] if control["value"] in value else None
            if value is not None:
                fields.append((control["name"], value))
        if button["name"]:
            fields.append((button["name"], button["value"]))

        url = urldefrag(urljoin(self.url, form["action"] or "")).url
        if form["method"] != "post":
            return self.browser.open(url.partition("?")[0] + "?" + urlencode(fields))
        if form["enctype"] == "multipart/form-data":
            return self.browser.open(url, "POST", **multipart(fields))
        return self.browser.open(url, "POST", form=fields)


def multipart(fields):
    boundary = secrets.token_hex(16)
    body = b""
    for name, value in fields:
        file_name, content = value if isinstance(value, tuple) else (None, value.encode())
        disposition = f'name="{name}"' + (f'; filename="{file_name}"' if file_name else "")
        body += (f"--{boundary}\r\nContent-Disposition: form-data; {disposition}\r\n\r\n".encode()
                 + content + b"\r\n")
    return {"body": body + f"--{boundary}--\r\n".encode(),
            "headers": {"Content-Type": f"multipart/form-data; boundary={boundary}"}}


class TextBrowser(Client):
    def __init__(self, site, owner=None, headers=None):
        """Logs `owner` in, if there is one."""
        super().__init__(site, dict(headers or {}))
        self.owner = owner
        self.cookies = {}
        if owner:
            page = self.open("/-/login").submit("Log in", name=owner.name, password=owner.password)
            assert page.path == "/", page

    def send(self, method, path, **arguments):
        """One request, with the cookies."""
        self.headers["Cookie"] = "; ".join(map("=".join, self.cookies.items())) or None
        reply = self.request(method, path, **arguments)
        for header in reply.headers.get_all("Set-Cookie", []):
            for name, cookie in SimpleCookie(header).items():
                self.cookies[name] = cookie.value
                if not cookie.value or cookie["max-age"] == "0":
                    del self.cookies[name]
        return reply

    def open(self, path, method="GET", **arguments):
        """Follows the app's own redirects, which are 303s, and no short link's."""
        url = urldefrag(path if urlsplit(path).scheme else self.site.url + path).url
        reply = self.send(method, url, **arguments)
        if reply.status == 303 and urljoin(url, reply.location).startswith(self.site.origin + "/"):
            return self.open(urljoin(url, reply.location))
        return Page(self, url, reply)

    @property
    def form_token(self):
        return self.open("/-/report").field("csrf").value
