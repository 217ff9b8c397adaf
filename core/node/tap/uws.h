#pragma once

#include "core/node/jobs.h"

namespace milliard::node {

/// Asynchronous jobs as UWS 1.1 presents them.
class Uws {
public:
    Uws(Job::Work work, int workers, std::chrono::seconds longest, std::uint64_t uploadBytes)
        : m_work(std::move(work)), m_longest(longest), m_uploadBytes(uploadBytes), m_jobs(workers) {}

    /// `url` is that of the job list, and `path` what follows it. Throws Refusal.
    Response answer(const Request& request, const std::string& url, std::string_view path);

    /// Null unless the URL is that of the result of one of these jobs.
    MappedFilePtr resultAt(std::string_view url) const;

private:
    std::string create(const Form& form);
    void amend(const std::string& id, const Form& form);
    Response list(const Form& form, const std::string& url) const;
    Job awaited(const std::string& id, const Request& request) const;

    Job::Work m_work;
    std::chrono::seconds m_longest;
    std::uint64_t m_uploadBytes;
    Jobs m_jobs;
};

/// As DALI writes a time, in UTC.
std::string isoText(Job::Clock::time_point time);

/// The VOTable by which TAP tells of a failure.
Response tapError(const Refusal& refusal);

} // namespace milliard::node
