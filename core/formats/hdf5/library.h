#pragma once

#include "core/base/error.h"

// From 1.12 on, the names without a version mean types that have tokens in place of addresses.
#define H5_USE_110_API 1
#include <hdf5.h>

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

// libhdf5's C interface made safe. Everything here but Handle's own members must be called through withLibrary().
namespace milliard::hdf5 {

/// The version of the native format: the attribute `milliard_format` of /table.
inline constexpr int formatVersion = 1;

/// libhdf5's own words, which do not name the file.
class LibraryError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The one lock on libhdf5. Taking it also stops the library from printing its errors.
std::unique_lock<std::recursive_mutex> lockLibrary();

/// Runs `work` under the lock, and turns the library's failures into an Error that starts with `context`.
template <class Work>
auto withLibrary(const std::string& context, Work work) {
    const auto lock = lockLibrary();
    try {
        return work();
    } catch (const LibraryError& error) {
        fail("{}: {}", context, error.what());
    }
}

/// From within withLibrary(): lets other threads use the library while `work` runs.
void withoutLibrary(const std::function<void()>& work);

[[noreturn]] void throwLibraryError();

template <class Status>
Status check(Status status) {
    if (status < 0) {
        throwLibraryError();
    }
    return status;
}

/// Shares the ownership of an identifier of any kind.
class Handle {
public:
    /// Takes what a libhdf5 call returned, and throws if that is a failure.
    explicit Handle(hid_t id) : m_id(check(id)) {}
    Handle(const Handle& other);
    Handle& operator=(const Handle&) = delete;
    ~Handle();

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

struct Member {
    std::string name;
    bool isGroup = false;
    /// The same for all links to one object.
    haddr_t address = 0;
};

/// The groups and datasets in `group`, in name order. Soft and external links are left out.
std::vector<Member> membersOf(const Handle& group);
bool hasGroup(const std::vector<Member>& members, std::string_view name);
bool hasDataset(const std::vector<Member>& members, std::string_view name);
Handle openMember(const Handle& group, const std::string& name);

/// File access without advisory locks, which network disks refuse and a notebook may be holding.
Handle fileAccess();
Handle variableTextType();

std::vector<std::string> attributeNames(const Handle& object);
/// Empty unless the attribute exists and is one string.
std::string textAttribute(const Handle& object, const std::string& name);
std::optional<std::int64_t> integerAttribute(const Handle& object, const std::string& name);

/// Empty unless the attribute exists and holds such values, of which it may have any number.
std::vector<std::string> textsAttribute(const Handle& object, const std::string& name);
std::vector<double> numbersAttribute(const Handle& object, const std::string& name);

/// Writes nothing for empty text.
void writeAttribute(const Handle& object, const char* name, const std::string& text);
void writeAttribute(const Handle& object, const char* name, int number);

} // namespace milliard::hdf5
