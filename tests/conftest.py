"""The fixtures that every suite uses. docs/development.md is the guide."""

import os

import pytest

pytest.register_assert_rewrite("harness")

from harness.lab import Lab, assert_no_faults  # noqa: E402

# GLib's misuse warnings become crashes, and sanitizers see each of its allocations.
os.environ.update(G_DEBUG="fatal-criticals", G_SLICE="always-malloc")
os.environ.setdefault("UBSAN_OPTIONS", "print_stacktrace=1")


@pytest.fixture(scope="session")
def session_lab():
    with Lab() as lab:
        yield lab


@pytest.fixture(scope="module")
def module_lab(session_lab):
    with Lab(session_lab) as lab:
        yield lab


@pytest.fixture
def lab(session_lab):
    with Lab(session_lab) as lab:
        yield lab


@pytest.fixture(scope="session")
def site(session_lab):
    return session_lab.site()


@pytest.fixture
def owner(site):
    return site.owner()


@pytest.fixture
def other_owner(site):
    return site.owner()


@pytest.fixture
def admin(site):
    return site.owner(admin=True)


@pytest.fixture(autouse=True)
def workers_stay_sound():
    yield
    assert_no_faults(Lab.live_sites)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.failed:
        for site in Lab.live_sites:
            if site.workers.log.exists():
                report.sections.append((site.url, site.workers.last_words()))
