#include "core/script/search_words.h"

#include "core/base/limits.h"
#include "core/document/sky_columns.h"
#include "core/remote/search/coverage.h"

namespace milliard::script {

SearchWords readSkySearch(Words& words, const std::function<void()>& readTarget) {
    std::size_t start = words.place();
    std::string others;
    remote::SkySearch search;
    // TAP is the first, and searches no position.
    search.protocol = static_cast<remote::Protocol>(1 + words.choice(std::span(remote::protocolNames).subspan(1)));
    search.service = words.next("a service's address or short name");
    const auto readRange = [&](Interval (*read)(std::string_view, std::string_view)) {
        const std::string from = words.next("a lower limit or 'any'");
        return read(from, words.next("an upper limit or 'any'"));
    };
    for (;;) {
        others += words.since(std::exchange(start, words.place()));
        if (words.take("at")) {
            readTarget();
            start = words.place();
        } else if (words.take("radius")) {
            search.radius = readRadius(words.next("a radius")) / 3600;
        } else if (words.take("band")) {
            search.band = readRange(remote::readBand);
        } else if (words.take("time")) {
            search.period = readRange(remote::readPeriod);
        } else if (words.take("rows")) {
            search.maxRows = words.whole("a number of rows", 1, limits::rows);
        } else {
            return {search, others};
        }
    }
}

} // namespace milliard::script
