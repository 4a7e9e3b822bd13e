"""What the tests share. docs/development.md is the guide."""

from harness.client import Client, Reply
from harness.site import Owner, Site
from harness.waiting import eventually

__all__ = ["Client", "Owner", "Reply", "Site", "eventually"]
