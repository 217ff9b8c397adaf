#include "core/remote/federation/member_queries.h"

#include "core/base/text.h"
#include "core/query/syntax/printer.h"
#include "core/remote/federation/number_rows.h"

#include <fmt/ranges.h>

#include <QRegularExpression>
#include <algorithm>
#include <map>

namespace milliard::remote {
namespace {

using adql::realText;

/// In degrees. Wider cones would have a site pair most of its rows with every candidate.
constexpr double widestReach = 10;
constexpr std::size_t conesInQuery = 50;

Expression columnAt(const TableRef& table, std::size_t place) {
    const std::vector<ColumnInfo>& columns = table->info().columns;
    if (place >= columns.size()) {
        fail("a node has sent fewer columns than it was asked for");
    }
    return Expression::named(columns[place].name);
}

/// NaN for null.
std::vector<double> numbersIn(Engine& engine, const TableRef& table, std::size_t place, const Progress& progress) {
    const Expression column = columnAt(table, place);
    if (!table->info().columns[place].isNumeric()) {
        fail("a node has sent no numbers for {}", column.name());
    }
    std::vector<double> numbers;
    engine.await({table, {}, RowsRequest{{column}}}, progress.part(0, 0), [&](const Batch& batch) {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            numbers.push_back(toDouble(valueAt(batch.columns[0], row)));
        }
    });
    return numbers;
}

bool isUsable(const Spot& spot) {
    return isOnSky(spot.position()) && spot.error > 0;
}

/// The cones of one request all have the widest's radius, so they should be alike.
int classOfReach(double reach) {
    return std::ilogb(std::max(reach * 360, 1.0)) / 2;
}

} // namespace

MemberQueries::MemberQueries(Engine& engine, const Member& member, Threshold threshold)
    : m_engine(engine), m_member(member), m_threshold(threshold), m_conditions(member.conditions) {
    // The limits keep out null and NaN, which some databases take for the largest number.
    m_conditions.push_back(member.longitude.text + " BETWEEN -1e30 AND 1e30");
    m_conditions.push_back(member.latitude.scaled() + " BETWEEN -90 AND 90");
    if (!member.error.text.empty()) {
        m_conditions.push_back(fmt::format("{0} > 0 AND {0} < 1e30", member.error.text));
    }
}

std::string MemberQueries::where(const std::string& also) const {
    return fmt::format(" WHERE {}{}{}", fmt::join(m_conditions, " AND "), also.empty() ? "" : " AND ", also);
}

std::string MemberQueries::spotColumns() const {
    return fmt::format("{} AS {}, {} AS {}, {} AS milliard_err", m_member.longitude.text, joined::longitude,
                       m_member.latitude.text, joined::latitude,
                       m_member.error.text.empty() ? "1" : m_member.error.text);
}

std::string MemberQueries::nearTo(const std::string& longitude, const std::string& latitude, double radius) const {
    return fmt::format("1 = CONTAINS(POINT('ICRS', {}, {}), CIRCLE('ICRS', {}, {}, {}))", m_member.longitude.scaled(),
                       m_member.latitude.scaled(), longitude, latitude, realText(radius + m_member.slack));
}

/// One for each row, even if it cannot be used.
std::vector<Spot> MemberQueries::spotsIn(const TableRef& reply, const Progress& progress) const {
    const std::vector<double> longitudes = numbersIn(m_engine, reply, 0, progress);
    const std::vector<double> latitudes = numbersIn(m_engine, reply, 1, progress);
    const std::vector<double> errors = numbersIn(m_engine, reply, 2, progress);
    std::vector<Spot> spots(errors.size());
    for (std::size_t row = 0; row < spots.size(); ++row) {
        spots[row] = {longitudes[row] * m_member.longitude.scale, latitudes[row] * m_member.latitude.scale,
                      errors[row] * m_member.error.scale};
    }
    return spots;
}

Fetched MemberQueries::send(const TapQuery& query, const Progress& progress) {
    m_step.adql = m_step.adql.empty() ? query.adql.substr(0, 2'000) : m_step.adql;
    return m_member.site->run(query, progress);
}

void MemberQueries::count(std::span<const Cap> regions, const Progress& progress) {
    for (const Cap& cap : regions) {
        // Some databases have no circle larger than a hemisphere.
        if (const SkyPosition centre = skyPosition(cap.centre); cap.radius < 89 * degree) {
            m_conditions.push_back(nearTo(realText(centre.longitude), realText(centre.latitude), cap.radius / degree));
        }
    }
    const Measure& error = m_member.error;
    const TableRef reply =
        send({fmt::format("SELECT COUNT(*) AS n{} FROM {} AS t{}",
                          error.text.empty() ? "" : ", MAX(" + error.text + ") AS largest", m_member.table, where())},
             progress)
            .table;
    if (reply->info().rows != 1 || !(numbersIn(m_engine, reply, 0, progress)[0] >= 0)) {
        fail("{} has not told how many rows it has", m_member.label);
    }
    m_step.rows = m_rows = static_cast<std::int64_t>(numbersIn(m_engine, reply, 0, progress)[0]);
    m_largestError = error.scale * (error.text.empty() || m_rows == 0 ? 1 : numbersIn(m_engine, reply, 1, progress)[0]);
    m_step.way = "σ = " + (error.text.empty() ? fmt::format("{:g}″", error.scale) : error.scaled());
    // Only its site knows the table as t.
    static const QRegularExpression qualifier(R"(\bt\.)");
    m_step.way = QString::fromStdString(m_step.way).remove(qualifier).toStdString();
}

TableRef MemberQueries::askWhole(const std::string& columns, const std::string& source,
                                 std::vector<TapQuery::Upload> uploads, const Progress& progress) {
    TapQuery query{.adql = fmt::format("SELECT {} {}", columns, source), .uploads = std::move(uploads)};
    const Fetched reply = send(query, progress);
    const std::int64_t rows = reply.table->info().rows;
    m_step.rowsReceived += rows;
    bool isWhole = !reply.isSurelyTruncated;
    // A silent limit can be any number, but none below the length of an earlier reply.
    if (isWhole && rows >= m_longestReply && !m_member.site->address().empty() &&
        !(query.uploads.empty() && rows == m_rows)) {
        query.adql = "SELECT COUNT(*) AS n " + source;
        const std::vector<double> count = numbersIn(m_engine, send(query, progress.part(1, 1)).table, 0, progress);
        isWhole = count.size() == 1 && count[0] <= static_cast<double>(rows);
    }
    m_longestReply = std::max(m_longestReply, rows);
    m_partial = isWhole ? nullptr : reply.table;
    return isWhole ? reply.table : nullptr;
}

std::vector<Spot> MemberQueries::allSpots(const Progress& progress) {
    checkTupleCount(static_cast<std::size_t>(m_rows));
    std::vector<Spot> all;
    // Bands of latitude, which are split for as long as the site cuts its reply short.
    std::vector<std::pair<double, double>> bands;
    if (m_rows > 0) {
        bands.emplace_back(-INFINITY, INFINITY);
    }
    while (!bands.empty()) {
        const auto [low, high] = bands.back();
        bands.pop_back();
        std::vector<std::string> limits;
        for (const auto& [comparison, limit] : {std::pair(">=", low), std::pair("<", high)}) {
            if (std::isfinite(limit)) {
                limits.push_back(fmt::format("{} {} {}", m_member.latitude.text, comparison, realText(limit)));
            }
        }
        const double done = static_cast<double>(all.size()) / static_cast<double>(m_rows);
        const std::string source =
            fmt::format("FROM {} AS t{}", m_member.table, where(fmt::format("{}", fmt::join(limits, " AND "))));
        if (const TableRef reply = askWhole(spotColumns(), source, {}, progress.part(done, done))) {
            std::ranges::copy(spotsIn(reply, progress), std::back_inserter(all));
            checkTupleCount(all.size());
            continue;
        }
        std::vector<double> latitudes = numbersIn(m_engine, m_partial, 1, progress);
        std::erase_if(latitudes,
                      [low = low, high = high](double latitude) { return !(latitude > low && latitude < high); });
        if (latitudes.empty()) {
            fail("{} cuts its replies too short to fetch its {} rows", m_member.label, withCommas(m_rows));
        }
        std::ranges::sort(latitudes);
        bands.emplace_back(latitudes[latitudes.size() / 2], high);
        bands.emplace_back(low, latitudes[latitudes.size() / 2]);
    }
    if (std::ssize(all) != m_rows) {
        fail("{} has counted {} rows and sent {}; it may have changed meanwhile", m_member.label, withCommas(m_rows),
             withCommas(std::ssize(all)));
    }
    std::erase_if(all, std::not_fn(isUsable));
    return all;
}

TableRef MemberQueries::askByUpload(Candidates batch, Wish wish, const std::string& moreColumns,
                                    const Progress& progress) {
    const auto columnOf = [&](auto valueOf) {
        std::vector<decltype(valueOf(batch[0]))> values(batch.size());
        std::ranges::transform(batch, values.begin(), valueOf);
        return values;
    };
    const auto rows = std::make_shared<NumberRows>();
    rows->add({.name = "lon", .unit = "deg"}, columnOf([](const Candidate& each) { return each.spot.longitude; }));
    rows->add({.name = "lat", .unit = "deg"}, columnOf([](const Candidate& each) { return each.spot.latitude; }));
    std::string closer;
    if (wish == Wish::Details) {
        rows->add({"id"}, columnOf([](const Candidate& each) { return each.id; }));
    } else {
        rows->add({.name = "err", .unit = "arcsec"}, columnOf([](const Candidate& each) { return each.spot.error; }));
        // The cone is what an index knows, and this keeps what it finds in vain from being sent.
        closer =
            fmt::format("DISTANCE(POINT('ICRS', {}, {}), POINT('ICRS', u.lon, u.lat)) < "
                        "{} * SQRT(POWER(u.err, 2) + POWER({}, 2)) + {}",
                        m_member.longitude.scaled(), m_member.latitude.scaled(),
                        realText(m_threshold.value * 1.01 / 3600), m_member.error.scaled(), realText(m_member.slack));
    }
    const std::string source =
        fmt::format("FROM TAP_UPLOAD.candidates AS u JOIN {} AS t ON {}{}", m_member.table,
                    nearTo("u.lon", "u.lat", std::ranges::max(batch, {}, &Candidate::reach).reach), where(closer));
    try {
        return askWhole(spotColumns() + (wish == Wish::Details ? ", u.id AS milliard_id" : "") + moreColumns, source,
                        {{"candidates", rows}}, progress);
    } catch (const net::Refused& refusal) {
        if (refusal.status() != 413 || batch.size() == 1) {
            throw;
        }
        return nullptr;
    }
}

TableRef MemberQueries::askByCones(Candidates batch, const std::string& moreColumns, const Progress& progress) {
    std::vector<std::string> cones;
    for (const Candidate& each : batch) {
        const SkyPosition centre = skyPosition(unitVector(each.spot.position()));
        cones.push_back(nearTo(realText(centre.longitude), realText(centre.latitude), each.reach));
    }
    return askWhole(spotColumns() + moreColumns,
                    fmt::format("FROM {} AS t{}", m_member.table, where(fmt::format("({})", fmt::join(cones, " OR ")))),
                    {}, progress);
}

void MemberQueries::askInBatches(std::vector<Candidate> candidates, Wish wish, const Receiver& receive,
                                 const Progress& progress) {
    std::string moreColumns;
    for (std::size_t place = 0; place < m_member.columns.size() && wish == Wish::Details; ++place) {
        moreColumns += ", " + m_member.columnText(m_member.columns[place]);
    }
    std::ranges::stable_sort(candidates, {}, [](const Candidate& each) { return classOfReach(each.reach); });
    m_step.rowsSent += std::ssize(candidates);

    std::size_t mostRows = SIZE_MAX;
    for (Candidates rest = candidates; !rest.empty();) {
        const std::size_t uploadRows = m_member.site->batchRows(progress);
        m_step.way = m_member.site->address().empty() ? "" : uploadRows > 0 ? "by upload" : "by cones";
        Candidates batch = rest.first(std::min({rest.size(), mostRows, uploadRows > 0 ? uploadRows : conesInQuery}));
        batch = {batch.begin(), std::ranges::find_if(batch, [&](const Candidate& each) {
                     return classOfReach(each.reach) != classOfReach(batch[0].reach);
                 })};
        const auto shareBefore = [&](std::size_t left) {
            return 1 - static_cast<double>(left) / static_cast<double>(candidates.size());
        };
        const Progress part = progress.part(shareBefore(rest.size()), shareBefore(rest.size() - batch.size()));
        if (const TableRef reply =
                uploadRows > 0 ? askByUpload(batch, wish, moreColumns, part) : askByCones(batch, moreColumns, part)) {
            receive(reply, batch, uploadRows > 0);
            rest = rest.subspan(batch.size());
        } else if (mostRows = batch.size() / 2; mostRows == 0) {
            fail("{} cuts its reply short even for one candidate; lower the threshold or the errors", m_member.label);
        }
    }
}

std::vector<Spot> MemberQueries::spotsNear(std::span<const Spot> means, const Progress& progress) {
    if (m_rows == 0 || means.empty()) {
        return {};
    }
    const std::optional<Footprint> footprint =
        m_member.hasUsualPosition ? m_member.site->footprint(m_member.table, progress.part(0, 0)) : std::nullopt;
    std::vector<Candidate> candidates;
    for (const Spot& mean : means) {
        const double reach = m_threshold.reach(mean, m_largestError);
        if (!(reach <= widestReach)) {
            fail("with errors of {:g}″ in {} and {:g}″ before it, a counterpart could be more than {}° away; leave out "
                 "such rows by a condition, or check that the errors are in arcsec",
                 m_largestError, m_member.label, mean.error, widestReach);
        }
        if (!footprint || footprint->isNear(mean.position(), reach + m_member.slack)) {
            candidates.push_back({mean, reach});
        }
    }
    m_step.rowsSpared = std::ssize(means) - std::ssize(candidates);

    // A cone takes about as many bytes to ask for as five rows to send, and far longer.
    constexpr std::int64_t rowsWorthACone = 20;
    if (m_member.site->batchRows(progress) == 0 && m_rows <= rowsWorthACone * std::ssize(candidates)) {
        m_step.way = "by region";
        return allSpots(progress);
    }
    std::vector<Spot> found;
    askInBatches(
        std::move(candidates), Wish::Spots,
        [&](const TableRef& reply, Candidates, bool) {
            std::ranges::copy_if(spotsIn(reply, progress), std::back_inserter(found), isUsable);
            checkTupleCount(found.size());
        },
        progress);
    return found;
}

MemberQueries::Details MemberQueries::detailsOf(std::span<const Spot> spots, const Progress& progress) {
    Details details;
    Stacking stack;
    std::int64_t rows = 0;
    std::vector<bool> isFound(spots.size());
    const auto receive = [&](const TableRef& reply, Candidates batch, bool hasIds) {
        std::map<Spot, std::int32_t> wanted;
        for (const Candidate& each : batch) {
            wanted.emplace(each.spot, each.id);
        }
        // A row also comes for each other candidate that is very near, and then it does not count.
        const std::vector<Spot> sent = spotsIn(reply, progress);
        const std::vector<double> ids = hasIds ? numbersIn(m_engine, reply, 3, progress) : std::vector<double>();
        checkTupleCount(static_cast<std::size_t>(rows) + sent.size());
        for (std::size_t row = 0; row < sent.size(); ++row, ++rows) {
            const auto own = isUsable(sent[row]) ? wanted.find(sent[row]) : wanted.end();
            if (own != wanted.end() && (!hasIds || ids[row] == own->second)) {
                details.rowsBySpot.emplace_back(own->second, rows);
                isFound[own->second] = true;
            }
        }

        const auto scaled = [&](std::size_t place, const Measure& measure) {
            return Expression::call(
                "*", {Expression::call("float", {columnAt(reply, place)}), Expression::literal(measure.scale)});
        };
        Extract part{
            reply,
            {},
            {{joined::longitude, scaled(0, m_member.longitude)}, {joined::latitude, scaled(1, m_member.latitude)}}};
        for (std::size_t place = 0; place < m_member.columns.size(); ++place) {
            part.columns.push_back({m_member.columns[place], columnAt(reply, place + (hasIds ? 4 : 3))});
        }
        stack.parts.push_back(std::move(part));
    };

    std::vector<Candidate> candidates(spots.size());
    for (std::size_t place = 0; place < spots.size(); ++place) {
        candidates[place] = {spots[place], 0, static_cast<std::int32_t>(place)};
    }
    askInBatches(std::move(candidates), Wish::Details, receive, progress.part(0, 0.9));
    if (const auto lost = std::ranges::count(isFound, false); lost > 0) {
        fail("{} no longer sends {} of the rows that matched; it may have changed meanwhile", m_member.label,
             withCommas(lost));
    }
    std::ranges::sort(details.rowsBySpot);
    m_step.rows = std::ssize(details.rowsBySpot);
    const TableRef stacked = m_engine.derive({stack}, progress.part(0.9, 1)).table;
    details.table = m_engine.derive({Numbering{stacked, joined::row}}, progress.part(1, 1)).table;
    return details;
}

Step MemberQueries::takeStep() {
    m_step.table = m_member.label + (m_member.alias.fits(m_member.label.substr(m_member.label.find_last_of(":.") + 1))
                                         ? ""
                                         : " " + m_member.alias.text);
    m_step.address = m_member.site->address();
    m_step.traffic = m_member.site->takeTraffic();
    return std::exchange(m_step, {});
}

} // namespace milliard::remote
