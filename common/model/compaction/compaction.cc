#include "common/model/compaction/compaction.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "common/data/classes.h"
#include "common/data/preprocessing.h"
#include "common/data/schema.h"
#include "common/expr/print.h"
#include "common/measure/head.h"
#include "common/model/compaction/distillation.h"
#include "common/model/compaction/prototypes.h"
#include "common/model/interval_calibration.h"
#include "common/model/stored_fit.h"

namespace kgp {
namespace {

// Each part is named here, so that a part added to the format stays out until someone has thought.
v1::Model ModelOfStudent(const v1::Model& full, const Predictor& predictor,
                         const Student& student) {
  const size_t count = student.prototypes.count();
  v1::Model model = student.solutions.empty()
                        ? v1::Model()
                        : StoreFit({.partitions = {IndicesIn({0, count})}}, {student.solutions});
  model.set_kgp_version(full.kgp_version());
  model.set_data_hash(full.data_hash());
  *model.mutable_spec() = full.spec();
  *model.mutable_schema() = full.schema();
  *model.mutable_summary() = full.summary();
  if (full.has_progress()) *model.mutable_progress() = full.progress();
  if (student.program != predictor.program())
    model.mutable_summary()->mutable_fit()->set_measure(PrintProgram(student.program));
  if (full.summary().cells() > 1) model.mutable_summary()->set_cells(1);

  v1::Compact& compact = *model.mutable_compact();
  v1::Rows prototypes = RowsToProto(student.prototypes);
  compact.set_prototypes(prototypes.count());
  compact.mutable_features()->Swap(prototypes.mutable_features());
  compact.mutable_ranks()->Swap(prototypes.mutable_ranks());
  compact.mutable_typical()->Add(student.typical.begin(), student.typical.end());
  *compact.mutable_rank_knots() = predictor.ranks().ToProto();
  compact.set_training_rows(full.rows().count());
  if (const size_t classes = predictor.target().classes().size(); classes > 0) {
    for (const double prior : ClassPriors(predictor.training(), classes))
      compact.add_class_priors(prior);
  }
  return model;
}

// A rare label may name a person. Under another name it counts as unknown, which costs next to
// nothing. But a formula must predict as it did.
void HideRareLabels(const Rows& training, const Predictor& predictor, v1::Schema& schema) {
  size_t hidden = 0;
  const auto hide = [&](const std::vector<uint32_t>& rows, std::string& label) {
    if (rows.size() < kRowsInPrototype || (IsRareAmong(rows.size(), training.count()) &&
                                           GroupsAmong(training, rows) < kRowsInPrototype))
      label = fmt::format("(rare label {})", ++hidden);
  };
  for (int index = 0; index < schema.features_size(); ++index) {
    v1::Column& feature = *schema.mutable_features(index);
    if (!ReadsLabels(feature) ||
        (IsDirect(predictor.program()) && predictor.used_features()[index]))
      continue;
    std::map<double, std::vector<uint32_t>> rows_with;
    for (uint32_t row = 0; row < training.count(); ++row)
      rows_with[std::round(Restore(feature, training.column(index)[row]))].push_back(row);
    for (int code = 0; code < feature.labels().texts_size(); ++code)
      hide(rows_with[code], *feature.mutable_labels()->mutable_texts(code));
    if (feature.has_label()) hide(rows_with[1], *feature.mutable_label());
    if (feature.has_other_label()) hide(rows_with[0], *feature.mutable_other_label());
  }
}

void RaiseErrors(const CompactionTrial& trial, v1::Summary& summary) {
  // A trial is too small to prove a gain.
  if (trial.full_error <= 0 || trial.compact_error <= trial.full_error) return;
  const double ratio = trial.compact_error / trial.full_error;
  const auto raise = [ratio](v1::Fit& fit) {
    fit.set_nmse(ratio * fit.nmse());
    fit.set_nmse_standard_error(ratio * fit.nmse_standard_error());
    fit.set_log_loss_standard_error(ratio * fit.log_loss_standard_error());
    if (fit.has_class_scores())
      fit.mutable_class_scores()->set_log_loss(ratio * fit.class_scores().log_loss());
  };
  raise(*summary.mutable_fit());
  for (v1::Backtest& backtest : *summary.mutable_backtests()) raise(*backtest.mutable_fit());
}

}  // namespace

absl::StatusOr<Compaction> Compact(const v1::Model& model, const Predictor& predictor,
                                   size_t most_prototypes) {
  if (model.has_compact()) return BadInput("the model is compact already");
  KGP_ASSIGN_OR_RETURN(const Rows training, RowsFromProto(model.rows()));
  KGP_ASSIGN_OR_RETURN(const Student student,
                       Distil(predictor, model.schema(), training, IndicesIn({0, training.count()}),
                              most_prototypes));
  Compaction compaction{ModelOfStudent(model, predictor, student)};
  v1::Model& compact = compaction.model;
  KGP_ASSIGN_OR_RETURN(OutOfSample sample, OutOfSampleForIntervals(model, predictor));
  if (!IsDirect(predictor.program())) {
    KGP_ASSIGN_OR_RETURN(CompactionTrial trial,
                         TryCompaction(predictor, model.schema(), training, sample, student));
    RaiseErrors(trial, *compact.mutable_summary());
    sample = trial.sample;
    compaction.trial = std::move(trial);
  }
  if (!HasClasses(predictor.target())) {
    KGP_ASSIGN_OR_RETURN(const Predictor answerer,
                         Predictor::Create(compact, compact.summary().fit()));
    KGP_ASSIGN_OR_RETURN(
        IntervalCalibration calibration,
        CalibrateIntervals(model, predictor, sample, {answerer, student.rows_behind}));
    *compact.mutable_compact()->mutable_intervals() = std::move(calibration.intervals);
  }
  HideRareLabels(training, predictor, *compact.mutable_schema());
  return compaction;
}

}  // namespace kgp
