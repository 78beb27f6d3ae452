#include "common/estimators/svm/svm_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/estimators/svm/calibration.h"
#include "common/estimators/svm/one_vs_one.h"
#include "common/expr/hyperparameters.h"
#include "common/kernel/gram.h"

namespace kgp {

SvmFit::SvmFit(const Program& program, std::shared_ptr<const Rows> references,
               v1::Classifier classifier)
    : SingleFit(program, std::move(references)), classifier_(std::move(classifier)) {
  while (std::cmp_less(classes_ * (classes_ - 1) / 2, classifier_.machines_size())) ++classes_;
}

double BiasFromBorder(const v1::Classifier& classifier, int pair) {
  return classifier.machines(pair).bias() - BorderOf(classifier.calibrations(pair));
}

std::vector<double> SvmFit::Means(const Rows& queries, Succession succession) const {
  std::vector<double> probabilities;
  ForEachScoredRow(
      program(), classifier_, queries, references(),
      [&](size_t, std::span<const double> scores) {
        if (std::ranges::any_of(scores, [](double score) { return std::isnan(score); })) {
          probabilities.insert(probabilities.end(), classes_, NAN);
        } else {
          AppendProbabilities(scores, classifier_.calibrations(), classes_, probabilities);
        }
      },
      succession);
  return probabilities;
}

absl::Status SvmFit::Attribute(const Rows& queries, std::span<const Contest> contests,
                               const AttributionSink& sink) const {
  const std::vector<ClassPair> pairs = PairsOf(classes_);
  const auto attribute = [&](size_t query, std::span<double> kernel) {
    const auto [winner, runner_up] = contests[query];
    const auto pair =
        static_cast<int>(std::ranges::find(pairs, ClassPair{std::min(winner, runner_up),
                                                            std::max(winner, runner_up)}) -
                         pairs.begin());
    const v1::Machine& machine = classifier_.machines(pair);
    const double sign = winner < runner_up ? 1 : -1;
    std::vector<double> contributions(kernel.size());
    for (int vector = 0; vector < machine.rows_size(); ++vector)
      contributions[machine.rows(vector)] =
          sign * machine.coefficients(vector) * kernel[machine.rows(vector)];
    sink(query, {contributions, {}, sign * BiasFromBorder(classifier_, pair)});
  };
  ForEachGramRow(program(), HyperparametersOf(program()), queries, references(), attribute);
  return absl::OkStatus();
}

}  // namespace kgp
