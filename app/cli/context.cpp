#include "app/cli/context.h"

#include "app/cli/json.h"
#include "core/base/text.h"
#include "core/document/degree_columns.h"
#include "core/expr/compile.h"
#include "core/formats/formats.h"
#include "core/routing/destinations.h"

namespace milliard::cli {
namespace {

TableRef withWarningsPrinted(const Engine::Opened& opened) {
    clearProgress();
    for (const std::string& warning : opened.warnings) {
        fmt::print(stderr, "milliard: warning: {}\n", warning);
    }
    return opened.table;
}

IfExists ifExists(const CommonOptions& options) {
    return options.force ? IfExists::Replace : IfExists::Refuse;
}

} // namespace

Context::Context(CommonOptions options)
    : m_options(std::move(options)), m_executor(m_options.threads),
      m_engine(m_executor, {.preparation = Tuning::Preparation::None}) {}

std::vector<TableRef> Context::allTables() {
    std::vector<TableRef> tables;
    std::ranges::transform(m_engine.open(m_options.withReadOptions(m_options.source), progress("reading")),
                           std::back_inserter(tables), withWarningsPrinted);
    return tables;
}

const TableRef& Context::table() {
    if (!m_table) {
        m_table = open(m_options.source);
        m_virtualColumns = virtualColumnsOf(m_table);
    }
    return m_table;
}

TableRef Context::open(const std::string& source) {
    return withWarningsPrinted(m_engine.openFirst(m_options.withReadOptions(source), progress("reading")));
}

TableState Context::openNamed(const std::string& text) {
    const std::size_t equals = text.find('=');
    const bool isNamed = equals != std::string::npos && equals > 0 && text.find_first_of("/?#") > equals;
    const std::string source = isNamed ? text.substr(equals + 1) : text;
    const TableRef table = open(source);
    return {.table = table,
            .title = isNamed ? text.substr(0, equals) : Source::parse(source).stem(),
            .virtualColumns = virtualColumnsOf(table)};
}

TableRef Context::derive(const Derivation& derivation, std::string label) {
    return withWarningsPrinted(m_engine.derive(derivation, progress(std::move(label))));
}

std::vector<Definition> Context::virtualColumnsOf(const TableRef& table) {
    return degreeColumns(m_engine, table, progress("reading"));
}

Scope Context::scope() {
    const TableInfo& info = table()->info();
    return Scope(info, m_virtualColumns);
}

Expression Context::read(const std::string& text) {
    return within(text, [&] { return scope().resolve(scope().read(text)); });
}

std::optional<Expression> Context::where() {
    if (m_options.where.empty()) {
        return std::nullopt;
    }
    Expression condition = read(m_options.where);
    within(m_options.where, [&] { return compileCondition(condition, table()->info()); });
    return condition;
}

Answer Context::ask(Request request) {
    Answer answer = m_engine.await({table(), where(), std::move(request), false, false}, progress("scanning"));
    clearProgress();
    return answer;
}

void Context::checkOutput() const {
    if (m_options.output == "-" && m_options.json) {
        fail("standard output cannot take both the table and --json");
    }
    checkAnyDestination(m_options.output, ifExists(m_options));
}

void Context::write(const RowSource& rows) {
    writeAnywhere(rows, m_options.output, ifExists(m_options), m_executor, progress("writing"));
    clearProgress();
}

void Context::writeAndReport(const RowSource& rows) {
    write(rows);
    if (m_options.json) {
        print({{"file", m_options.output}, {"rows", rows.info().rows}});
    } else if (m_options.output != "-") {
        fmt::print("wrote {} rows to {}\n", withCommas(rows.info().rows), m_options.output);
    }
}

} // namespace milliard::cli
