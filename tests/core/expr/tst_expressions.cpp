#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/expr/frame.h"
#include "core/expr/function.h"
#include "core/script/manual.h"
#include "tests/support/check.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"

#include <QFile>

#include <numeric>

using namespace milliard;
using namespace milliard::test;

namespace {

std::shared_ptr<const Table> fiveRows() {
    constexpr double null = nullNumber;
    using Signed = std::numeric_limits<std::int64_t>;
    const std::vector<std::uint8_t> thirdNull{0, 0, 1, 0, 0};
    const std::vector<std::uint8_t> fourthNull{0, 0, 0, 1, 0};
    const std::vector<std::uint8_t> lastNull{0, 0, 0, 0, 1};
    const std::vector<std::uint8_t> ok{1, 0, 1, 1, 0};
    const std::vector<double> pos{1, 2, 3, 4, 5, null, 7, 8, 9, 10};
    const std::vector<std::int64_t> seconds{1, 2, 3, 4, 5};
    const std::vector<std::int64_t> millis{999, 2000, 3001, 0, 0};
    std::vector<std::int16_t> cube(20);
    std::iota(cube.begin(), cube.end(), 0);

    TableBuilder table;
    table.add<double>("x", {0, 1, null, 3, null})
        .add<double>("y", {null, -1, 100, 0.5, 1000})
        .add<float>("mag", {12.3F, 2, NAN, 0.1F, 3})
        .add<std::int32_t>("n", {-7, 0, 1, 1, 12}, fourthNull)
        .add<std::uint8_t>("flag", {1, 0, 4, 5, 255}, lastNull)
        .add<std::int64_t>("id", {4295806720123456789, 4295806720123456790, Signed::min(), Signed::max(), 1}, lastNull)
        .add<std::uint64_t>("u", {0, 1, ~std::uint64_t{0}, std::uint64_t{1} << 63, 1}, lastNull)
        .add({"ok", DataType::Bool}, Chunk::of(std::span(ok), thirdNull.data()))
        .add<std::string_view>("name", {"HD1", "hd_2", "it's", "HD1", "αβγ"}, fourthNull)
        .add({.name = "pos", .unit = "kpc", .shape = {2}}, Chunk::of(std::span(pos)))
        .add({.name = "cube", .type = DataType::Int16, .shape = {2, 2}}, Chunk::of(std::span(cube)))
        .add({"seconds", DataType::Time}, Chunk::of(std::span(seconds), lastNull.data()))
        .add({.name = "millis", .type = DataType::Time, .timeUnit = TimeUnit::Millisecond},
             Chunk::of(std::span(millis)))
        .add({.name = "broken", .unreadableBecause = "it is odd"}, Chunk::of(std::span(pos).first(5)));
    const std::pair<const char*, double> constants[]{{"B", 5},  {"V", 3}, {"B-V", 7}, {"Lz", 1},
                                                     {"LZ", 2}, {"μ", 1}, {"", 10},   {"in", 6}};
    for (const auto& [name, value] : constants) {
        table.add(name, std::vector(5, value));
    }
    return table.build();
}

QString sourceFile(const QString& path) {
    QFile file(qEnvironmentVariable("MILLIARD_SOURCE_DIR") + "/" + path);
    return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string result;
    for (std::size_t time = 0; time < times; ++time) {
        result += text;
    }
    return result;
}

/// As expressions.txt writes it.
std::string outcomeOf(QueriedTable& table, const std::string& text) {
    try {
        const std::string_view type = typeName(table.scope().describe(table.scope().read(text)).type);
        const std::string all = table.valuesOf(text) + " ";
        const std::string first = table.valuesOf({{table.resolved(text)}, 0, 1}) + " ";
        return fmt::format("{}: {}", type, trimmed(all == repeated(first, 5) ? first : all));
    } catch (const ExpressionError& error) {
        return fmt::format("error at {}: {}", error.position(), error.what());
    }
}

Expression drawLeaf() {
    switch (drawInteger(0, 5)) {
    case 0:
        return Expression::literal(drawAwkward());
    case 1:
        return Expression::literal(drawOneOf<Value>({Null(), true, std::int64_t{0}, std::int64_t{1}, std::int64_t{-3},
                                                     INT64_MIN, UINT64_MAX, std::string("it's"), std::string()}));
    case 2:
        return Expression::list({0, 0, drawBetween(-9, 9), 1, -1, 4});
    default:
        return Expression::named(
            drawOneOf({"x", "mag", "n", "id", "u", "ok", "name", "pos", "millis", "B-V", "", "in"}));
    }
}

/// Heeds each function's number of arguments, but not their types.
Expression drawExpression(int depth) {
    if (depth == 0 || drawChance(0.15)) {
        return drawLeaf();
    }
    const Function* function = nullptr;
    do {
        function = &allFunctions()[drawInteger(0, std::ssize(allFunctions()) - 1)];
    } while (!function->usage.empty() && drawChance(0.7));
    const std::size_t count =
        std::min<std::size_t>(function->fewestArguments + drawInteger(0, 2), function->mostArguments);
    const Expression call =
        Expression::call(function->name, drawMany(count, [=] { return drawExpression(depth - 1); }));
    // The parser makes a literal of a minus before a number.
    return call.isCallOf("-", 1) && call.arguments()[0].kind() == Expression::Kind::Literal ? call.arguments()[0]
                                                                                            : call;
}

std::string rowByRow(const Table& table, const Step& step) {
    Frame frame(table);
    std::string text;
    for (std::int64_t row = 0; row < table.info.rows; ++row) {
        frame.moveTo({row, 1});
        const Chunk chunk = frame.evaluate(step);
        for (std::size_t index = 0; index < chunk.size; ++index) {
            text += " " + toText(valueAt(chunk, index));
        }
    }
    return text.erase(0, 1);
}

} // namespace

class TestExpressions : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void results_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        for (const QString& line : sourceFile("tests/core/expr/expressions.txt").split('\n', Qt::SkipEmptyParts)) {
            if (!line.startsWith('#')) {
                QTest::newRow(qUtf8Printable(line.section(" => ", 0, 0)))
                    << line.section(" => ", 0, 0) << line.section(" => ", 1);
            }
        }
    }

    void results() {
        QFETCH(const QString, text);
        QFETCH(const QString, expected);
        const std::string outcome = outcomeOf(m_table, text.toStdString());
        if (expected.startsWith("error")) {
            VERIFY_CONTAINS(outcome, expected.section(": ", 0, 0).toStdString() + ":");
            VERIFY_CONTAINS(outcome, expected.section(": ", 1).toStdString());
            return;
        }
        COMPARE_TEXT(outcome, expected.toStdString());
        const Expression expression = Expression::parse(text.toStdString());
        QVERIFY(Expression::parse(expression.text()) == expression);
    }

    void everyFunctionHasACase() {
        const QString cases = sourceFile("tests/core/expr/expressions.txt");
        for (const Function& function : allFunctions()) {
            QVERIFY2(function.usage.empty() || cases.contains(QString::fromStdString(function.name) + "("),
                     function.name.c_str());
        }
    }

    void printingAddsOnlyTheBracketsThatMatter() {
        COMPARE_TEXT(Expression::parse("((a+b))*(c)-(d-e)").text(), "(a + b) * c - (d - e)");
        COMPARE_TEXT(Expression::parse("a&&!(b||c==1.0)").text(), "a and not (b or c = 1.0)");
        COMPARE_TEXT(quotedName("a`b"), "`a``b`");
        COMPARE_TEXT(quotedName("B−V"), "`B−V`");
    }

    void whatIsPrintedParsesBack() {
        checkProperty(
            [] {
                const Expression expression = drawExpression(4);
                RC_ASSERT(Expression::parse(expression.text()).text() == expression.text());
                RC_ASSERT(Expression::parse(expression.text()).digest().hex() == expression.digest().hex());
            },
            1000);
    }

    void anyTextIsReadOrRefused() {
        checkProperty(
            [this] {
                std::string text = drawExpression(3).text();
                for (std::int64_t edits = drawInteger(1, 3); edits > 0; --edits) {
                    text.replace(
                        drawInteger(0, std::ssize(text)), drawInteger(0, 2),
                        drawOneOf({"", "(", ")", "[", "'", "`", ",", ".", "-", "0x", "e", " not ", "\xE2\x88"}));
                }
                try {
                    const Expression expression = m_table.scope().read(text);
                    RC_ASSERT(Expression::parse(expression.text()).digest().hex() == expression.digest().hex());
                } catch (const ExpressionError& error) {
                    RC_ASSERT(error.position() <= text.size());
                }
            },
            1000);
    }

    void resultsDependOnNeitherChunksNorFilters() {
        checkProperty(
            [this] {
                const Expression expression = drawExpression(2);
                StepPtr step;
                if (errorOf([&] { step = compile(expression, m_rows->info); }) != "no error") {
                    RC_DISCARD("the types do not suit");
                }
                RC_LOG() << expression.text();
                RC_ASSERT(m_table.valuesOf({{expression}}) == rowByRow(*m_rows, *step));
                RC_ASSERT(m_table.valuesOf({{expression}}, "pos[0] from 3 to 7") ==
                          m_table.valuesOf({{expression}, 1, 3}));
            },
            500);
    }

    void errorsCountCharactersForPeople() {
        COMPARE_TEXT(ExpressionError("oops", 5).describeIn("μ + z"), "oops, at character 5 of \"μ + z\"");
    }

    void definitionsAreWrittenOut() {
        const Scope scope(m_rows->info,
                          {{"colour", Expression::parse("B - V")}, {"twice", Expression::parse("2 * Colour")}});
        COMPARE_TEXT(scope.resolve(Expression::parse("TWICE^2")).text(), "(2 * (B - V))^2");
        COMPARE_TEXT(scope.read("TWICE + MAG").text(), "twice + mag");
        COMPARE_TEXT(scope.describe(Expression::named("colour")).description, "B - V");
        COMPARE_TEXT(scope.describe(Expression::parse("pos[0]")).unit, "kpc");
    }

    void cyclesAreRefused() {
        const Scope scope(m_rows->info, {{"p", Expression::parse("q + 1")}, {"q", Expression::parse("x * p")}});
        COMPARE_TEXT(errorOf([&] { scope.read("p"); }), "p is defined in terms of itself");
    }

    void definitionsCannotGrowPastTheLimits() {
        const auto errorOfChain = [this](int links, const std::string& step) {
            std::vector<Definition> chain{{"d0", Expression::named("x")}};
            for (int link = 0; link < links; ++link) {
                chain.push_back(
                    {fmt::format("d{}", link + 1), Expression::parse(fmt::format(fmt::runtime(step), link))});
            }
            return errorOf([&] { Scope(m_rows->info, chain).read(chain.back().name); });
        };
        VERIFY_CONTAINS(errorOfChain(60, "d{0} * d{0}"), "more than 200000 parts");
        VERIFY_CONTAINS(errorOfChain(limits::expressionDepth + 1, "d{0}"), "more than 1000 deep");
    }

    void textBeyondTheLimitsIsRefused() {
        constexpr std::size_t many = 100'000;
        for (const std::string& text :
             {repeated("(", many), repeated("-", many), repeated("not ", many), repeated("abs(", many),
              repeated("x^", many), repeated("x+", many) + "x", "pos" + repeated("[0]", many)}) {
            VERIFY_CONTAINS(outcomeOf(m_table, text), "nested more than 1000 deep");
        }
        VERIFY_CONTAINS(outcomeOf(m_table, "x in (" + repeated("1,", 2 * many) + "1)"), "more than 200000 parts");
        VERIFY_CONTAINS(outcomeOf(m_table, repeated("1", limits::expressionBytes + 1)), "at most 16777216 bytes");
    }

    void theDeepestExpressionWorks() {
        Expression deepest = Expression::named("n");
        for (int depth = 1; depth < limits::expressionDepth; ++depth) {
            deepest = Expression::call("-", {Expression::literal(std::int64_t{0}), deepest});
        }
        COMPARE_TEXT(m_table.valuesOf(deepest.text()), "7 0 -1 null -12");
    }

    void aLongListOfIdsWorks() {
        std::string ids = "4295806720123456790";
        for (int id = 0; id < 20'000; ++id) {
            ids += fmt::format(",{}", id);
        }
        COMPARE_TEXT(m_table.valuesOf("name", "id in (" + ids + ")"), "hd_2");
    }

    void theManualListsEveryFunction() {
        COMPARE_TEXT(sourceFile("docs/functions.md").toStdString(), script::functionsPage());
    }

private:
    std::shared_ptr<const Table> m_rows = fiveRows();
    QueriedTable m_table{m_rows};
};

QTEST_GUILESS_MAIN(TestExpressions)
#include "tst_expressions.moc"
