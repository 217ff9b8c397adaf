#include "core/remote/federation/step.h"

#include "core/base/text.h"

#include <QLocale>

namespace milliard::remote {
namespace {

std::string dataSize(std::uint64_t bytes) {
    return QLocale::c().formattedDataSize(static_cast<qint64>(bytes), 1, QLocale::DataSizeSIFormat).toStdString();
}

std::string outcomeOf(const Step& step) {
    const std::string rows = withCommas(step.rows);
    switch (step.kind) {
    case Step::Kind::Count:
    case Step::Kind::Whole:
        return rows + " rows";
    case Step::Kind::Fetch:
        return rows + " candidates";
    default:
        return fmt::format("{} sent, {}{} received, {} {}", withCommas(step.rowsSent),
                           step.rowsSpared > 0 ? withCommas(step.rowsSpared) + " outside its footprint, " : "",
                           withCommas(step.rowsReceived), rows, step.kind == Step::Kind::Columns ? "rows" : "left");
    }
}

} // namespace

std::vector<std::string> describe(std::span<const Step> steps) {
    std::vector<std::string> lines;
    net::Traffic all;
    for (const Step& step : steps) {
        all += step.traffic;
        lines.push_back(fmt::format("step {}: {} {}{}: {}{}", lines.size() + 1, step.kindName(), step.table,
                                    step.way.empty() ? "" : " (" + step.way + ")", outcomeOf(step),
                                    step.address.empty()
                                        ? "; here"
                                        : fmt::format("; {} up, {} down from {}", dataSize(step.traffic.sent),
                                                      dataSize(step.traffic.received), step.address)));
    }
    lines.push_back(fmt::format("in all: {} up, {} down", dataSize(all.sent), dataSize(all.received)));
    return lines;
}

} // namespace milliard::remote
