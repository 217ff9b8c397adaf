#include "core/node/tap/uws.h"

#include "core/base/text.h"
#include "core/node/settings.h"
#include "core/node/xml_text.h"
#include "core/table/value.h"

#include <QDateTime>

namespace milliard::node {
namespace {

using namespace std::chrono;

/// Ours first, in the order of Job::Phase.
constexpr std::array<std::string_view, 10> phaseNames{"PENDING", "QUEUED", "EXECUTING", "COMPLETED", "ERROR",
                                                      "ABORTED", "HELD",   "SUSPENDED", "ARCHIVED",  "UNKNOWN"};

std::string phaseOf(const Job& job) {
    return std::string(phaseNames.at(static_cast<std::size_t>(job.phase)));
}

std::optional<std::int64_t> wholeParameter(const Form& form, const std::string& name, std::int64_t least) {
    const std::optional<std::string> text = form.find(name);
    const double number = text ? numberIn<double>(*text).value_or(NAN) : 0;
    if (text && !(number >= static_cast<double>(least))) {
        refuse(400, "{} must be a number from {} on, and not '{}'", name, least, shortened(*text));
    }
    return text ? std::optional(static_cast<std::int64_t>(std::ceil(std::min(number, 1e9)))) : std::nullopt;
}

std::optional<sys_time<milliseconds>> timeParameter(const Form& form, const std::string& name) {
    const std::optional<std::string> text = form.find(name);
    QDateTime time = QDateTime::fromString(QString::fromStdString(text.value_or("")), Qt::ISODateWithMs);
    if (text && !time.isValid()) {
        refuse(400, "{} must be a time such as 2030-01-31T12:00:00Z, and not '{}'", name, shortened(*text));
    }
    if (time.timeSpec() == Qt::LocalTime) {
        time.setTimeSpec(Qt::UTC);
    }
    return text ? std::optional(sys_time<milliseconds>(milliseconds(time.toMSecsSinceEpoch()))) : std::nullopt;
}

XmlText uwsDocument(std::string_view root, const XmlText::Attributes& attributes = {}) {
    return {root, {"uws", "xlink", "xsi"}, attributes};
}

void putTime(XmlText& xml, std::string_view name, const std::optional<Job::Clock::time_point>& time) {
    xml.leaf(name, time ? isoText(*time) : "", {{"xsi:nil", time ? "" : "true"}});
}

XmlText& putParameters(XmlText& xml, const Job& job) {
    for (const auto& [name, value] : job.form->parameters) {
        xml.leaf("uws:parameter", value, {{"id", lowered(name)}});
    }
    return xml;
}

XmlText& putResults(XmlText& xml, const Job& job, const std::string& jobUrl) {
    if (job.phase == Job::Phase::Completed) {
        xml.leaf("uws:result", "",
                 {{"id", "result"},
                  {"xlink:href", jobUrl + "/results/result"},
                  {"size", std::to_string(job.result.file->bytes().size())},
                  {"mime-type", job.result.type}});
    }
    return xml;
}

XmlText& putOwnership(XmlText& xml, const Job& job) {
    const std::vector<std::string> runIds = job.form->all("RUNID");
    return xml.leafUnlessEmpty("uws:runId", runIds.empty() ? "" : runIds[0])
        .leaf("uws:ownerId", "", {{"xsi:nil", "true"}});
}

Response summaryOf(const Job& job, const std::string& jobUrl) {
    XmlText xml = uwsDocument("uws:job", {{"version", "1.1"}});
    putOwnership(xml.leaf("uws:jobId", job.id), job).leaf("uws:phase", phaseOf(job));
    putTime(xml, "uws:quote", {});
    putTime(xml, "uws:creationTime", job.creation);
    putTime(xml, "uws:startTime", job.start);
    putTime(xml, "uws:endTime", job.end);
    xml.leaf("uws:executionDuration", std::to_string(job.duration.count()));
    putTime(xml, "uws:destruction", job.destruction);
    putParameters(xml.open("uws:parameters"), job).close();
    putResults(xml.open("uws:results"), job, jobUrl).close();
    if (job.error) {
        xml.open("uws:errorSummary", {{"type", "fatal"}, {"hasDetail", "true"}}).leaf("uws:message", job.error->what());
    }
    return xml.finish();
}

Response partOf(const Job& job, std::string_view part, const std::string& jobUrl) {
    const std::map<std::string_view, std::string> texts{{"phase", phaseOf(job)},
                                                        {"executionduration", std::to_string(job.duration.count())},
                                                        {"destruction", isoText(job.destruction)},
                                                        {"quote", ""},
                                                        {"owner", ""}};
    if (texts.contains(part)) {
        return {texts.at(part)};
    }
    if (part == "parameters" || part == "results") {
        XmlText xml = uwsDocument(fmt::format("uws:{}", part));
        return (part == "results" ? putResults(xml, job, jobUrl) : putParameters(xml, job)).finish();
    }
    if (part == "results/result" && job.phase == Job::Phase::Completed) {
        return job.result;
    }
    if (part == "error" && job.error) {
        return tapError({200, job.error->what()});
    }
    refuse(404, "the job is {}, and has no {}", phaseOf(job), shortened(part));
}

} // namespace

std::string isoText(Job::Clock::time_point time) {
    return timeText(floor<milliseconds>(time).time_since_epoch().count(), TimeUnit::Millisecond) + "Z";
}

Response tapError(const Refusal& refusal) {
    XmlText xml("VOTABLE", {}, {{"version", "1.4"}, {"xmlns", "http://www.ivoa.net/xml/VOTable/v1.3"}});
    xml.open("RESOURCE", {{"type", "results"}})
        .leaf("INFO", refusal.what(), {{"name", "QUERY_STATUS"}, {"value", "ERROR"}});
    return {xml.finish().text, "application/x-votable+xml", refusal.status()};
}

Response Uws::answer(const Request& request, const std::string& url, std::string_view path) {
    if (path.empty()) {
        request.allow({"GET", "POST"});
        return request.method == "GET" ? list(request.form, url) : Response::seeOther(url + "/" + create(request.form));
    }
    const std::string id(takeUntil(path, '/'));
    const std::string jobUrl = url + "/" + m_jobs.find(id).id;
    if (request.method == "GET") {
        return path.empty() ? summaryOf(awaited(id, request), jobUrl) : partOf(m_jobs.find(id), path, jobUrl);
    }
    const std::optional<std::string> action = request.form.find("ACTION");
    if (path.empty() && (request.method == "DELETE" || (request.method == "POST" && action == "DELETE"))) {
        m_jobs.destroy(id);
        return Response::seeOther(url);
    }
    if (!path.empty() && path != "parameters" && path != "phase" && path != "executionduration" &&
        path != "destruction") {
        request.allow({"GET"});
    }
    request.allow({"GET", "POST"});
    if (action) {
        refuse(400, "the only ACTION is DELETE, at the job's own URL");
    }
    if (!path.empty() && path != "parameters" && !request.form.find(uppered(path))) {
        refuse(400, "{} is missing", uppered(path));
    }
    amend(id, request.form);
    return Response::seeOther(jobUrl);
}

MappedFilePtr Uws::resultAt(std::string_view url) const {
    // The id is enough, by whatever name the client knows this server.
    for (const Job& job : m_jobs.all()) {
        if (url.ends_with(fmt::format("/{}/results/result", job.id))) {
            return job.result.file;
        }
    }
    return nullptr;
}

std::string Uws::create(const Form& form) {
    const std::string id = m_jobs.add(
        {m_work, std::make_shared<Form>(), m_longest, Job::Clock::now() + seconds(TapSettings::secondsKept)});
    try {
        amend(id, form);
    } catch (const Refusal&) {
        m_jobs.destroy(id);
        throw;
    }
    return id;
}

void Uws::amend(const std::string& id, const Form& form) {
    const std::string phase = uppered(form.find("PHASE").value_or(""));
    if (form.find("PHASE") && phase != "RUN" && phase != "ABORT") {
        refuse(400, "PHASE must be RUN or ABORT");
    }
    const std::optional<std::int64_t> duration = wholeParameter(form, "EXECUTIONDURATION", 0);
    const std::optional<sys_time<milliseconds>> destruction = timeParameter(form, "DESTRUCTION");
    Form changed = form;
    for (const char* control : {"PHASE", "EXECUTIONDURATION", "DESTRUCTION"}) {
        changed.parameters.erase(control);
    }

    m_jobs.amend(id, [&](Job& job) {
        if (job.phase != Job::Phase::Pending && (duration || !changed.parameters.empty() || !changed.files.empty())) {
            refuse(409, "the job is {}, and can no longer be changed", phaseOf(job));
        }
        // Uploads add up, and any other parameter replaces its earlier value.
        const Form added = changed;
        for (const auto& [name, value] : job.form->parameters) {
            if (name == "UPLOAD" || !added.parameters.contains(name)) {
                changed.parameters.emplace(name, value);
            }
        }
        changed.files.insert(job.form->files.begin(), job.form->files.end());
        changed.checkSize(m_uploadBytes);
        job.form = std::make_shared<Form>(std::move(changed));
        if (duration) {
            job.duration = *duration == 0 ? m_longest : std::min(seconds(*duration), m_longest);
        }
        if (destruction) {
            const sys_time<milliseconds> created = floor<milliseconds>(job.creation);
            job.destruction = std::clamp(*destruction, created, created + seconds(TapSettings::secondsKept));
        }
    });
    if (!phase.empty()) {
        phase == "RUN" ? m_jobs.start(id) : m_jobs.abort(id);
    }
}

Response Uws::list(const Form& form, const std::string& url) const {
    const std::vector<std::string> phases = form.all("PHASE");
    for (const std::string& phase : phases) {
        if (std::ranges::count(phaseNames, phase) == 0) {
            refuse(400, "there is no phase '{}'", shortened(phase));
        }
    }
    const std::optional<sys_time<milliseconds>> after = timeParameter(form, "AFTER");
    std::int64_t wanted = wholeParameter(form, "LAST", 1).value_or(INT64_MAX);

    XmlText xml = uwsDocument("uws:jobs", {{"version", "1.1"}});
    for (const Job& job : m_jobs.all()) {
        if ((phases.empty() || std::ranges::count(phases, phaseOf(job)) > 0) &&
            (!after || floor<milliseconds>(job.creation) > *after) && wanted-- > 0) {
            xml.open("uws:jobref", {{"id", job.id}, {"xlink:href", url + "/" + job.id}})
                .leaf("uws:phase", phaseOf(job));
            putOwnership(xml, job).leaf("uws:creationTime", isoText(job.creation)).close();
        }
    }
    return xml.finish();
}

Job Uws::awaited(const std::string& id, const Request& request) const {
    const std::int64_t wait = wholeParameter(request.form, "WAIT", -1).value_or(0);
    const std::string phase = request.form.find("PHASE").value_or(phaseOf(m_jobs.find(id)));
    return m_jobs.await(
        id, [&](const Job& job) { return job.hasEnded() || phaseOf(job) != phase; },
        seconds(wait < 0 || wait > TapSettings::secondsOfWait ? TapSettings::secondsOfWait : wait), request);
}

} // namespace milliard::node
