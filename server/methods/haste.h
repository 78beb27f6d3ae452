// How a method gives way to a stop or a time limit. All seconds are nominal (costs.h).
#pragma once

#include <algorithm>
#include <optional>

#include "server/methods/executor.h"

namespace kgp {

// After a stop, a step is still done if it takes no more than this. So a small run that is stopped
// equals a shorter one.
inline constexpr double kBriefSeconds = 2;

// The most that a step may be planned to take. Without a stop or a limit, it is infinite.
inline double Affordable(const Executor& executor) {
  return executor.is_stopped() ? kBriefSeconds : executor.time_left().work;
}

// What to keep back for later steps that would take these seconds. They can make do with less.
inline double Reserve(const Executor& executor, double seconds) {
  return std::min(seconds, 0.4 * Affordable(executor));
}

// The work's result, unless there is no time for it. It is expected to take `seconds`, and what
// must follow it to take `reserve`. Work whose stages were all saved always gives its result.
template <typename Value>
Async<std::optional<Value>> IfAffordable(Executor& executor, double seconds, double reserve,
                                         Async<Value> started) {
  // A parameter would live, and so go on, until the caller lets go of the result.
  Async<Value> work = std::move(started);
  const auto has_time = [&executor, seconds, reserve](double to_do) {
    return executor.is_stopped() ? seconds <= kBriefSeconds
                                 : to_do + reserve <= executor.time_left().work;
  };
  for (bool goes_on = has_time(seconds); goes_on && !work.is_done(); goes_on = has_time(0))
    co_await executor.NextStep();
  co_return work.is_done() ? std::optional(work.Take()) : std::nullopt;
}

}  // namespace kgp
