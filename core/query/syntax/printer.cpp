#include "core/query/syntax/printer.h"

#include "core/query/syntax/tokens.h"

#include <fmt/ranges.h>

namespace milliard::adql {
namespace {

std::string literalText(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return quotedText(*text);
    }
    if (const auto* real = std::get_if<double>(&value)) {
        return realText(*real);
    }
    return value == Value() ? "NULL" : toText(value);
}

bool isOperation(const Term& term) {
    return term.kind == Term::Kind::Chain ||
           (term.kind == Term::Kind::Call && (term.sort == Sort::Condition || term.name == "-"));
}

std::string operationText(const Term& term, const std::vector<std::string>& operands) {
    const std::string& name = term.name;
    if (term.kind == Term::Kind::Chain) {
        std::string text = operands[0];
        for (std::size_t at = 0; at < name.size(); ++at) {
            text += fmt::format(" {} {}", name[at] == '|' ? "||" : name.substr(at, 1), operands[at + 1]);
        }
        return text;
    }
    if (name == "-" || name == "NOT") {
        return (name == "-" ? "-" : "NOT ") + operands[0];
    }
    if (name == "IS NULL") {
        return operands[0] + " IS NULL";
    }
    if (name == "BETWEEN") {
        return fmt::format("{} BETWEEN {} AND {}", operands[0], operands[1], operands[2]);
    }
    if (name == "IN") {
        return fmt::format("{} IN ({})", operands[0], fmt::join(std::span(operands).subspan(1), ", "));
    }
    // ADQL has both != and <>, but DaCHS knows only the first.
    return fmt::format("{}", fmt::join(operands, " " + name + " "));
}

} // namespace

std::string textOf(const Term& term, const std::function<std::string(const Term&)>& columnText) {
    if (term.kind == Term::Kind::Literal || term.kind == Term::Kind::Column) {
        return term.kind == Term::Kind::Column ? columnText(term) : literalText(term.value);
    }
    std::vector<std::string> operands;
    for (const Term& argument : term.arguments) {
        const std::string text = textOf(argument, columnText);
        operands.push_back(isOperation(term) && isOperation(argument) ? "(" + text + ")" : text);
    }
    if (term.kind == Term::Kind::Cast) {
        return fmt::format("CAST({} AS {}{})", operands[0], term.name == "DOUBLE" ? "DOUBLE PRECISION" : term.name,
                           term.value == Value() ? "" : "(" + toText(term.value) + ")");
    }
    return isOperation(term) ? operationText(term, operands)
                             : fmt::format("{}({})", term.name, fmt::join(operands, ", "));
}

std::string realText(double number) {
    const std::string text = fmt::format("{}", number);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace milliard::adql
