#include "server/dispatch/width_job.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "common/learn/euclidean.h"

namespace kgp {
namespace {

constexpr size_t kFolds = 10;

}  // namespace

WidthJob::WidthJob(std::string shard, size_t rows)
    : shard_(std::move(shard)),
      rows_(rows),
      widths_(BaselineWidths()),
      errors_by_fold_(std::min(kFolds, rows)) {}

v1::Task WidthJob::MakeTask(size_t index) const {
  v1::Task task;
  task.set_shard(shard_);
  task.mutable_width()->set_fold_begin(static_cast<uint32_t>(index * rows_ / task_count()));
  task.mutable_width()->set_fold_end(static_cast<uint32_t>((index + 1) * rows_ / task_count()));
  task.mutable_width()->mutable_widths()->Add(widths_.begin(), widths_.end());
  return task;
}

absl::Status WidthJob::Accept(size_t index, const v1::TaskResult& result) {
  const auto& errors = result.width().squared_errors();
  if (!AreFinite(errors, widths_.size())) {
    return BadInput("it does not have a finite error for each width");
  }
  errors_by_fold_[index].assign(errors.begin(), errors.end());
  return absl::OkStatus();
}

double WidthJob::BestWidth() const {
  std::vector<double> totals(widths_.size());
  for (const std::vector<double>& errors : errors_by_fold_) {
    std::ranges::transform(totals, errors, totals.begin(), std::plus());
  }
  return widths_[std::ranges::min_element(totals) - totals.begin()];
}

}  // namespace kgp
