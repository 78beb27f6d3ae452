#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/base/status.h"
#include "kgp/v1/data.pb.h"

namespace kgp {

// Standardised rows, stored column after column so that vector lanes can run across rows.
class Rows {
 public:
  Rows() = default;
  // All zeros.
  Rows(size_t count, size_t features)
      : features_(features), values_(count * features), targets_(count) {}

  size_t count() const { return targets_.size(); }
  size_t features() const { return features_; }

  std::span<const float> column(size_t feature) const {
    return std::span(values_).subspan(feature * count(), count());
  }
  std::span<float> column(size_t feature) {
    return std::span(values_).subspan(feature * count(), count());
  }
  std::span<const double> targets() const { return targets_; }
  std::span<double> targets() { return targets_; }

  bool operator==(const Rows&) const = default;

 private:
  size_t features_ = 0;
  std::vector<float> values_;
  std::vector<double> targets_;
};

// The indices from `begin` up to, but not including, `end`.
struct Range {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
};

// Cuts a range into pieces of `size`, and a shorter last one.
std::vector<Range> Blocks(Range range, size_t size);

Rows Gather(const Rows& rows, std::span<const uint32_t> indices);
Rows Slice(const Rows& rows, Range range);

v1::Rows RowsToProto(const Rows& rows);

// Refuses an empty or ragged message, and any value that is not finite.
absl::StatusOr<Rows> RowsFromProto(const v1::Rows& message);

}  // namespace kgp
