#pragma once

#include "core/remote/federation/match_plan.h"
#include "core/remote/federation/step.h"

namespace milliard::remote {

/// All that a table of XMATCH is asked. No reply is used unless it is whole. It all blocks, and throws Error and
/// Cancelled.
class MemberQueries {
public:
    MemberQueries(Engine& engine, const Member& member, Threshold threshold);

    /// Comes first. From here on only rows in all of `regions` count.
    void count(std::span<const Cap> regions, const Progress& progress);
    std::int64_t rows() const { return m_rows; }
    /// In arcsec.
    double largestError() const { return m_largestError; }

    std::vector<Spot> allSpots(const Progress& progress);
    /// Every spot that can join a tuple with one of these means, and perhaps others.
    std::vector<Spot> spotsNear(std::span<const Spot> means, const Progress& progress);

    struct Details {
        /// With the columns that the member needs, and those that `joined` names.
        TableRef table;
        /// The place of a spot and the number of a row that has it, rising. Every spot has one.
        std::vector<std::pair<std::uint32_t, std::int32_t>> rowsBySpot;
    };
    /// The spots must differ.
    Details detailsOf(std::span<const Spot> spots, const Progress& progress);

    /// What has been asked since the last call.
    Step takeStep();

private:
    struct Candidate {
        Spot spot;
        /// In degrees.
        double reach = 0;
        std::int32_t id = 0;
    };
    using Candidates = std::span<const Candidate>;
    /// Gets a whole reply: the spots' columns, the ids if they were uploaded, and then the member's columns.
    using Receiver = std::function<void(const TableRef& reply, Candidates batch, bool hasIds)>;
    enum class Wish : bool { Spots, Details };

    std::string where(const std::string& also = {}) const;
    std::string spotColumns() const;
    std::string nearTo(const std::string& longitude, const std::string& latitude, double radius) const;
    std::vector<Spot> spotsIn(const TableRef& reply, const Progress& progress) const;

    Fetched send(const TapQuery& query, const Progress& progress);
    /// Null if the site has left rows out. `source` is the query from FROM on.
    TableRef askWhole(const std::string& columns, const std::string& source, std::vector<TapQuery::Upload> uploads,
                      const Progress& progress);
    TableRef askByUpload(Candidates batch, Wish wish, const std::string& moreColumns, const Progress& progress);
    TableRef askByCones(Candidates batch, const std::string& moreColumns, const Progress& progress);
    void askInBatches(std::vector<Candidate> candidates, Wish wish, const Receiver& receive, const Progress& progress);

    Engine& m_engine;
    const Member& m_member;
    Threshold m_threshold;
    std::vector<std::string> m_conditions;
    std::int64_t m_rows = 0;
    double m_largestError = 0;
    /// A reply with fewer rows has met no limit.
    std::int64_t m_longestReply = 20;
    /// Of the latest reply that was not whole.
    TableRef m_partial;
    Step m_step;
};

} // namespace milliard::remote
