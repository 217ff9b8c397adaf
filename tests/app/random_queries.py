#!/usr/bin/env python3
"""Holds `milliard query` against PostgreSQL, on seeded random queries over tables full of nulls and ties.

usage: random_queries.py MILLIARD [COUNT [SEED]]
"""

import concurrent.futures
import csv
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import postgresql  # noqa: E402

SKIPPED = 77
TYPES = {"i": "whole", "j": "whole", "x": "real", "s": "text"}
SQL_TYPES = {"whole": "bigint", "real": "float8", "text": "text"}
WORDS = ["a", "ab", "Ab", "b", "abcdefghij", "abcdefghik", "z_"]


def draw_tables(rng):
    def cell(kind):
        if rng.random() < 0.2:
            return None
        # Quarters add up without rounding, in any order.
        return {"whole": rng.randint(-3, 5), "real": rng.randint(-12, 12) / 4, "text": rng.choice(WORDS)}[kind]

    return {name: [[cell(kind) for kind in TYPES.values()] for _ in range(rows)]
            for name, rows in {"t": 24, "u": 14, "v": 7}.items()}


class Writer:
    """Writes one text for both programs: «ours|theirs» marks where they differ. A scope lists (column, kind)."""

    def __init__(self, rng):
        self.rng = rng
        self.names = 0
        self.common = {}

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *makers):
        return self.rng.choice(makers)()

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def kind(self):
        return self.rng.choice(list(TYPES.values()))

    def literal(self, kind):
        return {"whole": f"({self.rng.randint(-2, 4)})«|::bigint»",
                "real": f"({self.rng.randint(-8, 8) / 4})«|::float8»",
                "text": f"'{self.rng.choice(WORDS)}'«|::text»"}[kind]

    def column(self, scope, kind):
        fitting = [name for name, its in scope if its == kind]
        return self.rng.choice(fitting) if fitting else self.literal(kind)

    def value(self, scope, kind, depth=2):
        if depth == 0 or self.chance(0.55):
            return self.literal(kind) if self.chance(0.12) else self.column(scope, kind)

        def of(its=kind):
            return self.value(scope, its, depth - 1)

        if self.chance(0.15):
            return f"COALESCE({of()}, {of()})"
        if kind == "text":
            return self.pick(lambda: f"({of()} || {of()})", lambda: f"UPPER({of()})", lambda: f"LOWER({of()})",
                             lambda: f"CAST({of('whole')} AS VARCHAR)", lambda: f"CAST({of()} AS VARCHAR(2))")
        if kind == "whole":
            return self.pick(lambda: f"({of()} {self.rng.choice('+-*')} {of()})", lambda: f"ABS({of()})",
                             lambda: f"({of()} / «|NULLIF(»{of()}«|, 0)»)", lambda: f"(- {of()})",
                             lambda: f"MOD({of()}, «|NULLIF(»{of()}«|, 0)»)", lambda: f"CAST({of('real')} AS BIGINT)")
        return self.pick(lambda: f"({of()} {self.rng.choice('+-*')} {of(self.rng.choice(['real', 'whole']))})",
                         lambda: f"{self.rng.choice(['FLOOR', 'CEILING', 'ABS'])}({of()})", lambda: f"({of()} / 4)",
                         lambda: f"ROUND({of()}«|::numeric», 0)«|::float8»",
                         lambda: f"«TRUNCATE|TRUNC»({of()}«|::numeric», 0)«|::float8»",
                         lambda: f"CAST({of('whole')} AS DOUBLE PRECISION)")

    def condition(self, scope, depth=2, subqueries=0):
        if depth > 0 and self.chance(0.45):
            def part():
                return self.condition(scope, depth - 1, subqueries)
            return self.pick(lambda: f"({part()} AND {part()})", lambda: f"({part()} OR {part()})",
                             lambda: f"(NOT {part()})")
        kind = self.kind()
        subject = self.value(scope, kind, 1)
        negation = self.rng.choice(["", "NOT "])
        if subqueries > 0 and self.chance(0.35):
            return self.pick(
                lambda: f"({subject} {negation}IN ({self.query([kind], subqueries - 1)}))",
                lambda: f"({subject} {negation}IN ({self.correlated(scope, kind)}))",
                lambda: f"({negation}EXISTS ({self.correlated(scope, kind)}))",
                lambda: f"({subject} < (SELECT MAX({self.column(list(TYPES.items()), kind)}) FROM v WHERE j > 1))")
        comparison = self.rng.choice(["=", "<>", "<", "<=", ">", ">="])
        return "(" + self.pick(
            *[lambda: f"{subject} {comparison} {self.value(scope, kind, 1)}"] * 3,
            lambda: f"{self.column(scope, kind)} IS {negation}NULL",
            lambda: f"{subject} {negation}BETWEEN {self.value(scope, kind, 0)} AND {self.value(scope, kind, 0)}",
            lambda: f"{subject} {negation}IN ({self.literal(kind)}, {self.value(scope, kind, 0)}, "
                    f"{self.literal(kind)})",
            lambda: f"{self.value(scope, 'text', 1)} {negation}{self.rng.choice(['LIKE', 'ILIKE'])} "
                    f"'{self.rng.choice(['a%', '_b', '%b%', 'A_'])}'") + ")"

    def correlated(self, outer, kind):
        table, scope = self.table(0)
        tie = self.tie(outer, scope) if self.chance(0.7) else self.condition(outer + scope, 1)
        return f"SELECT {self.value(scope, kind, 1)} FROM {table} WHERE {tie}" + self.perhaps(" AND ", scope + outer)

    def perhaps(self, word, scope, subqueries=0):
        return word + self.condition(scope, 2, subqueries) if self.chance(0.5) else ""

    def tie(self, left, right):
        kind = self.rng.choice(["whole", "whole", "text"])
        other = "real" if kind == "whole" and self.chance(0.2) else kind
        return f"{self.column(left, kind)} = {self.column(right, other)}"

    def table(self, depth):
        alias = self.name("a")
        if depth > 0 and self.chance(0.3):
            kinds = [self.kind() for _ in range(3)]
            columns = [(f"{alias}.c{n}", its) for n, its in enumerate(kinds)]
            return f"({self.query(kinds, depth - 1)}) AS {alias}", columns
        name, columns = self.rng.choice([*((name, TYPES) for name in "tuv"), *self.common.items()])
        return f"{name} {alias}", [(f"{alias}.{column}", its) for column, its in columns.items()]

    def tables(self, depth):
        keep = self.rng.choice(["", "LEFT ", "RIGHT OUTER ", "FULL "])
        if self.chance(0.1):
            a, b = self.name("a"), self.name("a")
            join = self.rng.choice([f"{keep}JOIN u {b} USING (i, s)", f"NATURAL {keep}JOIN (SELECT i, s FROM u) {b}"])
            return f"t {a} {join}", [("i", "whole"), ("s", "text"), (f"{a}.x", "real"), (f"{b}.i", "whole")]
        text, scope = self.table(depth)
        for _ in range(self.rng.choice([0, 0, 1, 1, 2])):
            other, its = self.table(depth)
            # PostgreSQL's full join needs an equality between the two sides.
            left, right = ([name for name, kind in side if kind == "whole"] for side in (scope, its))
            if left and right and (keep == "FULL " or self.chance(0.7)):
                on = f"{self.rng.choice(left)} = {self.rng.choice(right)}" + self.perhaps(" AND ", scope + its)
                text += f" {keep}JOIN {other} ON {on}"
            else:
                text += f" {keep.replace('FULL ', '')}JOIN {other} ON {self.condition(scope + its, 1)}"
            scope = scope + its
        if self.chance(0.15):
            other, its = self.table(0)
            return f"{text}, {other}", scope + its
        return text, scope

    def aggregate(self, scope, kind):
        distinct = "DISTINCT " if self.chance(0.3) else ""
        extreme = f"{self.rng.choice(['MIN', 'MAX'])}({self.value(scope, kind, 1)})"
        total = f"SUM({distinct}{self.value(scope, kind, 1)})«|::{SQL_TYPES[kind]}»"
        counts = ["COUNT(*)", f"COUNT({distinct}{self.value(scope, self.kind(), 1)})"]
        mean = f"FLOOR(AVG({distinct}{self.value(scope, kind, 1)}) * 16 + 0.0001)"
        fitting = {"text": [extreme], "whole": [extreme, total, *counts], "real": [extreme, total, mean]}
        return self.rng.choice(fitting[kind])

    def select(self, kinds, depth):
        tables, scope = self.tables(depth)
        rest = f" FROM {tables}" + self.perhaps(" WHERE ", scope, depth)
        if self.chance(0.35):
            keys = self.rng.sample(scope, self.rng.randint(0, 2))
            if keys and self.chance(0.3):
                keys.append((f"COALESCE({keys[0][0]}, {self.column(scope, keys[0][1])})", keys[0][1]))
            rest += " GROUP BY " + ", ".join(name for name, _ in keys) if keys else ""
            aggregates = [(self.aggregate(scope, kind), kind) for kind in kinds]
            scope = keys + aggregates
            rest += self.perhaps(" HAVING ", scope)
            values = [aggregates[0][0]] + [self.value(scope, kind, 1) for kind in kinds[1:]]
        else:
            values = [self.value(scope, kind) for kind in kinds]
        return "DISTINCT " * self.chance(0.2), ", ".join(f"{value} AS c{n}" for n, value in enumerate(values)) + rest

    def query(self, kinds, depth, is_ordered=False):
        order = " ORDER BY " + ", ".join(
            f"{self.rng.choice([n + 1, f'c{n}'])}{self.rng.choice(['', ' DESC'])}«| NULLS LAST»"
            for n in self.rng.sample(range(len(kinds)), len(kinds)))
        offset = f" OFFSET {self.rng.randint(0, 4)}" if self.chance(0.3) else ""
        is_ordered = is_ordered or self.chance(0.2)
        if depth > 0 and self.chance(0.25):
            text = f"({self.query(kinds, depth - 1)})"
            for _ in range(self.rng.randint(1, 2)):
                word = self.rng.choice(["UNION", "EXCEPT", "INTERSECT"]) + self.rng.choice(["", " ALL"])
                text += f" {word} " + self.pick(lambda: f"({self.query(kinds, depth - 1)})",
                                                lambda: "SELECT " + "".join(self.select(kinds, 0)))
            return text + (order + offset if is_ordered else "")
        distinct, rest = self.select(kinds, depth)
        if is_ordered and self.chance(0.5):
            top = self.rng.randint(0, 8)
            return f"SELECT {distinct}«TOP {top} |»{rest}{order}«| LIMIT {top}»{offset}"
        return f"SELECT {distinct}{rest}" + (order + offset if is_ordered else "")

    def statement(self):
        head = ""
        if self.chance(0.2):
            kinds = [self.kind() for _ in range(3)]
            head = f"WITH w AS ({self.query(kinds, 1)}) "
            self.common["w"] = {f"c{n}": kind for n, kind in enumerate(kinds)}
        is_ordered = self.chance(0.5)
        text = head + self.query([self.kind() for _ in range(self.rng.randint(1, 3))], 2, is_ordered)
        return [re.sub("«(.*?)\\|(.*?)»", side, text) for side in (r"\1", r"\2")], is_ordered


def ask_postgresql(tables, queries):
    script = []
    for name, rows in tables.items():
        script.append(f"CREATE TABLE {name} ({', '.join(f'{c} {SQL_TYPES[kind]}' for c, kind in TYPES.items())});")
        script += [f"INSERT INTO {name} VALUES ({', '.join('NULL' if c is None else repr(c) for c in row)});"
                   for row in rows]
    script += [f"SELECT coalesce(json_agg(q), '[]')::jsonb FROM ({query}) q;" for query in queries]
    with postgresql.server(jit="off") as address:
        printed = subprocess.run([postgresql.program("psql"), "-Atq", "-v", "ON_ERROR_STOP=1", address], check=True,
                                 input="\n".join(script), text=True, stdout=subprocess.PIPE).stdout
    return [[list(row.values()) for row in json.loads(line)] for line in printed.splitlines()]


def agree(ours, theirs, is_ordered):
    def key(row):
        return [(cell is None, 0 if cell is None else cell) for cell in row]

    if not is_ordered:
        ours, theirs = sorted(ours, key=key), sorted(theirs, key=key)
    return len(ours) == len(theirs) and all(
        a == b or (isinstance(a, float) and b is not None and math.isclose(a, b))
        for mine, other in zip(ours, theirs) for a, b in zip(mine, other, strict=True))


def main(program, count="400", seed="1"):
    try:
        postgresql.program("initdb")
    except IndexError:
        return "PostgreSQL is not installed" if os.environ.get("MILLIARD_TEST_PEERS") else SKIPPED
    rng = random.Random(int(seed))
    tables = draw_tables(rng)
    cases = [Writer(rng).statement() for _ in range(int(count))]
    expected = ask_postgresql(tables, [texts[1] for texts, _ in cases])

    with tempfile.TemporaryDirectory() as folder:
        for name, rows in tables.items():
            with open(f"{folder}/{name}.csv", "w", newline="") as file:
                csv.writer(file).writerows([list(TYPES), *rows])

        def fault_of(case, theirs):
            (query, _), is_ordered = case
            run = subprocess.run([program, "query", query, "--json", *(f"--table={name}.csv" for name in tables)],
                                 text=True, cwd=folder, capture_output=True,
                                 env={**os.environ, "MILLIARD_CACHE_DIR": f"{folder}/cache"})
            ours = json.loads(run.stdout)["rows"] if run.returncode == 0 else None
            if ours is None or not agree(ours, theirs, is_ordered):
                return (f"{query}\n  ours:   {str(ours)[:300]} {run.returncode} {run.stderr}\n"
                        f"  theirs: {str(theirs)[:300]}")

        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            faults = sorted(filter(None, pool.map(fault_of, cases, expected)), key=len)
    print(*faults[:5], sep="\n")
    print(f"{len(faults)} of {len(cases)} queries differ; {sum(map(bool, expected))} have rows")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(os.path.abspath(sys.argv[1]), *sys.argv[2:]))
