// Functions between positions and HEALPix cells.

#include "core/sky/healpix.h"

#include "core/base/error.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/expr/healpix_kernel.h"

namespace milliard {
namespace {

int orderIn(const StepPtr& step) {
    const auto* order = step->constant ? std::get_if<std::int64_t>(&*step->constant) : nullptr;
    if (order == nullptr || *order < 0 || *order > healpix::finestOrder) {
        fail("the order must be a whole number from 0 to {}", healpix::finestOrder);
    }
    return static_cast<int>(*order);
}

/// The costly part, which all functions of one position share.
StepPtr sheetCells(const StepPtr& longitude, const StepPtr& latitude) {
    return kernelStep("sheet cell", DataType::UInt64, toLikeFloats(longitude, latitude),
                      [](std::span<const Chunk> inputs, ChunkBuffer& output) {
                          const std::span<std::uint64_t> cells = output.values<std::uint64_t>(inputs[0].size);
                          healpix::locate(inputs[0], inputs[1], cells.data());
                          return Chunk::of(cells);
                      });
}

StepPtr nestedCell(const Arguments& arguments) {
    const int order = orderIn(arguments[0]);
    const Kernel kernel = [order](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<const std::uint64_t> cells = inputs[0].values<std::uint64_t>();
        const std::span<std::int64_t> numbers = output.values<std::int64_t>(cells.size());
        const std::span<std::uint8_t> nulls = output.nulls(cells.size());
        healpix::number(cells, order, numbers.data());
        std::ranges::transform(cells, nulls.begin(), [](std::uint64_t cell) { return cell >> 63; });
        return Chunk::of(numbers, nulls.data());
    };
    return kernelStep(fmt::format("healpix {}", order), DataType::Int64, {sheetCells(arguments[1], arguments[2])},
                      kernel);
}

template <int Shift>
StepPtr sheetCoordinate(const Arguments& arguments) {
    const Kernel kernel = [](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<double> places = output.values<double>(inputs[0].size);
        healpix::place(inputs[0].values<std::uint64_t>(), Shift, places.data());
        return Chunk::of(places);
    };
    return kernelStep(fmt::format("sheet {}", Shift), DataType::Float64, {sheetCells(arguments[0], arguments[1])},
                      kernel);
}

/// `ofCell(order, cell)` sees only numbers that are cells of that order. The others give null.
template <class Result, class OfCell>
Function ofCellNumber(const std::string& name, std::string help, OfCell ofCell) {
    const auto build = [=](const Arguments& arguments) {
        const int order = orderIn(arguments[0]);
        if (!isInteger(arguments[1]->type)) {
            fail("a HEALPix cell is an integer");
        }
        const Kernel kernel = [=](std::span<const Chunk> inputs, ChunkBuffer& output) {
            const std::span<Result> results = output.values<Result>(inputs[0].size);
            const std::span<std::uint8_t> nulls = mergedNulls(inputs, output);
            for (std::size_t row = 0; row < results.size(); ++row) {
                const std::int64_t cell = inputs[0].values<std::int64_t>()[row];
                nulls[row] |= cell < 0 || cell >= healpix::cellCount(order) ? 1 : 0;
                results[row] = nulls[row] != 0 ? nullValue<Result>() : ofCell(order, cell);
            }
            return Chunk::of(results, std::is_integral_v<Result> ? nulls.data() : nullptr);
        };
        return kernelStep(fmt::format("{} {}", name, order), dataTypeOf<Result>(), {widened(arguments[1])}, kernel);
    };
    return {name, 2, 2, name + "(order, cell)", std::move(help), build};
}

} // namespace

std::vector<Function> healpixFunctions() {
    return {
        {"healpix", 3, 3, "healpix(order, ra, dec)", "the number of the nested HEALPix cell", nestedCell},
        {"healpix_x", 2, 2, "healpix_x(ra, dec)", "from 0 to 4, across HEALPix's twelve faces laid out as squares",
         sheetCoordinate<0>},
        {"healpix_y", 2, 2, "healpix_y(ra, dec)", "from 0 to 3, up those faces", sheetCoordinate<32>},
        ofCellNumber<double>("healpix_lon", "the longitude of a nested cell's centre",
                             [](int order, std::int64_t cell) { return healpix::centreOf(order, cell).longitude; }),
        ofCellNumber<double>("healpix_lat", "the latitude of a nested cell's centre",
                             [](int order, std::int64_t cell) { return healpix::centreOf(order, cell).latitude; }),
        ofCellNumber<std::int64_t>("ring_to_nested", "the nested number of a cell that is numbered by rings",
                                   healpix::nestedFromRing),
    };
}

} // namespace milliard
