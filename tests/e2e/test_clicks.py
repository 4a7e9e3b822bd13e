"""Every served click is counted once: from the redirect, through the journal, into MySQL."""

import re
import struct

import pytest

from harness import eventually
from harness.crowd import race
from harness.journal import Click, Segment, journal_of
from harness.links import create_many, unique
from harness.stats import fold, link_stats

SAFARI = ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 "
          "(KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1")
TOTALS, HISTORY = 0, 1
TOTALS_BOUND = 5


def visit(site, code, count=1, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    for _ in range(count):
        assert site.get(f"/{code}", headers=headers).status == 302


def wait_for_counts(owner, code, clicks, bot_clicks=0):
    def have_arrived():
        stats = link_stats(owner, code)
        assert (stats["clicks"], stats["bot_clicks"]) == (clicks, bot_clicks)
        assert sum(stats["days"].values()) == clicks
        assert sum(stats["bot_days"].values()) == bot_clicks

    eventually(have_arrived)


def lost_clicks(site):
    metrics = site.get("/-/metrics", headers={"Authorization": "Bearer token"}).text
    return int(re.search(r"^linklet_clicks_lost_total (\d+)", metrics, re.M)[1])


@pytest.fixture(scope="module")
def own_site(module_lab):
    """One whose workers may be killed."""
    return module_lab.site({"site.metrics_token": "token"})


def test_a_click_shows_with_its_breakdowns(site, owner):
    code = owner.create()["code"]
    visit(site, code, 2, User_Agent=SAFARI, Referer="https://WWW.Example.org/inbox?user=alice")
    visit(site, code, User_Agent=None)
    link = eventually(lambda: (link := owner.get(f"/links/{code}").json())["clicks"] == 3 and link,
                      timeout=TOTALS_BOUND)
    assert link["last_clicked_at"]
    wait_for_counts(owner, code, 3)
    stats = link_stats(owner, code)
    assert stats["referrers"] == {"example.org": 2, "Direct": 1}
    assert stats["browsers"] == {"Mobile Safari": 2, "Unknown": 1}
    assert stats["systems"] == {"iOS": 2, "Unknown": 1}
    assert stats["devices"] == {"Mobile": 2, "Unknown": 1}
    assert stats["countries"] == {"Unknown": 3}
    assert sum(stats["hours"].values()) == 3


def test_heads_count_for_nothing_and_previews_apart(site, owner):
    code = owner.create()["code"]
    for _ in range(3):
        reply = site.head(f"/{code}", headers={"User-Agent": SAFARI})
        assert (reply.location, reply.body) == ("https://example.com/", b"")
    for agent in ("WhatsApp/2.0", "Twitterbot/1.0", "Mastodon/4.2", "curl/8.5.0"):
        visit(site, code, User_Agent=agent)
    wait_for_counts(owner, code, 1, 3)
    assert link_stats(owner, code)["browsers"] == {"curl": 1}


@pytest.mark.any_server
def test_history_outlives_an_edit_but_not_the_link(site, owner):
    code = owner.create(alias=unique())["code"]
    visit(site, code, 3)
    assert owner.patch(f"/links/{code}", json={"url": "https://example.com/new"}).status == 200
    visit(site, code.upper(), 2)
    wait_for_counts(owner, code, 5)

    visit(site, code)
    assert owner.delete(f"/links/{code}").status == 204
    assert owner.create(alias=code)["clicks"] == 0
    fold(site, [Click(code)])
    wait_for_counts(owner, code, 0)
    visit(site, code, Referer="https://after.example/")
    wait_for_counts(owner, code, 1)
    assert link_stats(owner, code)["referrers"] == {"after.example": 1}


@pytest.mark.any_server
def test_a_segment_that_comes_back_is_not_counted_again(site, owner):
    code = owner.create()["code"]
    segment = Segment([Click(code)] * 4)
    for _ in range(2):
        file = segment.leave_on(site)
        eventually(lambda: not file.exists())
    wait_for_counts(owner, code, 4)
    assert site.sql("SELECT COUNT(expires_at) FROM click_markers WHERE segment = %s",
                    segment.name) == [(2,)]


@pytest.mark.any_server
def test_damage_is_reported_and_costs_only_the_records_hit(own_site):
    owner = own_site.owner()
    code = owner.create()["code"]
    torn, garbled, headless, newer = (Segment([Click(code)] * 10) for _ in range(4))
    del torn.content[-40:]
    garbled.content[-100] ^= 1
    headless.content[:32] = bytes(32)
    struct.pack_into("=I", newer.content, 8, 2)
    kept, *folded = (segment.leave_on(own_site) for segment in (newer, torn, garbled, headless))

    eventually(lambda: not any(file.exists() for file in folded))
    wait_for_counts(owner, code, 8 + 9 + 10)
    assert lost_clicks(own_site) == 3
    assert f"{torn.name} is torn or damaged: 2 clicks were LOST" in own_site.logs()
    assert f"{newer.name} has format 2" in own_site.logs()
    kept.unlink()


@pytest.mark.any_server
def test_a_fold_that_is_killed_half_way_is_taken_up_where_it_stopped(own_site):
    site, owner = own_site, own_site.owner()
    codes = sorted(link["code"] for link in
                   create_many(owner, [{"url": "https://example.com/"}] * 1500))
    segment = Segment([Click(code) for code in codes] * 2)
    first_day = "INSERT INTO link_days VALUES (%s, FLOOR(UNIX_TIMESTAMP() / 86400), '', '')"

    with site.connect_sql() as totals_blocker, site.connect_sql() as history_blocker:
        for blocker, statement in (
                (totals_blocker, "SELECT 1 FROM links WHERE code = %s FOR UPDATE"),
                (history_blocker, first_day)):
            blocker.begin()
            blocker.cursor().execute(statement, [codes[-1]])
        file = segment.leave_on(site)
        for number, blocker in ((TOTALS, totals_blocker), (HISTORY, history_blocker)):
            eventually(lambda: site.sql(
                "SELECT 1 FROM click_markers WHERE segment = %s AND fold = %s AND last_key <> ''",
                segment.name, number))
            site.workers.kill()
            blocker.rollback()
            site.workers.start()

    eventually(lambda: not file.exists())
    assert site.sql("SELECT COUNT(*), MIN(clicks), MAX(clicks) FROM link_totals "
                    "WHERE owner_id = %s", owner.id) == [(1500, 2, 2)]
    assert site.sql("SELECT SUM(clicks) FROM owner_totals WHERE owner_id = %s",
                    owner.id) == [(3000,)]
    for code in (codes[0], codes[999], codes[1000], codes[-1]):
        wait_for_counts(owner, code, 2)


@pytest.mark.any_server
def test_clicks_survive_a_kill_and_a_stop_drains_them(own_site):
    site, owner = own_site, own_site.owner()
    code = owner.create()["code"]
    visit(site, code, 20)
    site.workers.kill()
    site.workers.start()
    visit(site, code, 20)
    site.workers.stop()
    try:
        assert site.sql("SELECT clicks FROM link_totals WHERE code = %s", code) == [(40,)]
        assert list(journal_of(site).iterdir()) == []
    finally:
        site.workers.start()
    wait_for_counts(owner, code, 40)


@pytest.mark.any_server
def test_two_hosts_add_to_one_link(lab, own_site):
    hosts = own_site, lab.site(beside=own_site)
    owner = own_site.owner()
    code = owner.create(tags=["shared"])["code"]
    race(8, lambda number: visit(hosts[number % 2], code, 50))
    wait_for_counts(owner, code, 400)


@pytest.mark.once
def test_a_full_journal_says_so_and_redirects_go_on(lab):
    site = lab.site({"clicks.journal_megabytes": 1, "site.metrics_token": "token"}, private=True)
    owner = site.owner()
    code = owner.create()["code"]
    visit(site, code)
    site.mysql.stop()
    served = 2400
    race(4, lambda number: [visit(site, code, User_Agent=f"{number} {turn} ".ljust(500, "x"))
                            for turn in range(served // 4)])
    assert sum(file.stat().st_size for file in journal_of(site).glob("*.clicks")) <= 1 << 20
    eventually(lambda: "clicks were LOST: the journal is full" in site.logs())
    lost = lost_clicks(site)
    assert 0 < lost < served / 2

    site.mysql.start()
    eventually(lambda: owner.get(f"/links/{code}").status == 200)
    wait_for_counts(owner, code, 1 + served - lost)

    def is_counting_again():
        before = lost_clicks(site)
        visit(site, code, 4)
        return lost_clicks(site) == before

    eventually(is_counting_again)
