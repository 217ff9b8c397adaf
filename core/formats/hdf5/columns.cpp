#include "core/formats/hdf5/columns.h"

#include "core/formats/numpy_time.h"
#include "core/table/decoded_columns.h"
#include "core/table/value.h"

namespace milliard::hdf5 {
namespace {

constexpr std::int64_t notATime = std::numeric_limits<std::int64_t>::min();

ColumnPlan unreadable(ColumnPlan plan, std::string because) {
    plan.info.unreadableBecause = std::move(because);
    return plan;
}

ColumnPlan labelled(ColumnPlan plan, const Handle& object, const std::string& name) {
    const std::string alias = textAttribute(object, "alias");
    plan.info.name = alias.empty() ? name : alias;
    for (const char* key : {"units", "unit"}) {
        if (std::string unit = textAttribute(object, key); !unit.empty() && unit != "None") {
            plan.info.unit = std::move(unit);
        }
    }
    plan.info.ucd = textAttribute(object, "ucd");
    plan.info.description = textAttribute(object, "description");
    return plan;
}

/// Numbers, HDF5's own strings, or the int64 that numpy's times and durations are stored as.
ColumnPlan plainValues(const Dataset& data) {
    ColumnPlan plan{data.info(), data.rows()};
    // The second is pandas's, whose times were all nanoseconds before it began to say so.
    std::string numpyType = textAttribute(data.handle(), "dtype") + textAttribute(data.handle(), "value_type");
    numpyType += numpyType == "datetime64" || numpyType == "timedelta64" ? "[ns]" : "";
    constexpr std::string_view durationPrefix = "timedelta64[";
    const bool isDuration = numpyType.starts_with(durationPrefix) && numpyType.ends_with(']');
    const std::optional<TimeUnit> timeUnit = timeUnitOfNumpyType(numpyType);
    const bool countsTicks = plan.info.type == DataType::Int64 && (isDuration || timeUnit);
    if (countsTicks && isDuration) {
        plan.info.unit = numpyType.substr(durationPrefix.size(), numpyType.size() - durationPrefix.size() - 1);
    } else if (countsTicks) {
        plan.info.type = DataType::Time;
        plan.info.timeUnit = *timeUnit;
    } else if (numpyType.starts_with("datetime64") || numpyType == "utf32") {
        return unreadable(plan, fmt::format("its type is {}", numpyType));
    }
    if (plan.info.isRagged) {
        plan.info.type = data.info().type;
        plan.openRagged = std::bind_front(&Dataset::open, data, plan.info.type);
        return plan;
    }
    plan.info.mayHoldNulls = plan.info.mayHoldNulls || countsTicks;
    plan.open = [data, type = plan.info.type, countsTicks](Opening& opening) {
        const ColumnPtr values = data.open(type, opening).column;
        return countsTicks ? withNullMarker(values, notATime) : values;
    };
    return plan;
}

bool isContiguousBytes(const Dataset& dataset) {
    return dataset.info().isReadable() && !dataset.info().isArray() && dataset.valueBytes() == 1 && dataset.offset();
}

bool isIntegerList(const ColumnInfo& info) {
    return info.isNumeric() && isInteger(info.type);
}

ColumnPlan joinedText(const Dataset& text, const Dataset& bounds) {
    ColumnPlan plan{{.type = DataType::String, .mayHoldNulls = false}, std::max<std::int64_t>(bounds.rows() - 1, 0)};
    if (!isContiguousBytes(text) || !isIntegerList(bounds.info()) || bounds.rows() == 0) {
        return unreadable(plan, "its strings are not contiguous bytes with integer offsets");
    }
    plan.open = [text, bounds](Opening& opening) {
        return mappedJoinedText(opening.file, *text.offset(), static_cast<std::uint64_t>(text.rows()),
                                bounds.open(bounds.info().type, opening).column);
    };
    return plan;
}

ColumnPlan withMask(ColumnPlan plan, const Dataset& mask) {
    if (!mask.info().isReadable() || mask.valueBytes() != 1 || mask.info().type == DataType::String ||
        mask.rows() != plan.rows || mask.info().shape != plan.info.shape) {
        return unreadable(plan, "its mask is not one byte for each value");
    }
    plan.info.mayHoldNulls = true;
    plan.open = [values = plan.open, mask](Opening& opening) {
        return masked(values(opening), mask.open(DataType::Bool, opening).column);
    };
    return plan;
}

ColumnPlan withBitmap(ColumnPlan plan, const Dataset& bitmap) {
    if (!isContiguousBytes(bitmap) || bitmap.rows() < (plan.rows + 7) / 8 || plan.info.isArray()) {
        return unreadable(plan, "its null bitmap is not one contiguous bit for each row");
    }
    plan.info.mayHoldNulls = true;
    plan.open = [values = plan.open, bitmap, rows = plan.rows](Opening& opening) {
        return masked(values(opening), mappedZeroBits(opening.file, *bitmap.offset(), rows));
    };
    return plan;
}

ColumnPlan storedValues(const Handle& group) {
    const std::vector<Member> members = membersOf(group);
    if (!hasDataset(members, "data")) {
        return unreadable({}, "it has no dataset named 'data'");
    }
    const Dataset data(group, "data");
    if (data.isCompound() || data.info().isRagged) {
        return unreadable({}, "its data are not numbers or strings");
    }
    ColumnPlan plan = hasDataset(members, "indices") ? joinedText(data, Dataset(group, "indices")) : plainValues(data);
    if (plan.info.isReadable() && hasDataset(members, "mask")) {
        return withMask(plan, Dataset(group, "mask"));
    }
    if (plan.info.isReadable() && hasDataset(members, "null_bitmap")) {
        return withBitmap(plan, Dataset(group, "null_bitmap"));
    }
    return plan;
}

ColumnPlan categories(const Handle& group, const std::string& name) {
    const std::vector<Member> members = membersOf(group);
    if (!hasGroup(members, "indices") || !hasGroup(members, "dictionary")) {
        return unreadable({}, "its categories lack their indices or their dictionary");
    }
    const ColumnPlan codes = storedValues(openMember(group, "indices"));
    const ColumnPlan dictionary = storedValues(openMember(group, "dictionary"));
    ColumnPlan plan{dictionary.info, codes.rows};
    if (!isIntegerList(codes.info) || plan.info.isArray() || !std::in_range<std::uint32_t>(dictionary.rows)) {
        return unreadable(plan, "its categories are not integer codes into a list");
    }
    plan.info.mayHoldNulls = true;
    plan.open = [codes, dictionary, name](Opening& opening) {
        return lookedUp(codes.open(opening), dictionary.open(opening), static_cast<std::uint32_t>(dictionary.rows),
                        fmt::format("column '{}' of {}", name, opening.file->name()));
    };
    return plan;
}

} // namespace

ColumnPlan datasetColumn(const Dataset& dataset, const std::string& name) {
    return labelled(plainValues(dataset), dataset.handle(), name);
}

std::vector<std::string> textsOf(const Dataset& list, Opening& opening) {
    constexpr std::int64_t longest = 1'000'000;
    if (!list.info().isReadable() || list.info().isArray() || list.rows() > longest) {
        return {};
    }
    ChunkBuffer buffer;
    const ColumnPtr column = list.open(list.info().type, opening).column;
    const Chunk values = column->read({0, static_cast<std::size_t>(list.rows())}, buffer);
    std::vector<std::string> texts(values.size);
    for (std::size_t index = 0; index < values.size; ++index) {
        texts[index] = values.isNull(index) ? "" : toText(valueAt(values, index));
    }
    return texts;
}

ColumnPlan vaexColumn(const Handle& group, const std::string& name) {
    const std::string kind = textAttribute(group, "type");
    if (kind == "dictionary_encoded") {
        return labelled(categories(group, name), group, name);
    }
    return labelled(kind.empty() ? storedValues(group) : unreadable({}, fmt::format("its kind is {}", kind)), group,
                    name);
}

} // namespace milliard::hdf5
