#include "tests/app/random_user/phrases.h"

#include "widgets/look/wording.h"

namespace milliard::test {
namespace {

constexpr std::array expressions{
    "$c",        "$c", "$c",      "$c + $c",    "$c / $c", "log10($c)",      "round($c)",        "$c * 1e300",
    "1e15 + $c", "$n", "$c > $n", "$c is null", "$s",      "$s and $c < $c", "if($s, $c, null)", "$c +"};

constexpr std::array lines{
    // Views
    "density x $e y $e", "density x $c log y $c stat mean($c)", "density x $c y $c category $c",
    "density x $c y $c significance $s", "density x $c y $c fit 2 stat median($c)", "histogram x $e",
    "histogram x $c weight $c cumulative", "sky x $c y $c projection globe", "sky x ra y dec frame galactic",
    "volume x $c y $c z $c slab z 0 $n", "corner $c, $c, $c", "multiples x $c y $c z $c", "dashboard kind, chip",
    "dashboard $c stat sum($c)", "layer contours", "layer median where $s", "layer arrows $c, $c",
    "layer ellipses $c, $c", "layer markers colour $c size $c", "layer line from $t x $c y $c", "layer function x*x",
    "layer remove 1", "look x $n 1e300", "look x 0 1e-300 y $n 400",
    // Columns and selections
    "column v$d = $e", "column v$d = $e", "select s$d $c > $n", "select s$d $c < $c or $s",
    "select s$d in_rows('0-$r')", "refine $s s$d $c < $n", "cut $s off", "cut $s on", "outliers s$d $c beyond 1",
    "cone s$d 56 24 20deg", "duplicates s$d $c", "rename $s s$d", "rename $c v$d", "remove $s", "remove $c",
    "browse by $c descending", "format $c fixed 2 error $c",
    // Edits
    "unlock\ncell $r $c $n", "unlock\ncell $r $c null", "unlock\nappend $r", "unlock\nset $c $e",
    "unlock\nset $c $n of $s", "unlock\nlabel $c name v$d", "nullify $c 99.99", "save",
    // Tables from tables
    "copy of $s", "sort by $c", "top $r by $c", "group by $c giving count, mean($c)", "join $t on id keep outer",
    "join $t on id of $s", "match $t radius 5arcmin", "index $c", "index sky",
    // Structure
    "cluster on $c, $c", "cluster on $c, $c method kmeans clusters 3", "cluster on $c, $c method gmm clusters 2 of $s",
    "classify like $s on $c, $c trees 5", "special $s", "planes", "clumps", "check", "stats $c of $s", "cuts $s",
    // Files
    "workspace save work.milliard force", "workspace save work.milliard force", "workspace open work.milliard force",
    "workspace save work.milliard force\nworkspace open work.milliard force", "export part.fits of $s force",
    "export part.csv force", "open part.fits", "open part.csv", "figure all.png layout size 500x400 force",
    "figure one.pdf size 300x200 force", "grid bins.fits size 200x200 force"};

constexpr std::array queries{"SELECT TOP $r * FROM stars ORDER BY $c", "SELECT * FROM stars WHERE $c > $n",
                             "SELECT kind, AVG($c) FROM stars GROUP BY kind",
                             "SELECT a.ra, b.dec FROM stars AS a JOIN few AS b USING (id)", "SELECT $c FROM"};

} // namespace

QString Phrases::expression() const {
    return filled(m_dice.among(expressions));
}

QString Phrases::line() const {
    return filled(m_dice.among(lines));
}

QString Phrases::query() const {
    return filled(m_dice.among(queries));
}

QString Phrases::filled(QString pattern) const {
    for (qsizetype place = pattern.indexOf('$'); place >= 0; place = pattern.indexOf('$', place + 1)) {
        pattern.replace(place, 2, wordFor(pattern[place + 1]));
    }
    return pattern;
}

QString Phrases::wordFor(QChar placeholder) const {
    const TableState& table = *m_session.table();
    switch (placeholder.toLatin1()) {
    case 'c':
        return qt(quotedName(m_dice.among(table.columns()).name));
    case 'e':
        return '"' + expression() + '"';
    case 's':
        return table.selections.empty() ? "s1" : qt(quotedName(m_dice.among(table.selections).name));
    case 't':
        return QString::number(static_cast<int>(m_dice.among(m_session.workspace().tables).id));
    case 'd':
        return QString::number(m_dice.from(1, 4));
    case 'r':
        return QString::number(m_dice.from(1, 300));
    default:
        return QString::number(m_dice.from(-5, 25));
    }
}

} // namespace milliard::test
