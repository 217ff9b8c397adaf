#include "core/net/http.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/net/address.h"
#include "core/net/exchange.h"

#include <condition_variable>
#include <fstream>

namespace milliard::net {
namespace {

using namespace std::chrono_literals;

struct Sink {
    /// Forgets what an earlier try has brought.
    std::function<void()> restart;
    std::function<void(std::string_view)> consume;
};

Exchange exchangeWithRetries(const Request& request, const Sink& sink, Traffic& traffic, const Progress& progress) {
    constexpr int mostTries = 3;
    for (int tries = 1;; ++tries) {
        sink.restart();
        Exchange done = exchangeOnce(request, sink.consume, progress);
        traffic += done.response.traffic;
        if (const int status = done.response.status; status == 429 || (status >= 502 && status <= 504)) {
            done.fault =
                fmt::format("it {} (status {})", status == 504 ? "has run out of time" : "is busy or down", status);
            done.isWorthRepeating = status != 504 && done.retryAfter <= 30s;
        }
        if (done.fault.empty()) {
            return done;
        }
        if (!request.mayRepeat || !done.isWorthRepeating || tries == mostTries) {
            throw Unavailable(fmt::format("{} is not available: {}{}", shortUrl(request.url), done.fault,
                                          tries > 1 ? fmt::format(", in {} tries", tries) : ""));
        }
        pause(std::max<std::chrono::milliseconds>(done.retryAfter, 200ms * tries * tries), progress);
    }
}

[[noreturn]] void failWithStatus(const Exchange& done) {
    const Response& response = done.response;
    std::string cause = fmt::format("answers with status {}", response.status);
    if (response.status == 401 || response.status == 403) {
        cause = done.wasSignedIn ? fmt::format("refuses your credentials (status {})", response.status)
                                 : fmt::format("is closed to you (status {}); sign in to {}, or add it to the file of "
                                               "credentials",
                                               response.status, originOf(response.url));
    } else if (response.status == 404) {
        cause = "does not exist (status 404)";
    } else if (response.status == 413) {
        cause = "takes no request so large (status 413)";
    }
    if (std::string_view body = trimmed(response.body); response.mediaType == "text/plain" && !body.empty()) {
        cause += fmt::format(": {}", trimmed(takeUntil(body, '\n')).substr(0, 300));
    }
    throw Refused(shortUrl(response.url) + " " + cause, response.status, response.body);
}

/// A form goes along where the service itself has moved, as from http to https, and not to the place of its result.
Request redirected(Request request, int status, const std::string& url) {
    const bool keepsForm = request.method != Request::Method::Get && status != 303 &&
                           (status != 302 || pathOf(url) == pathOf(request.url));
    if (!keepsForm) {
        request = {
            .followsRedirects = request.followsRedirects, .mayRepeat = request.mayRepeat, .patience = request.patience};
    }
    request.url = url;
    return request;
}

Response perform(Request request, const Sink& sink, const Progress& progress) {
    const std::string first = request.url;
    Traffic traffic;
    for (int hops = 0; hops <= limits::redirects; ++hops) {
        Exchange done = exchangeWithRetries(request, sink, traffic, progress);
        Response& response = done.response;
        response.traffic = traffic;
        if (response.status < 300) {
            return response;
        }
        if (response.status >= 400 || done.location.empty()) {
            failWithStatus(done);
        }
        response.url = resolvedUrl(response.url, done.location);
        if (!isUrl(response.url)) {
            fail("{} redirects to {}, which is not http or https", shortUrl(request.url), shortened(done.location));
        }

        request = redirected(request, response.status, response.url);
        if (!request.followsRedirects && request.method == Request::Method::Get) {
            return response;
        }
    }
    throw Unavailable(fmt::format("{} redirects more than {} times", shortUrl(first), limits::redirects));
}

} // namespace

Response fetch(const Request& request, const Progress& progress) {
    std::string body;
    const auto append = [&](std::string_view piece) {
        if (body.size() + piece.size() > limits::replyBytes) {
            fail("the reply of {} is longer than the limit of {} MiB", shortUrl(request.url), limits::replyBytes >> 20);
        }
        // Doubling to the end would need three times the limit. Pages that stay untouched cost nothing.
        if (body.size() + piece.size() > limits::replyBytes / 8 && body.capacity() < limits::replyBytes) {
            body.reserve(limits::replyBytes);
        }
        body += piece;
    };
    Response response = perform(request, {[&] { body.clear(); }, append}, progress);
    response.body = std::move(body);
    return response;
}

Response download(const Request& request, const std::filesystem::path& file, const Progress& progress) {
    std::ofstream stream;
    const auto check = [&](const std::ostream& written) {
        if (!written) {
            fail("cannot write to {}: {}", file.parent_path().string(), std::generic_category().message(errno));
        }
    };
    const Response response = perform(request,
                                      {[&] {
                                           stream.close();
                                           stream.open(file, std::ios::binary | std::ios::trunc);
                                           check(stream);
                                       },
                                       [&](std::string_view piece) { check(stream << piece); }},
                                      progress);
    check(stream.flush());
    return response;
}

void pause(std::chrono::milliseconds time, const Progress& progress) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, progress.stopToken(), time, [] { return false; });
    progress.throwIfCancelled();
}

} // namespace milliard::net
