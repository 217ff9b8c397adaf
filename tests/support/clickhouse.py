"""A ClickHouse cluster of two shards on free loopback ports, from Debian's clickhouse-server."""

import contextlib
import os
import random
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

SERVER = shutil.which("clickhouse-server", path=os.environ.get("PATH", "") + ":/usr/sbin")
# An account whose settings drop rows in silence. `guest` has its password and may change none; `default` needs none.
USER, PASSWORD = "reader", "open sesame"

CONFIG = """<yandex>
 <logger><level>warning</level><log>{folder}/server.log</log></logger>
 <listen_host>127.0.0.1</listen_host><http_port>{http}</http_port><tcp_port>{native}</tcp_port>
 <path>{folder}/data/</path><users_config>users.xml</users_config><default_profile>default</default_profile>
 <mark_cache_size>268435456</mark_cache_size>
 <remote_servers><two>{shards}</two></remote_servers>
</yandex>"""
SHARD = "<shard><replica><host>127.0.0.1</host><port>{}</port></replica></shard>"
USERS = f"""<yandex>
 <profiles>
  <default><max_memory_usage>4000000000</max_memory_usage></default>
  <careless>
   <skip_unavailable_shards>1</skip_unavailable_shards>
   <max_rows_to_group_by>1000</max_rows_to_group_by><group_by_overflow_mode>any</group_by_overflow_mode>
  </careless>
  <locked><readonly>1</readonly></locked>
 </profiles>
 <users>
  <default><password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota></default>
  <{USER}>
   <password>{PASSWORD}</password><networks><ip>127.0.0.1</ip></networks>
   <profile>careless</profile><quota>default</quota>
  </{USER}>
  <guest><password>{PASSWORD}</password><networks><ip>127.0.0.1</ip></networks><profile>locked</profile>
   <quota>default</quota></guest>
 </users>
 <quotas><default/></quotas>
</yandex>"""


def is_installed():
    return SERVER is not None


def free_ports(count):
    """Consecutive ones, since loading needs the same distance between the two ports of each shard. They lie below
    those that the system hands out, so that a killed shard finds its own free again."""
    while True:
        first = random.SystemRandom().randrange(20_000, 32_000)
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            for port in range(first, first + count):
                stack.enter_context(socket.create_server(("127.0.0.1", port)))
            return list(range(first, first + count))


class Cluster:
    """Shard 0 takes the queries, and shard 1 only holds rows."""

    def __init__(self, folder):
        ports = free_ports(4)
        self.ports, native_ports = ports[:2], ports[2:]
        self.url = f"http://127.0.0.1:{self.ports[0]}"
        self._folders = [folder / f"shard{shard}" for shard in (0, 1)]
        self._processes = {}
        for home, http, native in zip(self._folders, self.ports, native_ports):
            (home / "data").mkdir(parents=True)
            (home / "users.xml").write_text(USERS)
            (home / "config.xml").write_text(
                CONFIG.format(folder=home, http=http, native=native, shards="".join(map(SHARD.format, native_ports)))
            )

    def source(self, table):
        return f"clickhouse://127.0.0.1:{self.ports[0]}/default.{table}"

    def sql(self, text, shard=0):
        """The reply as text, by default with tabs between the values."""
        address = f"http://127.0.0.1:{self.ports[shard]}/?wait_end_of_query=1&insert_distributed_sync=1"
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, text.encode()) as reply:
                return reply.read().decode()
        except urllib.error.HTTPError as error:
            raise RuntimeError(error.read().decode()) from None

    def kill(self, shard):
        if process := self._processes.pop(shard, None):
            process.kill()
            process.wait()

    def restart(self, shard):
        self.kill(shard)
        home = self._folders[shard]
        with open(home / "output", "w") as output:
            process = subprocess.Popen(
                [SERVER, f"--config-file={home}/config.xml"], cwd=home, stdout=output, stderr=subprocess.STDOUT
            )
        self._processes[shard] = process
        while process.poll() is None:
            with contextlib.suppress(OSError):
                self.sql("SELECT 1", shard)
                return
            time.sleep(0.05)
        raise RuntimeError("ClickHouse did not start: " + (home / "output").read_text())


@contextlib.contextmanager
def cluster():
    with tempfile.TemporaryDirectory(prefix="clickhouse-") as folder:
        shards = Cluster(Path(folder))
        try:
            for shard in (0, 1):
                shards.restart(shard)
            yield shards
        finally:
            for shard in (0, 1):
                shards.kill(shard)
