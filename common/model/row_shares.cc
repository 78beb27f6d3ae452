#include "common/model/row_shares.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace kgp {

Support LargestOf(const std::vector<double>& shares, const std::vector<uint32_t>& rows,
                  size_t count) {
  std::vector<RowShare> all;
  for (size_t place = 0; place < shares.size(); ++place) {
    if (!std::isfinite(shares[place])) return {};
    if (shares[place] != 0) all.push_back({rows[place], shares[place]});
  }
  const auto end = all.begin() + static_cast<int64_t>(std::min(count, all.size()));
  std::ranges::partial_sort(all, end, {}, [](const RowShare& entry) {
    return std::pair(-std::abs(entry.share), entry.row);
  });
  Support support{{all.begin(), end}};
  for (const RowShare& other : std::span(end, all.end())) support.rest += other.share;
  return support;
}

}  // namespace kgp
