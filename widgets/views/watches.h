#pragma once

#include "core/engine/request.h"

#include <map>
#include <utility>

namespace milliard {

/// Tells the engine which planes a view is still showing, so that it prepares for those and for no others.
class Watches {
public:
    ~Watches() { renew({}, {}); }

    /// Gives each query the token of its filter on these axes, and stops the tokens that none of them needs.
    void renew(std::span<Query> queries, const Digest& axes) {
        std::map<Digest, std::stop_source> renewed;
        for (Query& query : queries) {
            const Digest key = axes.with(query.where.value_or(Expression()).digest());
            renewed.insert(m_sources.extract(key));
            query.watching = renewed[key].get_token();
        }
        for (auto& [key, source] : std::exchange(m_sources, std::move(renewed))) {
            source.request_stop();
        }
    }

private:
    std::map<Digest, std::stop_source> m_sources;
};

} // namespace milliard
