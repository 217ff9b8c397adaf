#include "core/index/plane.h"

#include "core/expr/compile.h"
#include "core/expr/vector_maths.h"

namespace milliard {

Plane::Plane(std::shared_ptr<const Table> table, const Axis& x, const Axis& y, std::optional<Expression> where)
    : table(std::move(table)), where(std::move(where)),
      title(x.expression.isCallOf("healpix_x", 2) && y.expression.isCallOf("healpix_y", 2)
                ? "the sky in " + x.expression.arguments()[0].text() + ", " + x.expression.arguments()[1].text()
                : x.expression.text() + ", " + y.expression.text()) {
    const TableInfo& info = this->table->info;
    const std::array lattices{std::get<LatticeBins>(x.bins), std::get<LatticeBins>(y.bins)};
    coordinates = {compileNumber(x.expression, info), compileNumber(y.expression, info)};
    quanta = {lattices[0].quantum, lattices[1].quantum};
    condition = this->where ? compileCondition(*this->where, info) : nullptr;
    skew = lattices[0].level - lattices[1].level;

    key = this->table->fingerprint.with(info.rows)
              .with(maths::kernelIdentity())
              .with(condition ? condition->key : Digest());
    for (const std::size_t axis : {0, 1}) {
        key = key.with(coordinates[axis]->key).with(quanta[axis].step).with(quanta[axis].origin);
    }
}

} // namespace milliard
