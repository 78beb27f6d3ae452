#pragma once

#include <memory>

#include "common/data/diagnostic.h"
#include "common/selection/candidate.h"
#include "common/selection/data_plan.h"
#include "kgp/v1/run.pb.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

// Regression or classification: all that a method needs to know of the target. It refers to its
// arguments for as long as it lives.
class Problem {
 public:
  // The spec is resolved, and agrees with the target on whether there are classes.
  static std::unique_ptr<Problem> Of(const v1::RunSpec& spec, const v1::Schema& schema,
                                     const Rows& training);

  Problem(const v1::RunSpec& spec, const v1::Schema& schema, const Rows& training)
      : spec_(spec), schema_(schema), training_(training) {}
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  virtual ~Problem() = default;

  // Zero for numbers.
  size_t classes() const { return target().classes().size(); }

  // The splitter, and the baseline. Refuses rows that are too few to split.
  virtual absl::StatusOr<DataPlan> Plan() const = 0;

  Rows RowsAt(const RowNumbers& rows) const { return Gather(training_, rows); }
  // The same without their features.
  Rows TargetsAt(const RowNumbers& rows) const { return Gather(training_.WithFeatures(0), rows); }

  // For each of such rows, the one number of a prediction that its loss depends on: its error, or
  // the probability of its class. An ensemble's is the mean of its members'.
  virtual std::vector<double> Outcomes(const std::vector<double>& predictions,
                                       const Rows& rows) const = 0;
  // The loss by which choices are made: squared error, or log loss.
  virtual double LossOf(double outcome) const = 0;
  // Whether a few rows with a huge loss may be slips, which should not decide a choice.
  virtual bool MayHaveWildRows() const = 0;
  // That of each row, times its weight.
  std::vector<double> Losses(const std::vector<double>& predictions, const Rows& rows) const;
  // The negative log likelihood, up to a constant, of rows whose losses have this mean.
  virtual double NegativeLogLikelihood(double mean_loss, size_t rows) const = 0;
  // What users are shown: about 1 for knowing nothing.
  virtual double RelativeError(const std::vector<double>& predictions, const Rows& rows) const = 0;

  // The scores of predictions for such rows. A row with no answer is charged as the mean is.
  virtual v1::Fit Scored(const DataPlan& plan, const std::vector<double>& predictions,
                         const Rows& rows) const = 0;
  // The reported error of a candidate that has been assessed.
  virtual double Nmse(const DataPlan& plan, const Candidate& assessed) const = 0;
  // Fills in the scores of the result, of the baseline and of knowing nothing, and says what the
  // user should know of them.
  virtual Diagnostics Summarise(const DataPlan& plan, const Candidate& result,
                                const Candidate& baseline, v1::Summary& summary) const = 0;

  // What a run says of its rows, whatever it finds. A dry run says it too.
  virtual Diagnostics InputDiagnostics() const = 0;

 protected:
  const v1::RunSpec& spec() const { return spec_; }
  const v1::Schema& schema() const { return schema_; }
  const v1::Column& target() const { return schema_.target(); }
  const Rows& training() const { return training_; }

 private:
  const v1::RunSpec& spec_;
  const v1::Schema& schema_;
  const Rows& training_;
};

}  // namespace kgp
