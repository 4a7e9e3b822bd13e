"""An account with one of everything, so that every route has something to show or change."""

import re
import secrets

from harness.text_browser import TextBrowser
from harness.waiting import eventually


class Furnished:
    def __init__(self, site, admin_browser, text):
        """`text` goes wherever people may type anything."""
        self.site = site
        self.admin_browser = admin_browser
        self.owner = site.owner()
        self.browser = TextBrowser(site, self.owner)
        self.text = text
        self.url = f"https://example.com/{text}"
        self.referrer = f"r{secrets.token_hex(4)}.example"
        self.link = self.owner.create(
            self.url, title=text, tags=[text], fallback_url=self.url, max_clicks=100,
            expires_at="2090-01-01T00:00:00Z", rules=[{"url": self.url, "country": "DE"}])
        self.code = self.link["code"]
        for referrer in f"https://{self.referrer}/", f"https://{text}/", text:
            site.get(f"/{self.code}", headers={"Referer": referrer})

        keys = self.browser.open("/-/keys").submit("Create key", name=text).follow(
            "Back to your keys")
        self.key_id = id_in_form(keys, "/-/keys/")
        self.browser.open("/-/report").submit("Send report", link=self.code, reason=text)
        self.report_id = id_in_form(admin_browser.open("/-/admin/reports"), "/-/admin/reports/", -1)
        self.host = f"d{secrets.token_hex(4)}.example"
        admin_browser.open("/-/admin/domains").submit(
            "Add domain", host=self.host, users=self.owner.name, home_url=self.url)
        self.invitation = admin_browser.open("/-/admin/users").submit(
            "Invite", name=f"i{secrets.token_hex(4)}").one(id="secret").text
        eventually(lambda: self.browser.open("/-/overview").facts["Clicks in range"] == "3",
                   timeout=65)
        eventually(lambda: self.owner.get(f"/links/{self.code}/stats").json()["clicks"] == 3)

    def path(self, route):
        """The route's path for this account's things. A new placeholder fails until it is here."""
        if route.pattern == "/-/invite":
            return self.invitation.removeprefix(self.site.url)
        path = route.pattern
        for placeholder, value in {
                "{code}": self.code, "/assets/{name}": "/assets/linklet.css",
                "/keys/{id}": f"/keys/{self.key_id}", "/users/{id}": f"/users/{self.owner.id}",
                "/reports/{id}": f"/reports/{self.report_id}", "{host}": self.host}.items():
            path = path.replace(placeholder, value)
        assert "{" not in path, f"nothing fills in {route}"
        return path


def id_in_form(page, path, index=0):
    return re.findall(f'action="[^"]*{path}([0-9]+)', page.reply.text)[index]
