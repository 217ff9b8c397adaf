#pragma once

#include "core/remote/federation/match_plan.h"
#include "core/remote/federation/step.h"

namespace milliard::remote {

/// The result has no lasting source. Blocks; throws ExpressionError, Error and Cancelled.
Engine::Opened runMatch(Engine& engine, const Executor& executor, const MatchPlan& plan,
                        const std::function<void(const Step&)>& onStep, const Progress& progress);

} // namespace milliard::remote
