#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "common/expr/program.h"
#include "common/kernel/succession.h"

namespace kgp {

// A distribution for each query, on the standardised target's scale.
struct Predictive {
  // Query after query: the mean or, for classes, each one's probability. Not finite where there is
  // no answer.
  std::vector<double> means;
  // One for each query, finite and above zero. They rise as the data thins out.
  std::vector<double> variances;
};

// Which parts of it to compute. Each costs a pass over the reference rows.
struct Wanted {
  bool means = true;
  // If set, the variances too. It says whether a query, by its number, must do without a reference
  // row.
  std::function<bool(size_t query, uint32_t row)> bars;
  // The out-of-sample mean squared error, for an estimator that has no noise of its own.
  double error_variance = 1;
  Succession succession = Succession::kUnrelated;
};

// A query's predicted class, and another.
struct Contest {
  uint32_t winner = 0;
  uint32_t runner_up = 0;
};

// The reference rows' parts in one prediction. For numbers they are smoother weights: the
// prediction is the sum of each times its row's target. For classes they and the bias sum to the
// score of a contest.
struct Attribution {
  std::span<const double> weights;
  // The rows that they belong to. Empty if each reference row has one, in order.
  std::span<const uint32_t> rows;
  double bias = 0;
};

// Takes a query's number. It is not called for a query that reads no reference row.
using AttributionSink = std::function<void(size_t, const Attribution&)>;

// A program that has been fitted to reference rows. Queries have ranks if those do. Thread-safe.
class Fitted {
 public:
  Fitted() = default;
  Fitted(const Fitted&) = delete;
  Fitted& operator=(const Fitted&) = delete;
  virtual ~Fitted() = default;

  virtual Predictive Predict(const Rows& queries, const Wanted& wanted) const = 0;

  // For classes, there is a contest for each query.
  // It may take as long as the fit did, and memory for each query and reference row.
  virtual absl::Status Attribute(const Rows& queries, std::span<const Contest> contests,
                                 const AttributionSink& sink) const = 0;
};

// The base of an estimator's own fitted models, which hold no others.
class SingleFit : public Fitted {
 public:
  SingleFit(Program program, std::shared_ptr<const Rows> references)
      : program_(std::move(program)), references_(std::move(references)) {}

  Predictive Predict(const Rows& queries, const Wanted& wanted) const final;

 protected:
  virtual std::vector<double> Means(const Rows& queries, Succession succession) const = 0;

  // By default, those of a Gaussian process with an RBF kernel, since an evolved measure need not
  // be a distance.
  virtual std::vector<double> Variances(const Rows& queries, const Wanted& wanted) const;

  const Program& program() const { return program_; }
  const Rows& references() const { return *references_; }

 private:
  Program program_;
  std::shared_ptr<const Rows> references_;
};

}  // namespace kgp
