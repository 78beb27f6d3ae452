#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "kgp/v1/run_service.pb.h"
#include "server/monitor/dashboard.h"
#include "server/service/run_keeper.h"

namespace kgp {

// What clients may ask about runs. It all comes from the store, so nobody is shown what a crash
// could take back, and no reader holds up a run. Thread-safe.
class RunReader {
 public:
  struct News {
    std::string run;
    // Some of those that were asked for, in order.
    std::vector<v1::RunEvent> events;
    // There are no more for now.
    bool is_complete = false;
    // Nor will there be, unless the run is resumed.
    bool has_ended = false;
    // As in RunWaiting.
    std::string waiting_for;
    v1::RunProgress progress;
  };

  RunReader(Database& database, Coordinator& coordinator, const RunLimits& limits,
            Dashboards dashboards = {})
      : runs_(database),
        coordinator_(coordinator),
        limits_(limits),
        dashboards_(std::move(dashboards)) {}

  absl::StatusOr<News> NewsOf(const std::string& id_or_name, uint32_t first_event);
  absl::StatusOr<v1::GetRunResponse> Describe(const std::string& id_or_name,
                                              bool info_only = false);
  absl::StatusOr<std::vector<v1::RunInfo>> List();
  absl::StatusOr<std::string> Model(const std::string& id_or_name);
  absl::StatusOr<std::vector<v1::PopulationMember>> Population(const std::string& id_or_name);

 private:
  v1::RunInfo InfoOf(const v1::RunRecord& record);

  RunStore runs_;
  Coordinator& coordinator_;
  RunLimits limits_;
  Dashboards dashboards_;
};

}  // namespace kgp
