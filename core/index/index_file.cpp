#include "core/index/index_file.h"

#include "core/base/error.h"

namespace milliard {
namespace {

constexpr int layoutVersion = 1;

struct Trailer {
    std::uint64_t directoryBytes;
    Digest checksum;
};

/// The one list of what is stored. Only this machine reads it again, so values are stored as they lie in memory.
template <class Self, class Single, class Many>
void transfer(Self& directory, const Single& single, const Many& many) {
    single(directory.tree.scales);
    single(directory.segmentRows);
    many(directory.tree.nodes);
    many(directory.tree.spikes);
    many(directory.buckets);
    many(directory.loose);
    many(directory.segments);
    many(directory.starts);
    many(directory.tiles);
}

} // namespace

std::string Directory::serialised() const {
    std::string bytes;
    const auto single = [&](const auto& value) { bytes += bytesOf(std::span(&value, 1)); };
    transfer(*this, single, [&](const auto& items) {
        single(items.size());
        bytes += bytesOf(std::span(items));
    });
    single(Trailer{bytes.size(), Digest().with(bytes)});
    return bytes;
}

Directory Directory::of(const MappedFile& file) {
    const std::uint64_t end = file.bytes().size() - sizeof(Trailer);
    const auto trailer = loadUnaligned<Trailer>(file.slice(end, sizeof(Trailer)).data());
    // A copy, which cannot change once it has been checked.
    const std::string bytes(file.slice(end - trailer.directoryBytes, trailer.directoryBytes));
    if (Digest().with(bytes) != trailer.checksum) {
        fail("{} is damaged", file.name());
    }
    const char* next = bytes.data();
    const auto take = [&](auto* items, std::size_t count) {
        next += count * sizeof *items;
        std::copy(next - count * sizeof *items, next, reinterpret_cast<char*>(items));
    };
    Directory directory;
    transfer(
        directory, [&](auto& value) { take(&value, 1); },
        [&](auto& items) {
            std::size_t count = 0;
            take(&count, 1);
            items.resize(count);
            take(items.data(), count);
        });
    return directory;
}

std::span<const std::uint32_t> Directory::positions(const MappedFile& file, std::size_t segment,
                                                    std::size_t bucket) const {
    const auto* all = reinterpret_cast<const std::uint32_t*>(file.bytes().data() + segments[segment]);
    return {all + start(segment, bucket), all + start(segment, bucket + 1)};
}

std::span<const RowOffset> Directory::offsets(const MappedFile& file, std::size_t segment, std::size_t bucket) const {
    const auto* all = reinterpret_cast<const RowOffset*>(file.bytes().data() + segments[segment] +
                                                         start(segment, buckets.size()) * sizeof(std::uint32_t));
    return {all + start(segment, bucket), all + start(segment, bucket + 1)};
}

std::string indexEntryName(const Digest& key) {
    return key.with(layoutVersion).hex() + ".index";
}

} // namespace milliard
