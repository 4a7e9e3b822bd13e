"""Every kind of fault in a seeded order, on two hosts. LINKLET_SEED picks another order."""

from harness.faults import Fault, flushed, frozen, killed, read_only, relayed, workers_killed
from harness.trial import Trial


def test_the_promises_hold_through_a_schedule_of_faults(lab):
    site = lab.site(private=True)
    other_host, relay = relayed(lab, site, site.memcached)
    site.configure(other_host.settings)
    site.workers.restart()
    faults = [
        workers_killed(site, 1), workers_killed(other_host),
        Fault("workers reloaded", site.workers.reload),
        killed(site.mysql), frozen(site.mysql), read_only(site),
        killed(site.memcached), frozen(site.memcached, cuts_cache=True), flushed(site.memcached),
        Fault("memcached cut off", relay.cut, relay.mend, cuts_cache=True)]

    with Trial([site, other_host], site.owner(admin=True), seed=1) as trial:
        trial.run_schedule(faults)
    trial.check()
    assert trial.history.failures()
