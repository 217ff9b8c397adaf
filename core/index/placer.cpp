#include "core/index/placer.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/index/placer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

template <class T>
void toUnitsFrom(PlaneTree::Scale scale, std::int64_t corner, std::span<const T> values, std::int64_t* units) {
    const Doubles perUnit = splat(std::ldexp(1.0, -static_cast<int>(scale.unitLevel)));
    const Doubles step = splat(scale.quantum.step);
    const Doubles origin = splat(scale.quantum.origin);
    const auto edge = [&](Doubles n) HWY_ATTR { return hn::Add(origin, hn::Mul(hn::Sub(n, splat(0.5)), step)); };
    const auto oneIf = [](Mask holds) HWY_ATTR { return hn::IfThenElseZero(holds, splat(1)); };
    for (std::size_t row = 0; row < values.size(); row += lanes) {
        prefetch(&values[row]);
        const std::size_t left = values.size() - row;
        Doubles x = left >= lanes ? load(&values[row]) : loadPadded(&values[row], left, 0);
        if (scale.quantum.step > 0) {
            // Quantum::coordinateOf.
            const Doubles guess = hn::Floor(hn::Add(hn::Div(hn::Sub(x, origin), step), splat(0.5)));
            x = hn::Add(hn::Sub(guess, oneIf(hn::Lt(x, edge(guess)))),
                        oneIf(hn::Ge(x, edge(hn::Add(guess, splat(1))))));
        }
        Doubles whole = hn::Floor(hn::Mul(x, perUnit));
        // A tiny negative coordinate may have been scaled to zero.
        whole = hn::Sub(whole, oneIf(hn::And(hn::Lt(x, splat(0)), hn::Eq(whole, splat(0)))));
        const Doubles offset = hn::Sub(whole, splat(static_cast<double>(corner)));
        // Adding 2^52 leaves a small whole number in the low bits.
        const Words bits =
            hn::Xor(hn::BitCast(words, hn::Add(offset, splat(0x1p52))), hn::BitCast(words, splat(0x1p52)));
        const Mask isOutside = hn::Not(isWithin(offset, {0, (1LL << PlaneTree::rootBits) - 1}));
        hn::StoreU(hn::Or(bits, hn::BitCast(words, hn::VecFromMask(doubles, isOutside))), words,
                   reinterpret_cast<std::uint64_t*>(units + row));
    }
}

/// In units from `corner`, and -1 for a value that is not within the root. It writes whole vectors.
void toUnits(PlaneTree::Scale scale, std::int64_t corner, const Chunk& values, std::int64_t* units) {
    values.type == DataType::Float32 ? toUnitsFrom(scale, corner, values.values<float>(), units)
                                     : toUnitsFrom(scale, corner, values.values<double>(), units);
}

/// Lists the rows that may be loose, and returns their number. It reads and writes whole vectors.
std::size_t descend(Hop root, const Hop* tables, std::span<const std::int64_t> x, const std::int64_t* y,
                    Placement* placements, std::uint64_t* doubtful) {
    const hn::RebindToSigned<decltype(words)> signedWords;
    const auto all = [](std::uint64_t value) HWY_ATTR { return hn::Set(words, value); };
    // A Hop's members, by their places in its eight bytes.
    const auto tableOf = [&](Words hop) HWY_ATTR { return hn::And(hop, all(UINT32_MAX)); };
    const auto bucketOf = [&](Words hop) HWY_ATTR { return hn::And(hop, all(std::uint64_t{UINT16_MAX} << 32)); };
    const auto bitsOf = [&](Words hop) HWY_ATTR { return hn::And(hn::ShiftRight<48>(hop), all(UINT8_MAX)); };
    const auto shiftOf = [](Words hop) HWY_ATTR { return hn::ShiftRight<56>(hop); };

    std::size_t found = 0;
    for (std::size_t row = 0; row < x.size(); row += lanes) {
        const Words across = hn::BitCast(words, hn::LoadU(signedWords, &x[row]));
        const Words upwards = hn::BitCast(words, hn::LoadU(signedWords, y + row));
        const auto digits = [&](Words shift, Words bits) HWY_ATTR {
            const Words mask = hn::Sub(hn::Shl(all(1), bits), all(1));
            return hn::Or(hn::Shl(hn::And(hn::Shr(across, shift), mask), bits), hn::And(hn::Shr(upwards, shift), mask));
        };
        const auto next = [&](Words hop) HWY_ATTR {
            return hn::GatherIndex(words, reinterpret_cast<const std::uint64_t*>(tables),
                                   hn::BitCast(signedWords, hn::Add(tableOf(hop), digits(shiftOf(hop), bitsOf(hop)))));
        };
        // Two hops reach most leaves, and are cheaper than a branch that is guessed wrong.
        Words hop = next(next(all(std::bit_cast<std::uint64_t>(root))));
        while (!hn::AllTrue(words, hn::Eq(bitsOf(hop), all(0)))) {
            hop = next(hop);
        }
        hn::StoreU(hn::Or(bucketOf(hop), digits(shiftOf(hop), all(positionBits))), words,
                   reinterpret_cast<std::uint64_t*>(placements + row));
        const auto isDoubtful = hn::Or(hn::TestBit(hn::Or(across, upwards), all(1ULL << 63)),
                                       hn::TestBit(hop, all(std::uint64_t{Hop::hasSpike} << 32)));
        if (HWY_UNLIKELY(!hn::AllFalse(words, isDoubtful))) {
            found += storeWhere(
                hn::RebindMask(doubles, hn::And(isDoubtful, hn::FirstN(words, std::min(lanes, x.size() - row)))),
                hn::Iota(words, row), doubtful + found);
        }
    }
    return found;
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {

HWY_EXPORT(toUnits);
HWY_EXPORT(descend);

Placer::Placer(const PlaneTree& tree) : m_tree(tree), m_root(hopOf(0)) {}

int Placer::heightOf(std::size_t node, int most) const {
    int height = 0;
    for (std::size_t child = 0; child < 4 && height < most && !m_tree.nodes[node].isLeaf(); ++child) {
        height = std::max(height, 1 + heightOf(m_tree.nodes[node].firstChild + child, most - 1));
    }
    return height;
}

bool Placer::holdsSpike(const PlaneTree::Node& leaf) const {
    const Patch patch = m_tree.patchOf(leaf, 1);
    const auto isBefore = [&](Point spike) { return patch.x.binOf(spike.x) < 0; };
    for (auto spike = std::ranges::partition_point(m_tree.spikes, isBefore);
         spike != m_tree.spikes.end() && patch.x.binOf(spike->x) < 2; ++spike) {
        if (patch.y.binOf(spike->y) >> 1 == 0) {
            return true;
        }
    }
    return false;
}

Hop Placer::hopOf(std::size_t node) {
    const PlaneTree::Node& place = m_tree.nodes[node];
    const int bits = heightOf(node, node == 0 ? 8 : 5);
    const Hop hop{static_cast<std::uint32_t>(m_tables.size()),
                  static_cast<std::uint16_t>(place.bucket | (place.isLeaf() && holdsSpike(place) ? Hop::hasSpike : 0)),
                  static_cast<std::uint8_t>(bits),
                  static_cast<std::uint8_t>(place.bits() - (place.isLeaf() ? positionBits : bits))};
    m_tables.resize(m_tables.size() + (std::size_t{1} << (2 * bits)), hop);
    if (!place.isLeaf()) {
        fillTable(hop, node, bits, 0, 0);
    }
    return hop;
}

/// For the square of 2^bits entries a side that `node` covers.
void Placer::fillTable(const Hop& owner, std::size_t node, int bits, std::size_t column, std::size_t row) {
    const std::size_t side = std::size_t{1} << bits;
    if (bits == 0 || m_tree.nodes[node].isLeaf()) {
        const Hop hop = hopOf(node);
        for (std::size_t each = column; each < column + side; ++each) {
            std::fill_n(&m_tables[owner.table + (each << owner.bits) + row], side, hop);
        }
        return;
    }
    for (std::size_t child = 0; child < 4; ++child) {
        fillTable(owner, m_tree.nodes[node].firstChild + child, bits - 1, column + child / 2 * side / 2,
                  row + child % 2 * side / 2);
    }
}

std::optional<std::size_t> Placer::spikeAt(Point values) const {
    const Point place{m_tree.scales[0].quantum.coordinateOf(values.x), m_tree.scales[1].quantum.coordinateOf(values.y)};
    const auto found = std::lower_bound(m_tree.spikes.begin(), m_tree.spikes.end(), place);
    if (found == m_tree.spikes.end() || *found != place) {
        return std::nullopt;
    }
    return PlaneTree::zoneBuckets + (found - m_tree.spikes.begin());
}

std::size_t Placer::zoneOf(std::size_t axis, double value, std::int64_t units) const {
    using enum PlaneTree::Zone;
    const auto isBelow = [&] { return value <= m_tree.scales[axis].extentOf(corner(axis), corner(axis)).values.high; };
    return static_cast<std::size_t>(units >= 0          ? Root
                                    : std::isnan(value) ? Null
                                    : std::isinf(value) ? (value < 0 ? MinusInfinity : Infinity)
                                    : isBelow()         ? Below
                                                        : Above);
}

void Placer::place(const Chunk& x, const Chunk& y, std::span<Placement, maxChunkRows> placements,
                   std::span<LooseExtents> loose) const {
    std::array<std::int64_t, maxChunkRows> across;
    std::array<std::int64_t, maxChunkRows> upwards;
    std::array<std::uint64_t, maxChunkRows> doubtful;
    HWY_DYNAMIC_DISPATCH(toUnits)(m_tree.scales[0], corner(0), x, across.data());
    HWY_DYNAMIC_DISPATCH(toUnits)(m_tree.scales[1], corner(1), y, upwards.data());
    const std::size_t count = HWY_DYNAMIC_DISPATCH(descend)(m_root, m_tables.data(), {across.data(), x.size},
                                                            upwards.data(), placements.data(), doubtful.data());

    const auto valueAt = [](const Chunk& values, std::size_t row) {
        return values.type == DataType::Float32 ? values.values<float>()[row] : values.values<double>()[row];
    };
    for (const std::size_t row : std::span(doubtful).first(count)) {
        const Point values{valueAt(x, row), valueAt(y, row)};
        std::optional<std::size_t> bucket = spikeAt(values);
        if (!bucket && (across[row] | upwards[row]) < 0) {
            bucket = zoneOf(0, values.x, across[row]) * PlaneTree::zonesPerAxis + zoneOf(1, values.y, upwards[row]);
        }
        placements[row].bucket = static_cast<std::uint32_t>(bucket.value_or(placements[row].bucket % Hop::hasSpike));
        if (bucket) {
            loose[*bucket][0].add(values.x);
            loose[*bucket][1].add(values.y);
        }
    }
}

} // namespace milliard
#endif
