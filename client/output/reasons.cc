#include "client/output/reasons.h"

#include <algorithm>
#include <functional>

namespace kgp {

std::vector<Reason> RowReasons::Largest(size_t count) const {
  std::vector<Reason> largest = columns;
  std::erase_if(largest, [](const Reason& reason) { return reason.contribution == 0; });
  std::ranges::stable_sort(largest, std::greater(),
                           [](const Reason& reason) { return std::abs(reason.contribution); });
  largest.resize(std::min(count, largest.size()));
  return largest;
}

Json ContributionsJson(const RowReasons& reasons) {
  Json fields = {{"base", reasons.base},
                 {"contributions", Json::object()},
                 {"contributions_error", reasons.standard_error}};
  for (const Reason& reason : reasons.columns)
    fields["contributions"][reason.column] = reason.contribution;
  if (!reasons.label.empty()) fields["log_odds_of"] = reasons.label;
  return fields;
}

Json ReasonsJson(const RowReasons& reasons, size_t count) {
  Json list = Json::array();
  for (const Reason& reason : reasons.Largest(count)) {
    list.push_back({{"column", reason.column},
                    {"value", reason.cell},
                    {"contribution", reason.contribution},
                    {"text", reason.words}});
  }
  return list;
}

}  // namespace kgp
