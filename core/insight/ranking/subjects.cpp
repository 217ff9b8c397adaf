#include "core/insight/ranking/subjects.h"

#include "core/document/column_roles.h"
#include "core/document/first_views.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/loops.h"

namespace milliard::ranking {

std::vector<Subject> subjectsOf(const TableState& table, std::span<const Expression> chosen) {
    constexpr std::int64_t longestArray = 8;
    const Scope scope = table.scope();
    std::vector<Subject> subjects;
    const auto add = [&](const Expression& shown, const ColumnInfo& info) {
        subjects.push_back({info.name, shown, scope.resolve(shown), info.type, info.timeUnit, isIdentifier(info),
                            playsRole(info, Role::Magnitude), customaryAxis(scope, shown, kinds::density).isFlipped,
                            subjects.size()});
    };
    for (const Expression& expression : chosen) {
        requireScalar(compile(scope.resolve(expression), scope.table()));
        if (std::ranges::count(subjects, expression, &Subject::shown) == 0) {
            add(expression, scope.describe(expression));
        }
    }
    for (const Definition& column : chosen.empty() ? table.columns() : std::vector<Definition>()) {
        const ColumnInfo info = scope.describe(column.expression);
        if (!info.isArray()) {
            add(column.expression, info);
        } else if (info.shape.size() == 1 && info.shape[0] <= longestArray) {
            for (std::int64_t index = 0; index < info.shape[0]; ++index) {
                add(Expression::call("[]", {column.expression, Expression::literal(index)}), info.element(index));
            }
        }
    }
    return subjects;
}

std::vector<Expression> resolvedOf(std::span<const Subject> subjects) {
    std::vector<Expression> expressions(subjects.size());
    std::ranges::transform(subjects, expressions.begin(), &Subject::resolved);
    return expressions;
}

std::shared_ptr<const Page> drawSample(const Means& means, const std::optional<Expression>& where,
                                       std::vector<Expression> expressions, std::int64_t most,
                                       const Progress& progress) {
    constexpr std::int64_t usualValues = 1 << 23;
    constexpr std::int64_t leastRows = 1024;
    const std::int64_t count = std::min(most, std::max(usualValues / (std::ssize(expressions) + 1), leastRows));
    return means.engine.await({means.table.table, where, SampleRequest{std::move(expressions), count}}, progress)
        .as<Page>();
}

std::span<const double> numbersOf(const Chunk& values, ChunkBuffer& buffer) {
    return (values.type == DataType::Float64 ? values : loops::toFloat64(values, buffer)).values<double>();
}

std::vector<double> sortedExcerpt(std::span<const double> values, std::size_t most) {
    std::vector<double> excerpt;
    // The first finite value of each stretch, so that a column that is mostly null still gives many.
    for (std::size_t stretch = 0; stretch < most; ++stretch) {
        const auto end = values.begin() + static_cast<std::ptrdiff_t>((stretch + 1) * values.size() / most);
        const auto found = std::find_if(values.begin() + static_cast<std::ptrdiff_t>(stretch * values.size() / most),
                                        end, [](double value) { return std::isfinite(value); });
        if (found != end) {
            excerpt.push_back(*found);
        }
    }
    std::ranges::sort(excerpt);
    return excerpt;
}

} // namespace milliard::ranking
