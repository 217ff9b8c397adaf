#pragma once

#include "core/engine/engine.h"
#include "core/scan/executor.h"

#include <pybind11/pybind11.h>

// Python calling the engine, and the engine calling Python. No thread waits for another while it holds the GIL.
namespace milliard::python {

namespace py = pybind11;

/// Each call has an engine of its own. So nothing runs on once it has returned, and a column's function can make
/// calls too, although the scan that needs the column is waiting for it.
struct Call {
    Engine& engine;
    const Executor& executor;
    const Progress& progress;
};

/// It outlives the tables, as far ones need. It is only for opening them.
Engine& openingEngine();

/// Runs `work` without the GIL. If a signal's handler raises, as that of Ctrl+C does, it stops the work and throws
/// that.
void runReleased(const std::function<void(const Call&)>& work);

template <class Work>
auto released(const Work& work) {
    std::optional<std::invoke_result_t<Work, Call>> result;
    runReleased([&](const Call& call) { result.emplace(work(call)); });
    return std::move(*result);
}

/// For the engine's threads: runs `work` with the GIL. What it raises is raised again by runReleased.
void runInPython(const std::function<void()>& work);

/// Ends the calls of other threads, which could not get the GIL back from an interpreter that is closing.
void endCalls();

/// A reference that any thread may let go.
std::shared_ptr<const py::object> shared(py::object object);

} // namespace milliard::python
