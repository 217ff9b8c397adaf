#!/usr/bin/python3
"""The dialect and the types of a current ClickHouse, if MILLIARD_TEST_LIBCHDB names a libchdb.so.

`npm install chdb` brings one, as node_modules/@chdb/lib-linux-x64-gnu/libchdb.so.

usage: current_clickhouse.py MILLIARD [unittest's arguments]
"""

import sys

import cluster
import embedded_clickhouse
from cluster import Dialect  # noqa: F401


class Types(cluster.Case):
    test_the_older_ones = cluster.Loading.test_fills_an_empty_table_and_reads_the_servers_own_types
    test_names = cluster.Loading.test_a_name_is_never_taken_for_a_number_or_a_call

    def test_reads_bools_and_finer_times(self):
        self.cluster.sql("CREATE TABLE fine (ok Nullable(Bool), day Date32, s DateTime64(0), cs DateTime64(2, 'CET'), "
                         "us Nullable(DateTime64(6)), ns DateTime64(9)) ENGINE = Memory")
        self.cluster.sql("INSERT INTO fine SELECT true, '1901-02-03', t, t, t, t "
                         "FROM (SELECT toDateTime64('2030-01-02 03:04:05.123456789', 9, 'UTC') AS t)")
        rows = self.milliard("convert", self.cluster.source("fine"), "-", "--where", "ok and day < '1902-01-01'")
        self.assertEqual(rows.splitlines()[1:], [
            "true,1901-02-03," + ",".join(f"2030-01-02T03:04:{seconds}"
                                          for seconds in ("05", "05.120", "05.123456", "05.123456789"))])

    def test_fills_bools_and_finer_times(self):
        text = "ok,day,at\ntrue,1901-02-03,1960-01-02T03:04:05.125\nfalse,2024-02-29,\n"
        (self.folder / "fine.csv").write_text(text)
        for digits in 2, 3:
            self.cluster.sql(f"CREATE TABLE to{digits} (ok Bool, day Date32, at Nullable(DateTime64({digits}))) "
                             "ENGINE = MergeTree ORDER BY day")
        self.assertIn("DateTime64(2)", self.complaint(self.start("convert", "fine.csv", self.cluster.source("to2"))))
        self.milliard("convert", "fine.csv", self.cluster.source("to3"))
        self.assertEqual(self.cluster.sql("SELECT ok, day, toTimeZone(at, 'UTC') FROM to3 ORDER BY day"),
                         "true\t1901-02-03\t1960-01-02 03:04:05.125\nfalse\t2024-02-29\t\\N\n")
        self.assertEqual(self.milliard("convert", self.cluster.source("to3"), "-"), text)


if __name__ == "__main__":
    sys.exit(cluster.run_on(embedded_clickhouse, *sys.argv[1:]) if embedded_clickhouse.is_installed()
             else cluster.SKIPPED)
