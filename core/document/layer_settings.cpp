#include "core/document/layer_settings.h"

#include "core/document/script_word.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/frame.h"
#include "core/table/memory_column.h"

namespace milliard {

bool LayerSettings::takes(Part part) const {
    if (part == Part::Where) {
        return kind != Kind::Function;
    }
    return part == Part::X || part == Part::Y ? showsRows()
                                              : kind == (part == Part::Order ? Kind::Line : Kind::Markers);
}

std::optional<Expression> LayerSettings::part(Part which) const {
    return parts.contains(which) ? std::optional(parts.at(which)) : std::nullopt;
}

void LayerSettings::forEachExpression(const std::function<void(Expression&)>& visit) {
    if (kind != Kind::Function) {
        std::ranges::for_each(arguments, visit);
    }
    for (auto& [part, expression] : parts) {
        visit(expression);
    }
}

void LayerSettings::check(const Scope& scope, std::size_t dimensions) const {
    if (dimensions > 2 && kind != Kind::Arrows) {
        fail("the only layers of a 3-D view are arrows");
    }
    if (showsVelocities() && arguments.size() != dimensions) {
        fail("{} need a velocity along each axis, as in: layer {} vx, vy{}", name(), name(),
             dimensions > 2 ? ", vz" : "");
    }
    if (table && !(part(Part::X) && part(Part::Y))) {
        fail("a layer from another table needs its x and y");
    }
    const Scope names = kind == Kind::Function ? functionScope() : scope;
    for (const Expression& argument : arguments) {
        compileNumber(names.resolve(argument), names.table());
    }
    for (const auto& [part, expression] : parts) {
        const bool isCondition = part == Part::Where || part == Part::UpperLimit;
        (isCondition ? compileCondition : compileNumber)(scope.resolve(expression), scope.table());
    }
}

std::string LayerSettings::script() const {
    std::vector<std::string> texts(arguments.size());
    std::ranges::transform(arguments, texts.begin(), &Expression::text);
    std::string words = fmt::format(" layer {}{}{}", name(), texts.empty() ? "" : " ", scriptList(texts));
    words += table ? fmt::format(" from {}", static_cast<int>(*table)) : "";
    for (const auto& [part, expression] : parts) {
        words += scriptOption(partNames.at(static_cast<std::size_t>(part)), expression.text());
    }
    return words + (detail > 0 ? fmt::format(" detail {}", detail) : "") +
           (ink ? fmt::format(" ink {:06x}", *ink) : "");
}

Scope functionScope() {
    static const TableInfo table{.name = "a function", .columns = {{.name = "x"}}};
    return Scope(table);
}

std::vector<double> functionValues(const Expression& function, std::span<const double> xs) {
    const Table table{functionScope().table(), {std::make_shared<MemoryColumn>(Chunk::of(xs))}};
    const StepPtr step = toFloat64(compileNumber(function, table.info));
    Frame frame(table);
    std::vector<double> values;
    while (values.size() < xs.size()) {
        frame.moveTo({std::ssize(values), std::min(xs.size() - values.size(), maxChunkRows)});
        std::ranges::copy(frame.evaluate(*step).values<double>(), std::back_inserter(values));
    }
    return values;
}

} // namespace milliard
