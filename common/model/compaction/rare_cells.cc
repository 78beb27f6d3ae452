#include "common/model/compaction/rare_cells.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "common/data/preprocessing.h"

namespace kgp {

size_t GroupsAmong(const Rows& rows, const std::vector<uint32_t>& chosen) {
  if (rows.groups().empty()) return chosen.size();
  const std::vector<uint32_t> groups = Gather(rows.groups(), chosen);
  return std::set(groups.begin(), groups.end()).size();
}

RareCells::RareCells(const Rows& rows, const v1::Schema& schema)
    : rows_(rows),
      has_groups_(!rows.groups().empty() && GroupsAmong(rows, IndicesIn({0, rows.count()})) > 2) {
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    const v1::Column& column = schema.features(static_cast<int>(feature));
    if (ReadsLabels(column) || column.has_cycle() || column.marks_missing()) continue;
    std::unordered_map<float, size_t> counts;
    for (const float value : rows.column(feature)) ++counts[value];
    std::vector<bool>& is_rare = is_rare_.emplace_back(feature, 0).second;
    for (const float value : rows.column(feature))
      is_rare.push_back(IsRareAmong(counts[value], rows.count()));
  }
}

bool RareCells::AreIn(uint32_t row) const {
  return std::ranges::any_of(is_rare_, [row](const auto& own) { return own.second[row]; });
}

bool RareCells::AreOfOne(uint32_t row, uint32_t other) const {
  if (has_groups_ && rows_.groups()[row] == rows_.groups()[other]) return true;
  return std::ranges::count_if(is_rare_, [&](const auto& own) {
           return own.second[row] && rows_.column(own.first)[row] == rows_.column(own.first)[other];
         }) >= 2;
}

}  // namespace kgp
