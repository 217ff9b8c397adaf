#pragma once

#include "core/expr/expression.h"
#include "core/expr/frame.h"

#include <map>

namespace milliard {

/// Groups by a text expression. It fails as soon as there are more values than limits::categories.
struct CategoriesRequest {
    Expression expression;
};

struct Categories {
    std::map<std::string, std::int64_t, std::less<>> counts;
};

class CategoriesBuilder {
public:
    CategoriesBuilder(const CategoriesRequest& request, const TableInfo& table, std::size_t workers);

    void add(Frame& frame, std::size_t worker);
    Categories result(double scale) const;

private:
    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    using Counts = std::unordered_map<std::string, std::int64_t, TextHash, std::equal_to<>>;

    void checkCount(std::size_t categories) const;

    Expression m_expression;
    StepPtr m_text;
    std::vector<Counts> m_parts;
};

} // namespace milliard
