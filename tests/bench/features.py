"""Every other feature, through each interface."""

import subprocess
from itertools import count

from bench.measure import report, time_in_turn
from harness.text_browser import TextBrowser

URL = "https://example.com/"


def actions_on(full):
    site, owner = full.site, full.owner
    browser = TextBrowser(site, owner)
    token = browser.form_token
    code = full.links[0][0]
    numbers, turns = count(), count()
    guarded = {name: owner.create(**fields)["code"] for name, fields in {
        "rules": {"rules": [{"url": URL, "device": "ios"}] * 50}, "limit": {"max_clicks": 10**9},
        "password": {"password": "sesame"}, "private": {"viewers": []}}.items()}

    def call(client, method, path, **arguments):
        reply = client.request(method, path, **arguments)
        assert reply.status < 400, (path, reply)

    def yourls(**fields):
        call(site, "POST", "/yourls-api.php",
             form={"signature": owner.key, "format": "json", **fields})

    def create(**fields):
        call(owner, "POST", "/links", json={"url": f"{URL}{next(numbers)}", **fields})

    return {
        "API create": create,
        "API create with an alias": lambda: create(alias=f"Bench-{next(numbers)}"),
        "API create with reuse": lambda: create(reuse=True),
        "API create, 60 kB": lambda: create(url=URL + "a/" * 30000),
        "API read": lambda: call(owner, "GET", f"/links/{code}"),
        "API edit": lambda: call(owner, "PATCH", f"/links/{code}",
                                 json={"title": f"{next(numbers)}", "tags": [f"t{next(numbers)}"]}),
        "API delete and restore": lambda: (call(owner, "DELETE", f"/links/{code}"),
                                           call(owner, "POST", f"/links/{code}/restore")),
        "API list of 1,000": lambda: call(owner, "GET", "/links?limit=1000"),
        "API list by state": lambda: call(owner, "GET", "/links?state=disabled"),
        "API QR code, SVG": lambda: call(owner, "GET", f"/links/{code}/qr.svg"),
        "API QR code, PNG": lambda: call(owner, "GET", f"/links/{code}/qr.png"),
        "visit with 50 rules": lambda: call(site, "GET", "/" + guarded["rules"]),
        "visit with a click limit": lambda: call(site, "GET", "/" + guarded["limit"]),
        "visit with a password": lambda: call(site, "POST", "/" + guarded["password"],
                                              form={"password": "sesame"}),
        "visit to a private link": lambda: call(owner, "GET", "/" + guarded["private"]),
        "preview": lambda: call(site, "GET", f"/{code}+"),
        "page: log in": lambda: TextBrowser(site, owner),
        "page: home": lambda: call(browser, "GET", "/"),
        "page: shorten": lambda: call(browser, "POST", "/", form={"url": URL, "csrf": token}),
        "page: a link": lambda: call(browser, "GET", f"/-/links/{code}"),
        "page: edit form": lambda: call(browser, "GET", f"/-/links/{code}/edit"),
        "page: tag 50 links": lambda: call(browser, "POST", "/-/links", form={
            "csrf": token, "action": "untag" if next(turns) % 2 else "tag", "tags": "fifty",
            "key": [each for each, _ in full.links[2:52]]}),
        "page: a link's clicks as CSV": lambda: call(browser, "GET", f"/-/links/{code}/stats.csv"),
        "page: users": lambda: call(browser, "GET", "/-/admin/users"),
        "yourls-api shorturl": lambda: yourls(action="shorturl", url=f"{URL}y{next(numbers)}"),
        "yourls-api expand": lambda: yourls(action="expand", shorturl=code),
        "yourls-api repeated shorturl": lambda: yourls(action="shorturl", url=full.links[1][1]),
        "yourls-api url-stats": lambda: yourls(action="url-stats", shorturl=code),
        "yourls-api geturl": lambda: yourls(action="geturl", url=full.links[1][1]),
        "yourls-api update": lambda: yourls(action="update", shorturl=code, url=full.links[0][1],
                                            title=f"{next(numbers)}"),
        "yourls-api stats": lambda: yourls(action="stats", filter="top", limit=50),
        "yourls-api db-stats": lambda: yourls(action="db-stats"),
        "CLI link add": lambda: site.cli("link", "add", URL, "--owner", owner.name),
        "CLI link list": lambda: site.cli("link", "list", "--owner", owner.name, "--limit", "50"),
    }


def exporting(full, form):
    command = full.site.command("export", "--owner", full.owner.name, "--format", form)
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def features(sites, lab, options):
    """the time of each other feature among 1,000,000 links against 1,000"""
    small, large = actions_on(sites.small), actions_on(sites.large)
    for name in small:
        few, many = time_in_turn([small[name], large[name]], options.rounds * 4)
        report(name, many / few, note=f"({few:.1f} ms, {many:.1f} ms)")
    for form in "csv", "jsonl":
        [milliseconds] = time_in_turn([exporting(sites.medium, form)], options.rounds)
        rate = len(sites.medium.links) / milliseconds * 1000
        print(f"  CLI export, {form:<24}{rate:8,.0f} links/s")
