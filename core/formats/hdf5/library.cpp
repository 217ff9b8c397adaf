#include "core/formats/hdf5/library.h"

#include "core/base/limits.h"
#include "core/table/mapped_columns.h"

#include <QScopeGuard>

#include <algorithm>
#include <charconv>

namespace milliard::hdf5 {
namespace {

template <class Details>
herr_t collectName(hid_t /*owner*/, const char* name, const Details* details, void* names) {
    if constexpr (std::is_same_v<Details, H5L_info_t>) {
        if (details->type != H5L_TYPE_HARD) {
            return 0;
        }
    }
    static_cast<std::vector<std::string>*>(names)->emplace_back(name);
    return 0;
}

std::recursive_mutex& libraryMutex() {
    static std::recursive_mutex mutex;
    return mutex;
}

struct Attribute {
    Handle handle;
    Handle type;
    std::size_t count;
};

/// If it exists, and has values of one of those classes.
std::optional<Attribute> findAttribute(const Handle& object, const std::string& name,
                                       std::initializer_list<H5T_class_t> classes) {
    if (check(H5Aexists(object, name.c_str())) == 0) {
        return std::nullopt;
    }
    const Handle handle(H5Aopen(object, name.c_str(), H5P_DEFAULT));
    const Attribute attribute{
        handle, Handle(H5Aget_type(handle)),
        static_cast<std::size_t>(check(H5Sget_simple_extent_npoints(Handle(H5Aget_space(handle)))))};
    const bool fits = attribute.count > 0 && attribute.count * H5Tget_size(attribute.type) <= limits::headerBytes &&
                      std::ranges::count(classes, H5Tget_class(attribute.type)) > 0;
    return fits ? std::optional(attribute) : std::nullopt;
}

void writeScalar(const Handle& object, const char* name, hid_t type, const void* value) {
    const Handle attribute(H5Acreate2(object, name, type, Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
    check(H5Awrite(attribute, type, value));
}

/// The library tells of the commonest troubles with a dump of its variables.
std::string plainCause(const H5E_error2_t& error) {
    constexpr std::string_view errnoLabel = "errno = ";
    const std::string_view text = error.desc;
    if (const std::size_t label = text.find(errnoLabel); label != std::string_view::npos) {
        int number = 0;
        std::from_chars(text.begin() + label + errnoLabel.size(), text.end(), number);
        return std::generic_category().message(number);
    }
    return error.min_num == H5E_TRUNCATED ? "the file is truncated: it is shorter than its header says" : error.desc;
}

} // namespace

void withoutLibrary(const std::function<void()>& work) {
    libraryMutex().unlock();
    const auto relock = qScopeGuard([] { libraryMutex().lock(); });
    work();
}

std::unique_lock<std::recursive_mutex> lockLibrary() {
    std::unique_lock lock(libraryMutex());
    // The library's exit handler crashes on a file that it could not close, as after a full disk.
    H5dont_atexit();
    // A thread-safe build keeps this setting for each thread.
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return lock;
}

void throwLibraryError() {
    std::string cause;
    const auto keepInnermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
        if (depth == 0 && error->desc != nullptr) {
            *static_cast<std::string*>(text) = plainCause(*error);
        }
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepInnermost, &cause);
    std::erase(cause, '\n');
    throw LibraryError(cause.empty() ? "the HDF5 library failed" : cause);
}

Handle::Handle(const Handle& other) : m_id(other.m_id) {
    const auto lock = lockLibrary();
    H5Iinc_ref(m_id);
}

Handle::~Handle() {
    const auto lock = lockLibrary();
    H5Idec_ref(m_id);
}

std::vector<Member> membersOf(const Handle& group) {
    std::vector<std::string> names;
    check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collectName<H5L_info_t>, &names));
    std::vector<Member> members;
    for (std::string& name : names) {
        H5O_info_t object{};
        check(H5Oget_info_by_name2(group, name.c_str(), &object, H5O_INFO_BASIC, H5P_DEFAULT));
        if (object.type == H5O_TYPE_GROUP || object.type == H5O_TYPE_DATASET) {
            members.push_back({std::move(name), object.type == H5O_TYPE_GROUP, object.addr});
        }
    }
    return members;
}

bool hasGroup(const std::vector<Member>& members, std::string_view name) {
    return std::ranges::any_of(members, [&](const Member& member) { return member.isGroup && member.name == name; });
}

bool hasDataset(const std::vector<Member>& members, std::string_view name) {
    return std::ranges::any_of(members, [&](const Member& member) { return !member.isGroup && member.name == name; });
}

Handle openMember(const Handle& group, const std::string& name) {
    return Handle(H5Oopen(group, name.c_str(), H5P_DEFAULT));
}

Handle fileAccess() {
    Handle access(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_file_locking(access, false, true));
    return access;
}

Handle variableTextType() {
    Handle type(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(type, H5T_VARIABLE));
    check(H5Tset_cset(type, H5T_CSET_UTF8));
    return type;
}

std::vector<std::string> attributeNames(const Handle& object) {
    std::vector<std::string> names;
    check(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collectName<H5A_info_t>, &names));
    return names;
}

std::vector<std::string> textsAttribute(const Handle& object, const std::string& name) {
    const std::optional<Attribute> attribute = findAttribute(object, name, {H5T_STRING});
    std::vector<std::string> texts;
    if (attribute && check(H5Tis_variable_str(attribute->type)) == 0) {
        const std::size_t width = H5Tget_size(attribute->type);
        std::string padded(attribute->count * width, '\0');
        check(H5Aread(attribute->handle, attribute->type, padded.data()));
        for (std::size_t index = 0; index < attribute->count; ++index) {
            texts.emplace_back(withoutPadding({&padded[index * width], width}));
        }
    } else if (attribute) {
        std::vector<char*> allocated(attribute->count);
        check(H5Aread(attribute->handle, attribute->type, static_cast<void*>(allocated.data())));
        for (char* text : allocated) {
            texts.emplace_back(text != nullptr ? text : "");
            H5free_memory(text);
        }
    }
    return texts;
}

std::string textAttribute(const Handle& object, const std::string& name) {
    const std::vector<std::string> texts = textsAttribute(object, name);
    return texts.size() == 1 ? texts.front() : "";
}

std::vector<double> numbersAttribute(const Handle& object, const std::string& name) {
    const std::optional<Attribute> attribute = findAttribute(object, name, {H5T_INTEGER, H5T_FLOAT});
    std::vector<double> numbers(attribute ? attribute->count : 0);
    if (attribute) {
        check(H5Aread(attribute->handle, H5T_NATIVE_DOUBLE, numbers.data()));
    }
    return numbers;
}

std::optional<std::int64_t> integerAttribute(const Handle& object, const std::string& name) {
    const std::optional<Attribute> attribute = findAttribute(object, name, {H5T_INTEGER});
    if (!attribute || attribute->count != 1) {
        return std::nullopt;
    }
    std::int64_t number = 0;
    check(H5Aread(attribute->handle, H5T_NATIVE_INT64, &number));
    return number;
}

void writeAttribute(const Handle& object, const char* name, const std::string& text) {
    // vaex cannot open a file whose `dtype` attribute has a fixed length.
    if (const char* characters = text.c_str(); !text.empty()) {
        writeScalar(object, name, variableTextType(), static_cast<const void*>(&characters));
    }
}

void writeAttribute(const Handle& object, const char* name, int number) {
    writeScalar(object, name, H5T_NATIVE_INT, &number);
}

} // namespace milliard::hdf5
