#pragma once

#include "core/expr/scope.h"

#include <array>
#include <map>

namespace milliard {

enum class TableId : int {};

/// Something that is drawn over a view's bins.
struct LayerSettings {
    enum class Kind : std::uint8_t { Contours, Arrows, Ellipses, Median, Markers, Line, Function, Clumps };
    static constexpr std::array<std::string_view, 8> kindNames{"contours", "arrows", "ellipses", "median",
                                                               "markers",  "line",   "function", "clumps"};

    enum class Part : std::uint8_t { X, Y, Where, Colour, Size, XError, YError, UpperLimit, Order };
    static constexpr std::array<std::string_view, 9> partNames{"x",       "y",       "where",       "colour", "size",
                                                               "x-error", "y-error", "upper-limit", "by"};

    static constexpr int mostDetail = 200;

    Kind kind = Kind::Contours;
    /// The components of a velocity, or a function of x.
    std::vector<Expression> arguments;
    /// Without Where, a layer shows all rows and each visible selection. X and Y stand in for the view's axes.
    std::map<Part, Expression> parts;
    /// Markers and lines can show another table, whose names all their expressions then use.
    std::optional<TableId> table;
    /// The number of contours, or about that of cells across the view; 0 for the usual.
    int detail = 0;
    /// As 0xRRGGBB.
    std::optional<std::uint32_t> ink;

    std::string_view name() const { return kindNames.at(static_cast<std::size_t>(kind)); }
    bool showsRows() const { return kind == Kind::Markers || kind == Kind::Line; }
    bool showsVelocities() const { return kind == Kind::Arrows || kind == Kind::Ellipses; }
    bool takes(Part part) const;
    std::optional<Expression> part(Part which) const;

    /// Those that name columns.
    void forEachExpression(const std::function<void(Expression&)>& visit);
    /// Throws Error unless it can be drawn from that table, in a view of so many dimensions.
    void check(const Scope& scope, std::size_t dimensions) const;
    std::string script() const;
};

/// Of a table whose one column is x.
Scope functionScope();
std::vector<double> functionValues(const Expression& function, std::span<const double> xs);

} // namespace milliard
