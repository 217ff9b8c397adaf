#pragma once

#include <cstdint>
#include <string>

namespace milliard::node {

/// Who can reach a server, and how much they may send.
struct HttpSettings {
    std::string address = "127.0.0.1";
    /// With 0, any that is free.
    int port = 8642;
    /// Empty if none is asked for.
    std::string token;
    /// Where clients find it, if a proxy stands in front.
    std::string publicUrl;
    /// In PEM. With them it speaks only TLS.
    std::string certificateFile;
    std::string keyFile;
    /// Of all files of one request.
    std::uint64_t uploadBytes = 100'000'000;

    /// Of all other parameters of one request or job.
    static constexpr std::size_t parameterBytes = 1'000'000;
    static constexpr std::size_t parameters = 100;
    /// Of the request line and the headers.
    static constexpr std::size_t headBytes = 32'000;
    static constexpr std::size_t connections = 200;
    static constexpr int secondsForHead = 10;
    /// Without a byte of a body or a reply moving.
    static constexpr int secondsOfSilence = 30;

    std::string scheme() const { return certificateFile.empty() ? "http" : "https"; }
};

struct TapSettings {
    std::string title = "Milliard node";
    std::string ivoid = "ivo://x-unregistered/milliard";
    std::string publisher = "Unknown";

    std::int64_t rows = 10'000'000;
    int syncSeconds = 60;
    int asyncSeconds = 3'600;
    /// So many queries run at once, and as many asynchronous jobs beside them.
    int jobs = 4;

    static constexpr std::size_t keptJobs = 500;
    static constexpr int secondsKept = 24 * 3'600;
    static constexpr int secondsOfWait = 30;
    /// A table of so many rows gets a sky index.
    static constexpr std::int64_t indexedRows = 100'000;
};

} // namespace milliard::node
