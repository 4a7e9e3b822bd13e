"""MariaDB servers that replicate, as docs/scaling.md sets them up."""

from pymysql.cursors import DictCursor

from harness import eventually
from harness.lab import Lab
from harness.site import connect_sql, run_sql
from stack.site import free_port


def status(server, name):
    return run_sql(server, None, "SHOW GLOBAL STATUS LIKE %s", name)[0][1]


def site_on(lab, servers, settings=None, **options):
    """A site whose mysql.hosts lists them all, and whose first holds its new database."""
    own_lab = lab.enter_context(Lab())
    own_lab.backends = lambda: (servers[0], lab.memcached())
    hosts = ", ".join(f"127.0.0.1:{server.port}" for server in servers)
    return own_lab.site({"mysql.hosts": hosts, **(settings or {})}, **options)


def start_member(lab, number):
    """Every member starts read-only, so that a former primary takes no writes when it is back."""
    return lab.mysql(
        f"--server-id={number}", "--log-bin=binlog", "--log-slave-updates", "--binlog-format=ROW",
        "--sync-binlog=1", "--read-only", "--rpl-semi-sync-slave-enabled",
        "--rpl-semi-sync-master-wait-point=AFTER_SYNC", "--rpl-semi-sync-master-timeout=4294967295",
        port=free_port())


def follow(replica, primary):
    run_sql(replica, None, "STOP SLAVE")
    run_sql(replica, None, "CHANGE MASTER TO master_host = '127.0.0.1', master_port = %s, "
            "master_user = 'root', master_use_gtid = slave_pos", primary.port)
    run_sql(replica, None, "START SLAVE")


def position(server):
    return run_sql(server, None, "SELECT @@gtid_binlog_pos")[0][0]


def wait_for(replica, gtid):
    assert run_sql(replica, None, "SELECT MASTER_GTID_WAIT(%s, 60)", gtid) == [(0,)]


def received(replica):
    """The last transaction in its relay log."""
    with connect_sql(replica) as connection, connection.cursor(DictCursor) as cursor:
        cursor.execute("SHOW SLAVE STATUS")
        return cursor.fetchone()["Gtid_IO_Pos"]


def lead(primary, replicas):
    for replica in replicas:
        follow(replica, primary)
    run_sql(primary, None, "SET GLOBAL rpl_semi_sync_master_enabled = ON")
    eventually(lambda: status(primary, "Rpl_semi_sync_master_clients") == str(len(replicas)))
    run_sql(primary, None, "SET GLOBAL read_only = OFF")


def demote(primary):
    run_sql(primary, None, "SET GLOBAL read_only = ON")
    run_sql(primary, None, "SET GLOBAL rpl_semi_sync_master_enabled = OFF")
    run_sql(primary, None, "SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos")


def promote(replicas, followers=()):
    """Makes a primary of the one that has received most, and returns it."""
    for replica in replicas:
        run_sql(replica, None, "STOP SLAVE IO_THREAD")
    heir = max(replicas, key=lambda replica: int(received(replica).rpartition("-")[2]))
    wait_for(heir, received(heir))
    run_sql(heir, None, "STOP SLAVE")
    run_sql(heir, None, "RESET SLAVE ALL")
    lead(heir, {*replicas, *followers} - {heir})
    return heir


def start_semi_synchronous(lab, count):
    """A primary and its replicas."""
    primary, *replicas = members = [start_member(lab, number + 1) for number in range(count)]
    for member in members:
        run_sql(member, None, "RESET MASTER")
    lead(primary, replicas)
    return members
