// What a run leaves behind: its result and its model.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "kgp/v1/model.pb.h"
#include "kgp/v1/run.pb.h"
#include "server/service/run_data.h"

namespace kgp {

struct Findings {
  // The finalists and, last, the baseline. If it is alone, it is also the result.
  std::vector<Program> programs;
  // On the scored rows, one for each program.
  std::vector<Loss> losses;
  // Those of the one finalist, if it is a ridge program.
  std::vector<double> coefficients;
  double baseline_width = 0;
  // Zero if there was no search.
  uint32_t generations = 0;
  v1::StopReason stop_reason = v1::STOP_REASON_COMPLETED;
  std::set<std::string> instruction_sets;
};

// Chooses among the finalists, and says what the user should know.
v1::RunResult Conclude(const RunData& data, const Findings& findings);

// Holds nothing that depends on the workers or the time.
v1::Model BuildModel(const v1::RunSpec& spec, const RunData& data, const Findings& findings,
                     const v1::RunResult& result);

}  // namespace kgp
