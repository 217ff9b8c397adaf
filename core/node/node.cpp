#include "core/node/node.h"

#include "core/base/text.h"
#include "core/node/cone.h"
#include "core/node/descriptions.h"
#include "core/node/tap/query.h"

#include <QRegularExpression>
#include <QScopeGuard>

namespace milliard::node {
namespace {

TapSettings withValidIvoid(TapSettings tap) {
    static const QRegularExpression ivoid(R"(^ivo://[A-Za-z\d][A-Za-z\d._~-]{2,}(/[A-Za-z\d._~-]+)*$)");
    if (!ivoid.match(QString::fromStdString(tap.ivoid)).hasMatch()) {
        fail("'{}' is no IVOA identifier; write one as ivo://example.org/catalogues", shortened(tap.ivoid));
    }
    return tap;
}

} // namespace

Node::Node(Means means, const std::vector<TableState>& tables, TapSettings tap, HttpSettings http,
           const Progress& progress)
    : m_means(std::move(means)), m_tap(withValidIvoid(std::move(tap))), m_http(std::move(http)),
      m_since(isoText(Job::Clock::now())), m_catalogue(m_means.engine, tables, m_means.adopt, progress),
      m_discretion(tables, m_means.log), m_spooler(m_means.engine, m_means.executor, m_catalogue),
      m_query(guarded(std::bind_front(&Node::runQuery, this))), m_synchronous(m_tap.jobs),
      m_asynchronous(m_query, m_tap.jobs, std::chrono::seconds(m_tap.asyncSeconds), m_http.uploadBytes) {}

std::vector<HttpServer::Route> Node::routes() {
    const auto answerRest = [this](const Request& request) {
        if (!request.path.empty() && request.path != "registry") {
            refuse(404, "there is nothing at /{}", shortened(request.path));
        }
        return request.path.empty() ? describeTo(request).frontPage() : describeTo(request).registryRecord();
    };
    return {{"/tap", std::bind_front(&Node::answerTap, this), tapError},
            {"/cone", std::bind_front(&Node::answerCone, this), coneError},
            {"/footprint", std::bind_front(&Node::answerFootprint, this)},
            {"", answerRest}};
}

Descriptions Node::describeTo(const Request& request) const {
    request.allow({"GET"});
    return {m_catalogue, m_tap, m_http, m_since, request.root};
}

Response Node::answerTap(const Request& request) {
    std::string_view rest = request.path;
    const std::string_view resource = takeUntil(rest, '/');
    if (resource == "async") {
        return m_asynchronous.answer(request, request.root + "/tap/async", rest);
    }
    if (request.path == "sync") {
        return runAtOnce(m_query, request);
    }
    const Descriptions descriptions = describeTo(request);
    if (resource == "tables") {
        return rest.empty() ? descriptions.tables(request.form.find("DETAIL") != "min")
                            : Descriptions::table(m_catalogue.table(rest));
    }
    if (request.path == "capabilities") {
        return descriptions.capabilities();
    }
    if (request.path == "availability") {
        return descriptions.availability();
    }
    if (!request.path.empty()) {
        refuse(404, "there is nothing at /tap/{}", shortened(request.path));
    }
    return descriptions.frontPage();
}

Response Node::answerCone(const Request& request) {
    const PublishedTable& table = m_catalogue.table(request.path);
    if (!table.position) {
        refuse(404, "the table {} has no position on the sky", table.adqlName());
    }
    return runAtOnce(guarded([this, &table](const Form& form, const Progress& progress) {
                         return searchCone(table, form, m_tap.rows, m_means.engine, m_spooler, progress);
                     }),
                     request);
}

Response Node::answerFootprint(const Request& request) const {
    request.allow({"GET"});
    const std::optional<Footprint>& footprint =
        request.path.empty() ? m_catalogue.coverage() : m_catalogue.table(request.path).footprint;
    if (!footprint) {
        refuse(404, "there is no footprint without a position on the sky");
    }
    const std::string format = lowered(request.form.find("FORMAT").value_or("fits"));
    if (format != "ascii" && format != "fits") {
        refuse(400, "a footprint's format is fits or ascii");
    }
    return format == "ascii" ? Response{footprint->text() + "\n"} : m_spooler.spoolAsFits(footprint->table());
}

Job::Work Node::guarded(Job::Work work) const {
    return [this, work = std::move(work)](const Form& form, const Progress& progress) {
        // Clients seldom repeat a query, and what the engine remembers of each would add up.
        const QScopeGuard forget([this] { m_means.engine.dropCaches(); });
        try {
            return work(form, progress);
        } catch (const Refusal&) {
            throw;
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            throw m_discretion.refusalFor(error);
        }
    };
}

Response Node::runQuery(const Form& form, const Progress& progress) const {
    const Delivery delivery = Delivery::of(form, m_tap.rows, "votable");
    const auto findResult = std::bind_front(&Uws::resultAt, &m_asynchronous);
    const adql::PreparedQuery::Outcome outcome =
        prepareQuery(form, m_catalogue, m_means.adopt, findResult, progress)
            .run(m_means.engine, adql::PreparedQuery::SkyIndexes::UseExisting, progress);
    return m_spooler.spool(outcome.result, delivery, outcome.warnings, progress);
}

Response Node::runAtOnce(const Job::Work& work, const Request& request) {
    request.allow({"GET", "POST"});
    // Its time counts from now, and so the wait ends before the job's own limits are met.
    const std::chrono::seconds longest(m_tap.syncSeconds);
    const std::string id = m_synchronous.add(
        {work, std::make_shared<Form>(request.form), 2 * longest, Job::Clock::now() + longest + std::chrono::hours(1)});
    m_synchronous.start(id);
    const Job job = m_synchronous.await(id, &Job::hasEnded, longest, request);
    m_synchronous.destroy(id);
    if (job.phase == Job::Phase::Queued) {
        refuse(503, "the server was busy with other queries for all of its limit of {} s", m_tap.syncSeconds);
    }
    if (job.phase != Job::Phase::Completed) {
        throw job.error.value_or(
            Refusal(400, fmt::format("the query took longer than the limit of {} s; an asynchronous job may take {} s",
                                     m_tap.syncSeconds, m_tap.asyncSeconds)));
    }
    return job.result;
}

} // namespace milliard::node
