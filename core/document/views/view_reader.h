#pragma once

#include "core/document/navigation.h"
#include "core/document/words.h"
#include "core/document/workspace.h"

namespace milliard {

// Each reads what the settings' script() wrote, as far as the words are its own. They throw Error.

/// Reads the word that names a table.
using TableReader = std::function<const TableState&()>;

const ViewKind& readViewKind(Words& words);
/// After the word for its kind.
ViewSettings readView(Words& words, const ViewKind& kind, const Scope& scope, const TableReader& readTable);
/// After the word `layer`.
LayerSettings readLayer(Words& words, const Scope& scope, const TableReader& readTable);
void readRanges(Words& words, const ViewSettings& view, Navigation& navigation);

/// What ViewKind::read works with.
class ViewReader {
public:
    ViewReader(Words& words, const Scope& scope, TableReader readTable, ViewSettings& view)
        : m_words(words), m_scope(scope), m_readTable(std::move(readTable)), m_view(view) {}

    Words& words() const { return m_words; }
    const Scope& scope() const { return m_scope; }
    ViewSettings& view() const { return m_view; }

    Expression expression();
    AxisSettings axis();
    Interval interval();
    Stretch stretch();

    void readAxes();
    /// The common ones and the kind's own, in any order. `takeOwn` reads one of those, or returns false.
    void readOptions(const std::function<bool()>& takeOwn = {});

private:
    bool takeColouring();
    bool takeLook();

    Words& m_words;
    const Scope& m_scope;
    TableReader m_readTable;
    ViewSettings& m_view;
    std::optional<Stretch> m_stretch;
    std::optional<std::string> m_colourMap;
    std::optional<Interval> m_limits;
};

} // namespace milliard
