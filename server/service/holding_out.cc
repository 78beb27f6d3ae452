#include "server/service/holding_out.h"

#include <algorithm>

#include "common/data/classes.h"
#include "common/data/limits.h"
#include "common/spec/spec.h"

namespace kgp {

Grouping GroupingOf(const v1::RunSpec& spec, const Rows& rows) {
  return {rows.groups(), !spec.table().time().empty()};
}

absl::StatusOr<Split> HoldOut(const v1::RunSpec& spec, const Rows& training,
                              const std::vector<uint32_t>& rows, double fraction) {
  Random random(spec.seed(), Purpose::kValidationRows);
  const std::vector<uint32_t> groups = Gather(training.groups(), rows);
  const Split split = Classifies(spec) && groups.empty()
                          ? StratifiedSplit(TargetsOf(training, rows), fraction, random)
                          : SplitRows(rows.size(), fraction, random,
                                      {groups, GroupingOf(spec, training).is_in_time});
  if (split.kept.size() < kMinTrainingRows) {
    return BadInput(
        "too few rows: {} {}to search on after {} are held out, and kgp needs at least {}",
        split.kept.size(), rows.size() < training.count() ? "distinct ones " : "",
        groups.empty() ? "some" : "whole groups or times", kMinTrainingRows);
  }
  if (fraction > 0 && split.held_out.empty())
    return BadInput("too few rows: no class has two different ones, so none can be held out");
  return Split{Gather(rows, split.kept), Gather(rows, split.held_out)};
}

absl::Status CheckGroups(const Rows& training, const std::vector<uint32_t>& searched) {
  const std::vector<uint32_t> groups = Gather(training.groups(), searched);
  if (groups.empty() || std::ranges::min(groups) != std::ranges::max(groups))
    return absl::OkStatus();
  return BadInput(
      "too few groups or times: one is left to search on, and kgp needs two to "
      "cross-validate. Leave out --group and --time, or name a finer column");
}

}  // namespace kgp
