"""A Galera cluster on loopback."""

from cluster.replication import status
from harness import eventually
from harness.system import AS_ORDINARY, hand_to_ordinary_user
from stack.backends import MariaDB
from stack.site import free_port


class Node(MariaDB):
    """It never runs as root, whose rsync daemon could not write the state that it receives."""

    def __init__(self, directory, options, group_port, group_ports):
        # Left alone, the group's port and those for state transfers listen on every interface.
        catch_up = f"127.0.0.1:{free_port()}"
        members = ",".join(f"127.0.0.1:{port}" for port in group_ports)
        super().__init__(directory, [
            *options, "--wsrep-on", "--wsrep-provider=/usr/lib/galera/libgalera_smm.so",
            "--binlog-format=ROW", "--innodb-autoinc-lock-mode=2",
            f"--wsrep-cluster-address=gcomm://{members}",
            f"--wsrep-node-address=127.0.0.1:{group_port}",
            f"--wsrep-sst-receive-address=127.0.0.1:{free_port()}",
            f"--wsrep-provider-options=gmcast.listen_addr=tcp://127.0.0.1:{group_port};"
            f"ist.recv_addr={catch_up};ist.recv_bind={catch_up}"], free_port())
        self.founds_cluster = group_port == group_ports[0]
        if not self.founds_cluster:
            self.data.mkdir()

    def command(self):
        hand_to_ordinary_user(self.directory)
        return [*AS_ORDINARY, *super().command(), *["--wsrep-new-cluster"] * self.founds_cluster]

    def start(self):
        super().start()
        self.founds_cluster = False
        eventually(lambda: status(self, "wsrep_local_state_comment") == "Synced", timeout=60)


def start_galera(lab):
    ports = [free_port() for _ in range(3)]
    return [lab.enter_context(Node(lab.folder(), lab.mysql_options, port, ports)) for port in ports]
