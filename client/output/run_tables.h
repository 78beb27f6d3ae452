// Runs and workers, as text for people.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kgp/v1/run.pb.h"

namespace kgp {

std::string StateName(v1::RunState state);

// As in 2024-01-31T09:30:00Z.
std::string UtcTime(int64_t seconds_since_1970);

// A line for each of one run's facts.
std::string RunSheet(const v1::RunInfo& info, const v1::RunSpec& spec);

std::string RunTable(const std::vector<v1::RunInfo>& runs);
std::string WorkerTable(const std::vector<v1::WorkerInfo>& workers);

}  // namespace kgp
