#include "core/engine/derivation_json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace milliard {
namespace {

using Json = nlohmann::json;

// The one list of what is stored, for writing and reading alike: `field(key, member)`.

void fields(Definition& d, auto field) {
    field("name", d.name);
    field("expression", d.expression);
}
void fields(SortKey& k, auto field) {
    field("expression", k.expression);
    field("descending", k.isDescending);
}
void fields(JoinKey& k, auto field) {
    field("left", k.left);
    field("right", k.right);
}
void fields(Extract& e, auto field) {
    field("table", e.table);
    field("where", e.where);
    field("columns", e.columns);
}
void fields(Sorting& s, auto field) {
    field("from", s.from);
    field("keys", s.keys);
    field("limit", s.limit);
    field("offset", s.offset);
}

void fields(Stacking& s, auto field) {
    field("parts", s.parts);
}

void fields(Repeating& r, auto field) {
    field("from", r.from);
    field("copies", r.copies);
}

void fields(Numbering& n, auto field) {
    field("table", n.table);
    field("name", n.name);
}
void fields(Grouping& g, auto field) {
    field("from", g.from);
    field("statistics", g.statistics);
    field("names", g.names);
}
void fields(Joining& j, auto field) {
    field("left", j.left);
    field("right", j.right);
    field("keys", j.keys);
    field("tolerance", j.tolerance);
    field("keep", j.keep);
    field("condition", j.condition);
}
void fields(SkySide& s, auto field) {
    field("from", s.from);
    field("longitude", s.position.longitude);
    field("latitude", s.position.latitude);
    field("error", s.error);
}
void fields(Matching& m, auto field) {
    field("left", m.left);
    field("right", m.right);
    field("radius", m.radius);
    field("find", m.find);
    field("keep", m.keep);
    field("condition", m.condition);
}
void fields(CellEdit& e, auto field) {
    field("column", e.column);
    field("row", e.row);
    field("text", e.text);
}
void fields(NewRows& e, auto field) {
    field("count", e.count);
}
void fields(ColumnEdit& e, auto field) {
    field("column", e.column);
    field("value", e.value);
    field("rows", e.rows);
}
void fields(LabelEdit& e, auto field) {
    field("column", e.column);
    field("name", e.name);
    field("unit", e.unit);
    field("ucd", e.ucd);
    field("description", e.description);
}
void fields(HeaderEdit& e, auto field) {
    field("key", e.key);
    field("value", e.value);
    field("comment", e.comment);
}
void fields(Editing& e, auto field) {
    field("table", e.table);
    field("edit", e.edit);
}
void fields(Guest& g, auto field) {
    field("name", g.name);
    field("pairs", g.pairs);
    field("from", g.from);
    field("to", g.to);
    field("source", g.source);
    field("condition", g.condition);
}
void fields(Hosting& h, auto field) {
    field("table", h.table);
    field("guests", h.guests);
}

void fields(Learning& l, auto field) {
    field("table", l.table);
    field("where", l.where);
    field("features", l.features);
    field("method", l.method);
    field("classes", l.classes);
    field("background", l.background);
    field("scaled", l.isScaled);
    field("seed", l.seed);
    field("sample", l.fittedRows);
    field("clusters", l.clusters);
    field("size", l.leastSize);
    field("neighbours", l.neighbours);
    field("trees", l.trees);
    field("leaves", l.takesLeaves);
}

constexpr std::array<std::string_view, 3> partyNames{"left", "right", "result"};
constexpr std::array<std::string_view, 5> editNames{"cell", "append", "set", "label", "keyword"};
constexpr std::array<std::string_view, 10> derivationNames{"sort", "group", "join",   "match",  "edit",
                                                           "host", "stack", "repeat", "number", "learn"};

using Names = std::span<const std::string_view>;

Names namesOf(Keep) {
    return keepNames;
}
Names namesOf(Find) {
    return findNames;
}
Names namesOf(Learning::Method) {
    return methodNames;
}
Names namesOf(Party) {
    return partyNames;
}
Names namesOf(const Edit&) {
    return editNames;
}
Names namesOf(const decltype(Derivation::how)&) {
    return derivationNames;
}

std::size_t placeAmong(Names names, const Json& name) {
    const auto found = std::ranges::find(names, name.get<std::string>());
    if (found == names.end()) {
        fail("{} is none of {}", name.dump(), fmt::join(names, ", "));
    }
    return static_cast<std::size_t>(found - names.begin());
}

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

struct Writer {
    const std::function<Json(const TableRef&)>& refer;

    Json operator()(TableRef& table) const { return table ? refer(table) : Json(); }
    Json operator()(Expression& expression) const { return expression.text(); }

    Json operator()(Statistic& statistic) const {
        return {{"text", Statistic{statistic.kind, statistic.arguments}.text()}, {"weight", (*this)(statistic.weight)}};
    }

    template <class T>
    Json operator()(std::optional<T>& value) const {
        return value ? (*this)(*value) : Json();
    }

    template <class T>
    Json operator()(std::vector<T>& values) const {
        Json list = Json::array();
        for (T& value : values) {
            list.push_back((*this)(value));
        }
        return list;
    }

    template <class... T>
    Json operator()(std::variant<T...>& value) const {
        Json object = std::visit(*this, value);
        object["kind"] = namesOf(value)[value.index()];
        return object;
    }

    template <class T>
    Json operator()(T& value) const {
        if constexpr (Plain<T>) {
            return value;
        } else if constexpr (std::is_enum_v<T>) {
            return namesOf(value)[static_cast<std::size_t>(value)];
        } else {
            Json object;
            fields(value, [&](const char* key, auto& member) { object[key] = (*this)(member); });
            return object;
        }
    }
};

struct Reader {
    const std::function<TableRef(const Json&)>& lookUp;

    void operator()(const Json& json, TableRef& table) const { table = lookUp(json); }
    void operator()(const Json& json, Guest& guest) const {
        fields(guest, [&](std::string_view key, auto& member) {
            if (key != "pairs" || !json.at(key).is_null()) {
                (*this)(json.at(key), member);
            }
        });
    }
    void operator()(const Json& json, Expression& expression) const {
        expression = Expression::parse(json.get<std::string>());
    }
    void operator()(const Json& json, Statistic& statistic) const {
        statistic = Statistic::parse(json.at("text").get<std::string>());
        (*this)(json.at("weight"), statistic.weight);
    }

    template <class T>
    void operator()(const Json& json, std::optional<T>& value) const {
        if (!json.is_null()) {
            (*this)(json, value.emplace());
        }
    }

    template <class T>
    void operator()(const Json& json, std::vector<T>& values) const {
        for (const Json& item : json) {
            (*this)(item, values.emplace_back());
        }
    }

    template <class... T>
    void operator()(const Json& json, std::variant<T...>& value) const {
        const std::array<std::variant<T...>, sizeof...(T)> blanks{T()...};
        value = blanks.at(placeAmong(namesOf(value), json.at("kind")));
        std::visit([&](auto& held) { (*this)(json, held); }, value);
    }

    template <class T>
    void operator()(const Json& json, T& value) const {
        if constexpr (Plain<T>) {
            value = json.get<T>();
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(placeAmong(namesOf(value), json));
        } else {
            fields(value, [&](const char* key, auto& member) { (*this)(json.at(key), member); });
        }
    }
};

} // namespace

Json toJson(const Derivation& derivation, const std::function<Json(const TableRef&)>& refer) {
    auto how = derivation.how;
    return Writer{refer}(how);
}

Derivation derivationFrom(const Json& json, const std::function<TableRef(const Json&)>& lookUp) {
    Derivation derivation;
    Reader{lookUp}(json, derivation.how);
    return derivation;
}

} // namespace milliard
