#include "core/remote/tap/job.h"

#include "core/base/text.h"
#include "core/formats/votable/votable.h"
#include "core/net/address.h"
#include "core/remote/tap/xml_tree.h"

namespace milliard::remote {
namespace {

using namespace std::chrono_literals;
using Method = net::Request::Method;

std::string resultOf(const XmlNode& job, const std::string& url) {
    // TAP names it "result", but UWS lets a service choose both the name and the place.
    const std::vector<const XmlNode*> results = job["results"].all("result");
    for (const XmlNode* result : results) {
        if (((*result)["@id"].text == "result" || results.size() == 1) && !(*result)["@href"].text.empty()) {
            return net::resolvedUrl(url, (*result)["@href"].text);
        }
    }
    return url + "/results/result";
}

} // namespace

UwsJob::UwsJob(net::Request creation, const Progress& progress) : m_service(net::shortUrl(creation.url)) {
    creation.followsRedirects = false;
    creation.mayRepeat = false;
    const net::Response response = send(creation, progress);
    if (response.status < 300) {
        std::optional<std::string> cause;
        try {
            cause = votable::verdictOf(response.body, "the reply of " + m_service, progress).error;
        } catch (const Error& error) {
            throw net::Unavailable(error.what());
        }
        fail("{} has made no job: {}", m_service, cause.value_or("it names no cause"));
    }
    m_url = net::shortUrl(response.url);
}

UwsJob::~UwsJob() {
    try {
        net::fetch(
            {.url = m_url, .method = Method::Delete, .followsRedirects = false, .mayRepeat = false, .patience = 2s},
            {});
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the server destroys the job in its own time
    }
}

net::Response UwsJob::send(const net::Request& request, const Progress& progress) {
    net::Response response = net::fetch(request, progress.part(0, 0));
    m_traffic += response.traffic;
    return response;
}

std::string UwsJob::errorDetail(const Progress& progress) {
    try {
        const net::Response response = send({m_url + "/error"}, progress);
        return response.mediaType == "text/plain" ? std::string(trimmed(response.body).substr(0, 500))
                                                  : votable::verdictOf(response.body, "", progress).error.value_or("");
    } catch (const Error&) {
        return {};
    }
}

std::string UwsJob::run(const std::function<void(const std::string&)>& onPhase, const Progress& progress) {
    send({.url = m_url + "/phase", .parameters = {{"PHASE", "RUN"}}, .method = Method::Post, .followsRedirects = false},
         progress);
    // A job may take hours, and should outlive a short loss of the network.
    constexpr int mostMisses = 5;
    std::string phase;
    int misses = 0;
    for (auto wait = 50ms;; wait = std::min<std::chrono::milliseconds>(wait * 3 / 2, 5s)) {
        net::pause(wait, progress);
        XmlNode job;
        try {
            job = readXmlTree(send({m_url}, progress).body, m_url, "job", {"id", "href"});
            misses = 0;
        } catch (const net::Unavailable&) {
            if (++misses == mostMisses) {
                throw;
            }
            continue;
        }
        if (const std::string now = uppered(job["phase"].text); std::exchange(phase, now) != now) {
            onPhase(phase);
        }
        if (phase == "COMPLETED") {
            return resultOf(job, m_url);
        }
        if (phase == "ERROR") {
            const std::string summary = job["errorSummary"]["message"].text.substr(0, 500);
            fail("{} reports an error: {}", m_service, summary.empty() ? errorDetail(progress) : summary);
        }
        if (phase == "ABORTED" || phase == "ARCHIVED" || phase == "HELD" || phase.empty()) {
            fail("{} has not finished the job, whose phase is '{}'{}", m_service, phase,
                 phase == "ABORTED" ? "; it may have run out of time" : "");
        }
    }
}

} // namespace milliard::remote
