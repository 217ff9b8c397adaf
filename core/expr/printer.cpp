#include "core/base/overloaded.h"
#include "core/base/text.h"
#include "core/expr/expression.h"
#include "core/expr/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace milliard {
namespace {

using syntax::Precedence;

struct Printed {
    std::string text;
    Precedence precedence = Precedence::Atom;
};

Printed print(const Expression& expression);

std::string operand(const Expression& expression, Precedence loosest) {
    const Printed printed = print(expression);
    return printed.precedence < loosest ? "(" + printed.text + ")" : printed.text;
}

std::string comparand(const Expression& expression) {
    return operand(expression, syntax::tighterThan(Precedence::ComparisonKind));
}

std::string commaSeparated(std::span<const Expression> expressions) {
    std::string text;
    for (const Expression& expression : expressions) {
        text += (text.empty() ? "" : ", ") + expression.text();
    }
    return text;
}

std::string inQuotes(std::string_view text, char quote) {
    std::string result(1, quote);
    result.reserve(text.size() + 2);
    for (std::size_t end = 0; (end = text.find(quote)) != std::string_view::npos; text.remove_prefix(end + 1)) {
        result.append(text.substr(0, end + 1)) += quote;
    }
    result.append(text) += quote;
    return result;
}

std::string realText(double number) {
    if (std::isinf(number)) {
        return number < 0 ? "-1e999" : "1e999";
    }
    const std::string text = fmt::format("{}", number);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

Printed printLiteral(const Value& value) {
    const std::string text = std::visit(Overloaded{[](const std::string& string) { return inQuotes(string, '\''); },
                                                   [](double number) { return realText(number); },
                                                   [&](const auto&) { return toText(value); }},
                                        value);
    return {text, text.starts_with('-') ? Precedence::Sign : Precedence::Atom};
}

Printed printInfix(const syntax::Infix& infix, const Expression& left, const Expression& right) {
    const Precedence own = infix.precedence;
    if (own == Precedence::Power) {
        return {operand(left, Precedence::Atom) + "^" + operand(right, Precedence::Sign), own};
    }
    return {fmt::format("{} {} {}", own == Precedence::ComparisonKind ? comparand(left) : operand(left, own),
                        infix.function, operand(right, syntax::tighterThan(own))),
            own};
}

Printed printCall(const Expression& call) {
    const std::span<const Expression> arguments = call.arguments();
    if (const syntax::Infix* infix = syntax::findInfix(call.name()); infix != nullptr && arguments.size() == 2) {
        return printInfix(*infix, arguments[0], arguments[1]);
    }
    if (call.isCallOf("not", 1)) {
        const Expression& inner = arguments[0];
        if (inner.isCallOf("is null", 1) || inner.isCallOf("is true", 1)) {
            return {comparand(inner.arguments()[0]) + " is not" + inner.name().substr(2), Precedence::ComparisonKind};
        }
        return {"not " + comparand(inner), Precedence::Not};
    }
    if (call.isCallOf("is null", 1) || call.isCallOf("is true", 1)) {
        return {comparand(arguments[0]) + " " + call.name(), Precedence::ComparisonKind};
    }
    if (call.isCallOf("-", 1)) {
        return {"-" + operand(arguments[0], Precedence::Power), Precedence::Sign};
    }
    if (call.isCallOf("from", 3)) {
        return {
            fmt::format("{} from {} to {}", comparand(arguments[0]), comparand(arguments[1]), comparand(arguments[2])),
            Precedence::ComparisonKind};
    }
    if (call.name() == "in" && arguments.size() > 1) {
        return {fmt::format("{} in ({})", comparand(arguments[0]), commaSeparated(arguments.subspan(1))),
                Precedence::ComparisonKind};
    }
    if (call.isCallOf("[]", 2)) {
        return {fmt::format("{}[{}]", operand(arguments[0], Precedence::Atom), arguments[1].text())};
    }
    return {fmt::format("{}({})", call.name(), commaSeparated(arguments))};
}

Printed print(const Expression& expression) {
    switch (expression.kind()) {
    case Expression::Kind::Literal:
        return printLiteral(expression.value());
    case Expression::Kind::Name:
        return {quotedName(expression.name())};
    case Expression::Kind::List: {
        std::vector<std::string> numbers(expression.numbers().size());
        std::ranges::transform(expression.numbers(), numbers.begin(), realText);
        return {fmt::format("[{}]", fmt::join(numbers, ", "))};
    }
    case Expression::Kind::Call:
        break;
    }
    return printCall(expression);
}

} // namespace

std::string quotedName(std::string_view name) {
    const bool isPlain = !name.empty() && !syntax::isDigit(name[0]) && syntax::wordLength(name) == name.size() &&
                         std::ranges::find(syntax::keywords, lowered(name)) == syntax::keywords.end();
    return isPlain ? std::string(name) : inQuotes(name, '`');
}

std::string Expression::text() const {
    return print(*this).text;
}

} // namespace milliard
