#pragma once

#include "app/cli/context.h"

namespace milliard::cli {

/// Asks what a density view or a histogram of 1024 pixels a side would ask.
class StandInView {
public:
    /// One axis or two. Samples them, as a view does first.
    StandInView(Context& context, Engine& engine, std::vector<Expression> axes);
    ~StandInView() { m_watch.request_stop(); }

    StandInView(StandInView&&) = default;

    const Box& home() const { return m_home; }
    const Expression& axis(std::size_t index) const { return m_axes[index]; }

    Query query(const Box& viewport) const;
    /// For a selection's layer.
    Query query(const Expression& selection) const;

private:
    TableRef m_table;
    std::optional<Expression> m_where;
    std::vector<Expression> m_axes;
    std::vector<Profile> m_profiles;
    bool m_isInteger;
    Box m_home;
    std::stop_source m_watch;
};

/// "g_mag", or "bp_rp,g_mag". Only a comma outside all brackets parts two axes.
std::vector<Expression> axesIn(Context& context, const std::string& text);

/// The centre of the fullest or the emptiest of a density grid's squares of `side` bins, among those that hold rows.
enum class Extreme : bool { Sparsest, Densest };
Point findExtreme(const Grid& grid, std::int64_t side, Extreme extreme);

} // namespace milliard::cli
