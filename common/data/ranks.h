#pragma once

#include <cstddef>
#include <vector>

#include "common/data/rows.h"
#include "kgp/v1/intervals.pb.h"

namespace kgp {

inline constexpr float kFarthestValue = 1e6;

absl::Status CheckKnots(const v1::Knots& knots);

// Each feature's smoothed rank among the training values, on the scale of a standardised feature.
// It is linear between at most 65 quantiles, and level beyond the training range.
class Ranks {
 public:
  Ranks() = default;
  // A category's rank is its label's effect (label_effects.h). The schema says which features those
  // are.
  explicit Ranks(const Rows& training, const v1::Schema& schema = {});

  // One for each feature. With a schema, they must match it.
  using Stored = google::protobuf::RepeatedPtrField<v1::Knots>;
  static absl::StatusOr<Ranks> FromProto(const Stored& stored, const v1::Schema& schema = {});
  Stored ToProto() const;

  // The same ranks, but with effects from these rows alone, so that others can judge them.
  Ranks WithEffectsOf(const Rows& rows, const v1::Schema& schema) const;

  // The rows with each code replaced by its effect, for whatever reads only numbers.
  Rows AsNumbers(Rows rows) const;

  // The rows with their ranks. Values are held within a million deviations, so that no kernel meets
  // an infinity.
  Rows Apply(Rows rows) const;

  struct Knot {
    float value;
    double rank;
  };

  const std::vector<Knot>& knots(size_t feature) const { return knots_[feature]; }

 private:
  void FitEffects(const Rows& rows, const v1::Schema& schema);
  static double Interpolate(const std::vector<Knot>& knots, float value);

  std::vector<std::vector<Knot>> knots_;
  std::vector<uint32_t> categories_;
};

}  // namespace kgp
