#include "app/python/native/calls.h"

#include "core/routing/routing_engine.h"

#include <unistd.h>

#include <future>
#include <set>

namespace milliard::python {
namespace {

constexpr std::chrono::milliseconds signalInterval{20};
const Tuning unprepared{.preparation = Tuning::Preparation::None};

/// The GIL guards it.
struct Traffic {
    int calls = 0;
    std::set<unsigned long> threadsInPython;
    /// The engine passes a failure on as text, so each exception waits here under a text of its own.
    std::map<std::string, py::error_already_set> raised;
    std::uint64_t raisedSoFar = 0;
    std::optional<unsigned long> closingThread;
};

Traffic& traffic() {
    static Traffic& only = *new Traffic;
    return only;
}

const Executor& pooledExecutor() {
    static const Executor& only = *new Executor;
    return only;
}

void perform(const std::function<void(const Call&)>& work, const Progress& progress, bool mayUsePool) {
    const Executor ownThreads(0, Executor::Threads::OfItsOwn);
    const Executor& executor = mayUsePool ? pooledExecutor() : ownThreads;
    RoutingEngine engine(executor, unprepared);
    work({engine, executor, progress});
}

bool endsSoon(const std::future<void>& outcome) {
    const py::gil_scoped_release release;
    return outcome.wait_for(signalInterval) == std::future_status::ready;
}

/// If so, the reason is Python's present exception.
bool mustStop() {
    if (const auto closing = traffic().closingThread; closing && *closing != PyThread_get_thread_ident()) {
        PyErr_SetNone(PyExc_SystemExit);
        return true;
    }
    return PyErr_CheckSignals() != 0;
}

void awaitOutcome(std::future<void> outcome, const std::stop_source& stop) {
    std::optional<py::error_already_set> interruption;
    while (!endsSoon(outcome)) {
        if (!interruption && mustStop()) {
            interruption.emplace();
            stop.request_stop();
        } else if (interruption && traffic().calls == 1) {
            // A function that takes long is interrupted too, where it is sure to be working for this call.
            for (const unsigned long thread : traffic().threadsInPython) {
                PyThreadState_SetAsyncExc(thread, PyExc_KeyboardInterrupt);
            }
        }
    }
    if (interruption) {
        throw py::error_already_set(*interruption);
    }
    try {
        outcome.get();
    } catch (const Error& error) {
        for (const auto& [text, exception] : traffic().raised) {
            if (std::string_view(error.what()).find(text) != std::string_view::npos) {
                throw py::error_already_set(exception);
            }
        }
        throw;
    }
}

} // namespace

Engine& openingEngine() {
    static Engine& only = *new RoutingEngine(pooledExecutor(), unprepared);
    return only;
}

void runReleased(const std::function<void(const Call&)>& work) {
    if (mustStop()) {
        throw py::error_already_set();
    }
    // The pool's threads may be waiting in a function, and the child of a fork has none of them.
    static const pid_t firstProcess = ::getpid();
    const bool mayUsePool = traffic().threadsInPython.empty() && ::getpid() == firstProcess;

    struct Counted {
        Counted() { ++traffic().calls; }
        ~Counted() {
            if (--traffic().calls == 0) {
                std::exchange(traffic().raised, {});
            }
        }
    };
    const Counted counted;
    const std::stop_source stop;
    awaitOutcome(std::async(std::launch::async, perform, std::cref(work), Progress(stop.get_token()), mayUsePool),
                 stop);
}

void runInPython(const std::function<void()>& work) {
    const py::gil_scoped_acquire gil;
    struct Listed {
        Listed() { traffic().threadsInPython.insert(PyThread_get_thread_ident()); }
        ~Listed() { traffic().threadsInPython.erase(PyThread_get_thread_ident()); }
    };
    const Listed listed;
    try {
        work();
    } catch (const py::error_already_set& exception) {
        const std::string text = fmt::format("a function has raised an exception (number {})", ++traffic().raisedSoFar);
        traffic().raised.emplace(text, exception);
        throw Error(text);
    }
}

void endCalls() {
    traffic().closingThread = PyThread_get_thread_ident();
    // The child of a fork may count calls that it does not have, so the wait has an end.
    for (int round = 0; traffic().calls > 0 && round < 250; ++round) {
        const py::gil_scoped_release release;
        std::this_thread::sleep_for(signalInterval);
    }
}

std::shared_ptr<const py::object> shared(py::object object) {
    return {new py::object(std::move(object)), [](const py::object* held) {
                const py::gil_scoped_acquire gil;
                delete held;
            }};
}

} // namespace milliard::python
