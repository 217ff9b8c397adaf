#pragma once

#include "core/base/digest.h"
#include "core/table/fault_guard.h"

#include <filesystem>
#include <memory>
#include <optional>

namespace milliard {

/// A whole file, mapped read-only. It holds no descriptor, so thousands can be open.
class MappedFile {
public:
    /// `finalPath` is for a file that is about to be renamed.
    explicit MappedFile(const std::filesystem::path& path, const std::filesystem::path& finalPath = {});
    ~MappedFile();

    /// As it was given, for messages.
    const std::string& name() const { return m_name; }
    /// For a stand-in, such as the inflated copy of the file that the user knows.
    void setName(std::string name) { m_name = std::move(name); }
    const std::filesystem::path& absolutePath() const { return m_absolutePath; }
    std::string_view bytes() const { return m_bytes; }

    /// `count` items from `offset` on. Throws Error if the file ends before they do.
    std::string_view slice(std::uint64_t offset, std::uint64_t count, std::uint64_t itemBytes = 1) const;

    /// Stands for the path, the inode, the size and the time of the last change.
    Digest fingerprint() const;

    /// Throws Error if the file was cut or overwritten since it was mapped. Deleting or replacing it does no harm.
    void checkIntact() const;

    /// Starts reading just `part` from the disk, where a touch would read far around it.
    void expect(std::string_view part) const;
    /// Stops counting `part` as this process's memory. It can still be read.
    void release(std::string_view part) const;

private:
    void advise(std::string_view part, int advice) const;

    std::string m_name;
    std::filesystem::path m_absolutePath;
    std::uint64_t m_device = 0;
    std::uint64_t m_inode = 0;
    std::timespec m_modified{};
    /// Unlike the modification time, no program can set it back.
    std::timespec m_changed{};
    std::string_view m_bytes;
    std::optional<FaultGuard> m_guard;
};

using MappedFilePtr = std::shared_ptr<const MappedFile>;

} // namespace milliard
