#pragma once

#include "tests/app/window_driver.h"
#include "tests/support/files.h"
#include "widgets/look/wording.h"

#include <fmt/format.h>

namespace milliard::test {

inline std::vector<std::int64_t> selectedIds(WindowDriver& driver, const std::string& column) {
    const TableState& table = *driver.session.table();
    std::vector<std::int64_t> ids;
    driver.engine.await({table.table, table.where(driver.session.selection()->selection.condition()),
                         RowsRequest{{Expression::named(column)}}},
                        {}, [&](const Batch& batch) {
                            std::ranges::copy(batch.columns[0].values<std::int64_t>(), std::back_inserter(ids));
                        });
    return ids;
}

/// A window on the whole-numbered points of a 10 × 10 square, where the row at (x, y) has the id 10 y + x.
/// Its views are x against y, and a histogram of z = x + y.
class SquareDriver : public WindowDriver {
public:
    SquareDriver() {
        std::string text = "id,x,y,z,kind\n";
        for (int id = 0; id < 100; ++id) {
            text +=
                fmt::format("{},{},{},{},{}\n", id, id % 10, id / 10, id % 10 + id / 10, id < 3 ? "rare" : "common");
        }
        folder.put("square.csv", text);
        window.files().open(qt((folder / "square.csv").string()));
        settle();
    }

    QPoint at(double x, double y) const { return pixelOf(view(0), {x, y}); }
    std::string selected() { return fmt::format("{}", fmt::join(selectedIds(*this, "id"), " ")); }

    Folder folder;
};

} // namespace milliard::test
