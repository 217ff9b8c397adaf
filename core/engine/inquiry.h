#pragma once

#include "core/engine/reply.h"
#include "core/engine/row_plan.h"
#include "core/engine/scan_job.h"
#include "core/engine/tiled_grid.h"

namespace milliard {

/// One query on its way through the local engine. It is answered in the first way that is available: from a brush's
/// phantom, from tiles or a finer histogram, from an index, or by reading rows, with an estimate first if that will
/// take long.
/// Apart from its start, it lives on the scheduler's thread.
class Inquiry : public std::enable_shared_from_this<Inquiry> {
public:
    Inquiry(Workshop& shop, std::shared_ptr<const Table> table, Query query, Reply reply);

    void start();
    /// For a query that has been answered from memory: the next one of its view may not be.
    void startPreparing();

private:
    using Stage = void (Inquiry::*)();

    void post(Lane lane, Stage stage, std::chrono::milliseconds delay = {});
    Lane replyLane() const { return m_query.isUnderHand ? Lane::HandReply : Lane::Reply; }

    // The stages, in their order.
    void begin();
    void scan();

    const GridRequest* grid() const { return std::get_if<GridRequest>(&m_query.request); }
    void recognisePlane();
    bool answerFromSums();
    void sendEstimate();
    void send(Answer answer, Result result) const;

    /// What is left to be read from the table, and the rows that can matter to it.
    Request remainder() const;
    std::optional<Expression> window() const;
    /// The whole answer, from one to the remainder.
    Result completed(Result part, bool isExact);
    Digest totalsKey() const;
    /// The axes that have numbers for bins.
    std::vector<StepPtr> coordinates() const;

    void prepare(Lane lane);
    /// False if the sample that an index is shaped by is missing.
    bool wishForIndex() const;

    Workshop& m_shop;
    std::shared_ptr<const Table> m_table;
    Query m_query;
    Reply m_reply;

    std::optional<Plane> m_plane;
    std::optional<TiledGrid> m_tiles;
    /// Known from an index or an earlier grid. With them, rows beyond the grid need not be read.
    std::optional<Totals> m_totals;
    std::optional<RowPlan> m_plan;
    double m_estimatesFrom = HUGE_VAL;
};

} // namespace milliard
