#pragma once

// Apart from the test, because moc cannot follow their quotes.
namespace milliard::test {

inline constexpr const char* sqliteSample = R"py(
import sqlite3
with sqlite3.connect('sky.db') as db:
    db.executescript('''
        CREATE TABLE "odd ""name" (id BIGINT, ra REAL, code TEXT, ok BOOLEAN, seen DATE, loose, raw BLOB);
        INSERT INTO "odd ""name" VALUES (4295806720123456789, 0.1, '007', 1, '2024-02-29', 1, x'00ff'),
            (NULL, 2, '=a,"b' || char(10) || '#', 0, NULL, 2.5, NULL), (NULL, NULL, NULL, NULL, NULL, NULL, NULL);
        CREATE TABLE stars (id INTEGER, mag REAL, name TEXT);
        INSERT INTO stars VALUES (1, 12.5, 'α'), (2, NULL, '12');''')
)py";

inline constexpr const char* postgresqlSample = R"(
CREATE SCHEMA "My Sky";
CREATE TABLE "My Sky"."Stars" (id bigint, n smallint, mag real, ra float8, big numeric(20), price numeric, ok boolean,
    name varchar, seen timestamptz, day date, flux real[], tags text[]);
INSERT INTO "My Sky"."Stars" VALUES (-4295806720123456789, 1, 12.3, 0.1, 18446744073709551615, 1.25, true, E'007,"\n',
    '2024-02-29 01:02:03.000004+01', '1969-12-31', '{1,NULL,NaN,4}', '{"a,b",c}');
INSERT INTO "My Sky"."Stars" DEFAULT VALUES;
CREATE TABLE counted AS SELECT generate_series(1, 200000) AS n;
CREATE SEQUENCE counter;
CREATE USER reader PASSWORD 'secret';
GRANT SELECT ON counted TO reader;)";

} // namespace milliard::test
