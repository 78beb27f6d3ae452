#pragma once

#include <functional>
#include <map>

#include "server/jobs/job.h"

namespace kgp {

// Steps of a large solve. Their results are handed over in order, so sums of them are the same
// whichever came first.
class SystemJob : public Job {
 public:
  using Lists = std::vector<std::span<const double>>;

  struct Step {
    std::vector<std::string> inputs;
    // Of the lists in its result.
    std::vector<size_t> sizes;
  };
  // Both take a step's number, and own all that they use.
  using Fill = std::function<void(size_t, v1::SystemTask&)>;
  using Take = std::function<void(size_t, const Lists&)>;

  // `common` has what all of its tasks share.
  SystemJob(v1::SystemTask common, std::vector<Step> steps, size_t matrix_bytes, Fill fill,
            Take take);

  size_t task_count() const override { return steps_.size(); }
  size_t group_count() const override { return steps_.size(); }
  std::span<const std::string> InputsOf(size_t group) const override {
    return steps_[group].inputs;
  }
  size_t MatrixBytes() const override { return matrix_bytes_; }
  absl::Status Accept(size_t index, const v1::TaskResult& result) override;

  // Whether some step had no answer. That one was not handed over.
  bool has_failed() const { return has_failed_; }

 private:
  v1::Task Instructions(size_t index) const override;

  v1::SystemTask common_;
  std::vector<Step> steps_;
  size_t matrix_bytes_;
  Fill fill_;
  Take take_;
  size_t taken_ = 0;
  std::map<size_t, v1::SystemResult> waiting_;
  bool has_failed_ = false;
};

}  // namespace kgp
