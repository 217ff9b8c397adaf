#pragma once

#include "core/engine/engine.h"
#include "core/sky/sphere.h"

#include <filesystem>

namespace milliard::remote {

/// In degrees and ICRS.
struct CutOut {
    SkyPosition centre;
    double radius = 0;
};

/// An image or a spectrum in the folder of downloads. An address may lead to the file, or to DataLink's list of the
/// ways to get it. The file is removed again unless it is released.
class RetrievedFile {
public:
    /// `name` is as for keepFile(). Blocks; throws Error and Cancelled.
    RetrievedFile(Engine& engine, const std::string& url, const std::string& name, const std::optional<CutOut>& cutOut,
                  const Progress& progress);

    const std::filesystem::path& path() const { return *m_file; }
    /// Only a list that offers SODA gives one.
    bool isCutOut() const { return m_isCutOut; }
    std::filesystem::path release();

    /// Runs `read`, whose Error then names the address and not the file.
    void explaining(const std::function<void()>& read) const;

private:
    struct Remover {
        void operator()(const std::filesystem::path* file) const;
    };

    void download(const std::string& url, const std::string& name, const Progress& progress);

    std::string m_url;
    std::unique_ptr<std::filesystem::path, Remover> m_file;
    bool m_isCutOut = false;
};

} // namespace milliard::remote
