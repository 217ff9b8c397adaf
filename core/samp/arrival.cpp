#include "core/samp/arrival.h"

#include "core/base/text.h"
#include "core/samp/client.h"
#include "core/samp/limits.h"

namespace milliard::samp {
namespace {

std::int64_t rowIn(const QVariant& value) {
    const std::optional<std::int64_t> row = numberIn<std::int64_t>(value.toString().toStdString());
    if (!row || *row < 0) {
        fail("'{}' is no row's number", shortened(asOneLine(value)));
    }
    return *row;
}

std::vector<std::int64_t> rowsIn(const QVariant& value) {
    if (value.typeId() != QMetaType::QVariantList) {
        fail("it has no row-list that is a list");
    }
    const QVariantList list = value.toList();
    if (list.size() > limits::sampSelectedRows) {
        fail("it has {} rows, and the limit is {}", withCommas(list.size()), withCommas(limits::sampSelectedRows));
    }
    std::vector<std::int64_t> rows(list.size());
    std::ranges::transform(list, rows.begin(), rowIn);
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return rows;
}

SkyPosition positionIn(const QVariantMap& parameters) {
    const auto degrees = [&](const char* name) {
        return numberIn<double>(parameters[name].toString().toStdString()).value_or(NAN);
    };
    const SkyPosition position{degrees("ra"), degrees("dec")};
    if (!isOnSky(position)) {
        fail("ra '{}' and dec '{}' are no position in degrees", shortened(asOneLine(parameters["ra"])),
             shortened(asOneLine(parameters["dec"])));
    }
    return position;
}

Arrival::Kind kindOf(const std::string& type) {
    using enum Arrival::Kind;
    static const std::map<std::string_view, Arrival::Kind> kinds{{mtype::votable, Table},
                                                                 {mtype::fitsTable, Table},
                                                                 {mtype::rowList, Selection},
                                                                 {mtype::row, Row},
                                                                 {mtype::position, Position}};
    const auto found = kinds.find(type);
    if (found == kinds.end()) {
        fail("Milliard does not take {}", shortened(type));
    }
    return found->second;
}

} // namespace

Arrival Arrival::of(const Message& message) {
    const QVariantMap& parameters = message.parameters;
    Arrival arrival{.kind = kindOf(message.mtype),
                    .tableId = parameters["table-id"].toString().toStdString(),
                    .url = parameters["url"].toString().toStdString(),
                    .name = asOneLine(parameters["name"]),
                    .isFits = message.mtype != mtype::votable};
    try {
        if (arrival.kind == Kind::Selection) {
            arrival.rows = rowsIn(parameters["row-list"]);
        } else if (arrival.kind == Kind::Row) {
            arrival.rows = {rowIn(parameters["row"])};
        } else if (arrival.kind == Kind::Position) {
            arrival.position = positionIn(parameters);
        } else if (arrival.url.empty()) {
            fail("it has no url");
        }
    } catch (const Error& error) {
        arrival.fault = error.what();
    }
    return arrival;
}

} // namespace milliard::samp
