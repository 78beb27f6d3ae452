#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <Eigen/Core>

#include "common/data/ranks.h"
#include "common/model/error_model.h"

namespace kgp {

// The columns by which a row's errors may differ from the others'. None goes beyond the values that
// it had in the cases that made it, so a model on them never extrapolates.
class ErrorBasis {
 public:
  // The first columns are a constant, functions of the prediction, the exposure and, last, the
  // standard deviation. Then come a few for each feature.
  static constexpr Eigen::Index kCore = 9;
  static constexpr Eigen::Index kRankDegree = 4;
  static constexpr Eigen::Index kPerFeature = 3;
  // It is added to a prediction's distance from a bound, before the logarithm.
  static constexpr double kSoftening = 0.02;

  ErrorBasis(const v1::Schema& schema, const ErrorCases& cases);

  static absl::StatusOr<ErrorBasis> FromProto(const v1::Schema& schema,
                                              const v1::ErrorBasis& message);
  v1::ErrorBasis ToProto() const;

  Eigen::Index columns() const { return least_.size(); }

  // The feature that a column past the core is made of.
  uint32_t FeatureOf(Eigen::Index column) const;

  // A row for each case.
  Eigen::MatrixXd Design(const ErrorCases& cases) const;

 private:
  ErrorBasis(const v1::Schema& schema, std::vector<uint32_t> features);

  Rows ChosenColumns(const ErrorCases& cases) const;
  // From -1 to 1 at most.
  double RankOf(double mean) const;
  Eigen::MatrixXd Unscaled(const ErrorCases& cases) const;

  double unit_;
  Bounds bounds_;
  std::vector<uint32_t> features_;
  std::vector<bool> has_codes_;
  Ranks ranks_;
  // Quantiles of the predictions, and their ranks.
  std::vector<double> mean_knots_;
  std::vector<double> rank_knots_;
  // By column.
  Eigen::RowVectorXd least_;
  Eigen::RowVectorXd most_;
  Eigen::RowVectorXd centres_;
  Eigen::RowVectorXd factors_;
};

inline Eigen::VectorXd VectorOf(const google::protobuf::RepeatedField<double>& values) {
  return Eigen::Map<const Eigen::VectorXd>(values.data(), values.size());
}

inline google::protobuf::RepeatedField<double> FieldOf(const Eigen::VectorXd& values) {
  return {values.begin(), values.end()};
}

// No product of three such numbers overflows.
inline bool IsModerate(const google::protobuf::RepeatedField<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::abs(value) <= 1e100; });
}

// The cases' mean absolute error. An out-of-sample prediction dips a little where its own target is
// high, since all the others saw that. So much finer differences between predictions must not
// count: for a model that is nearly constant, they would give the targets away.
double ResolutionOf(const ErrorCases& cases);

// The target's standard deviation, or 1 if it is constant.
double UnitOfTarget(const v1::Column& target);

}  // namespace kgp
