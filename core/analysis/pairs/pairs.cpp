#include "core/analysis/pairs/pairs.h"

namespace milliard {

Pairs kept(const Pairs& pairs, Keep keep, const ChosenRows& left, const ChosenRows& right, const Resources& resources,
           const Progress& progress) {
    if (keep == Keep::Inner) {
        return pairs;
    }
    EntrySorter sorter(resources);
    const auto addSingles = [&](const ChosenRows& rows, bool isLeft, const Progress& part) {
        std::vector<bool> hasPartner(static_cast<std::size_t>(rows.info().rows));
        for (const Entry& pair : pairs.values()) {
            hasPartner[isLeft ? pair.major : pair.minor] = true;
        }
        rows.scan(resources, part, [&](Frame& frame, std::size_t worker) {
            PairBuffer singles(sorter, worker, part);
            for (std::size_t index = 0; index < frame.size(); ++index) {
                if (const auto row = static_cast<std::uint64_t>(frame.rowAt(index)); !hasPartner[row]) {
                    singles.add(isLeft ? row : noRow, isLeft ? noRow : row);
                }
            }
            singles.flush();
        });
    };
    if (keep != Keep::Right) {
        addSingles(left, true, progress.part(0, 0.25));
    }
    if (keep == Keep::Right || keep == Keep::Outer) {
        addSingles(right, false, progress.part(0.25, 0.5));
    }
    resources.forEachStretch(keep == Keep::Unmatched ? 0 : pairs.size(), resources.sizes.slice, progress.part(0.5, 0.7),
                             [&](std::size_t first, std::size_t count, std::size_t worker) {
                                 sorter.add(pairs.values().subspan(first, count), worker);
                             });
    return sorter.take(progress.part(0.7, 1));
}

Pairs pairsWhere(const Pairs& pairs, const std::function<bool(std::size_t)>& isWanted, const Resources& resources,
                 const Progress& progress) {
    Pairs wanted(pairs.size(), resources.scratch);
    std::size_t count = 0;
    std::vector<Entry> some;
    for (std::size_t first = 0; first < pairs.size(); first += resources.sizes.slice) {
        progress.report(static_cast<double>(first) / static_cast<double>(pairs.size()));
        some.clear();
        for (std::size_t place = first; place < std::min(first + resources.sizes.slice, pairs.size()); ++place) {
            if (isWanted(place)) {
                some.push_back(pairs[place]);
            }
        }
        wanted.write(std::exchange(count, count + some.size()), some);
    }
    wanted.truncate(count);
    wanted.seal();
    return wanted;
}

void forEachBatch(const Pairs& pairs, const Table& left, const Table& right, const Resources& resources,
                  const Progress& progress,
                  const std::function<void(const Gather&, const Gather&, std::size_t)>& visit) {
    PerWorker<std::array<Gather, 2>> gathers(resources);
    resources.forEachStretch(
        pairs.size(), std::max<std::size_t>(resources.batchRows() / 8, 1), progress,
        [&](std::size_t first, std::size_t count, std::size_t worker) {
            std::vector<std::uint64_t> rows(count);
            std::ranges::transform(pairs.values().subspan(first, count), rows.begin(), &Entry::major);
            gathers[worker][0].aimAt(rows, left);
            std::ranges::transform(pairs.values().subspan(first, count), rows.begin(), &Entry::minor);
            gathers[worker][1].aimAt(rows, right);
            visit(gathers[worker][0], gathers[worker][1], first);
        });
    left.checkIntact();
    right.checkIntact();
}

} // namespace milliard
