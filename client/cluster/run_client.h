#pragma once

#include <functional>
#include <memory>
#include <string>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "kgp/v1/run.pb.h"

namespace kgp {

struct ModelFile {
  std::string bytes;
  v1::Model model;
};

// RunService, as the commands use it. Thread-safe.
class RunClient {
 public:
  // Gives a server that is just starting a few seconds to answer.
  static absl::StatusOr<std::unique_ptr<RunClient>> Connect(const std::string& address);

  RunClient(const RunClient&) = delete;
  RunClient& operator=(const RunClient&) = delete;
  ~RunClient();

  // Uploads the shards that the server lacks, and returns the new run's id.
  absl::StatusOr<std::string> Submit(const v1::RunSpec& spec, const v1::Schema& schema,
                                     const Rows& rows) const;

  // Passes on every event from the first, and returns the run's outcome.
  absl::StatusOr<v1::RunResult> Watch(
      const std::string& run, const std::function<void(const v1::RunEvent&)>& on_event) const;

  absl::Status Stop(const std::string& run) const;

  // Refuses a model that did not arrive whole.
  absl::StatusOr<ModelFile> FetchModel(const std::string& run) const;

 private:
  class Connection;

  explicit RunClient(std::unique_ptr<Connection> connection);

  std::unique_ptr<Connection> connection_;
};

}  // namespace kgp
