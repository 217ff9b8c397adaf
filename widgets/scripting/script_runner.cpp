#include "widgets/scripting/script_runner.h"

#include "widgets/look/wording.h"
#include "widgets/scripting/figure_maker.h"

namespace milliard {

struct ScriptRunner::Script {
    script::Interpreter interpreter;
    std::vector<std::string> lines;
    std::string name;
    Ending onEnd;
    std::size_t started = 0;
    bool isCancelled = false;
};

ScriptRunner::ScriptRunner(Session& session, const Executor& executor)
    : m_session(session), m_stage{session.engine(), executor, session.document()} {
    m_stage.print = [this](const std::string& text) { emit printed(qt(text)); };
    m_stage.inform = [this](const std::string& news) { emit m_session.informed(sentence(news)); };
    m_stage.warn = [this](const std::string& warning) { m_warnings << sentence(warning); };
    m_stage.reportStep = [this](const remote::Step& step) {
        QMetaObject::invokeMethod(this, [this, step] { emit stepEnded(step); });
    };
    m_stage.reportPhase = [this](const std::string& phase) {
        QMetaObject::invokeMethod(this, [this, phase] { emit phaseChanged(qt(phase)); });
    };
}

ScriptRunner::~ScriptRunner() = default;

ScriptRunner::ScriptPtr ScriptRunner::makeScript(std::vector<std::string> lines, std::string name, Ending onEnd) {
    const TableId table = m_session.table() != nullptr ? m_session.table()->id : TableId{};
    const ViewId view = m_session.view() != nullptr ? m_session.view()->id : ViewId{};
    return std::make_shared<Script>(
        Script{script::Interpreter(m_stage, table, view), std::move(lines), std::move(name), std::move(onEnd)});
}

void ScriptRunner::start(const std::string& line) {
    if (const ScriptPtr script = makeScript({line}, {}, {}); !startNext(script)) {
        proceed(script, [] {});
    }
}

void ScriptRunner::replay(std::vector<std::string> lines, std::string name, Ending onEnd) {
    proceed(makeScript(std::move(lines), std::move(name), std::move(onEnd)), [] {});
}

bool ScriptRunner::startNext(const ScriptPtr& script) {
    const script::Job job = script->interpreter.start(script->lines[script->started++]);
    const auto after = [this, script](std::function<void()> sequel) {
        return [this, script, sequel = std::move(sequel)] { proceed(script, sequel); };
    };
    if (job.figure) {
        new FigureMaker(
            m_session, m_stage.executor, *job.figure,
            [after](const std::string& error) {
                after([&] {
                    if (!error.empty()) {
                        throw Error(error);
                    }
                })();
            },
            this);
    } else if (job.work) {
        m_tasks.start(qt(job.label), [after, job, script](const Progress& progress) -> Tasks::Sequel {
            try {
                return after(job.work(progress));
            } catch (const Cancelled&) {
                return after([script, label = job.label] {
                    script->isCancelled = true;
                    fail("{} was cancelled", label);
                });
            } catch (const std::exception& error) {
                return after([cause = std::string(error.what())] { throw Error(cause); });
            }
        });
    }
    return job.figure || job.work;
}

void ScriptRunner::proceed(const ScriptPtr& script, const std::function<void()>& sequel) {
    std::string failure;
    bool isWaiting = false;
    try {
        sequel();
        while (!isWaiting && script->started < script->lines.size()) {
            isWaiting = startNext(script);
        }
    } catch (const std::runtime_error& error) {
        failure = script->name.empty() ? error.what()
                                       : fmt::format("{}, line {}: {}", script->name, script->started, error.what());
    }
    for (const ViewSettings& view : m_session.workspace().views) {
        emit m_session.navigated(view.id);
    }
    if (!m_warnings.isEmpty()) {
        emit m_session.warned(std::exchange(m_warnings, {}).join('\n'));
    }
    emit advanced();
    if (!isWaiting && script->onEnd) {
        script->onEnd(failure);
    } else if (script->isCancelled) {
        emit m_session.informed(sentence(failure));
    } else if (!failure.empty()) {
        emit m_session.failed(sentence(failure));
    }
}

} // namespace milliard
