#include "common/estimators/svm/pairwise_classifier.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/bounds.h"
#include "common/data/limits.h"
#include "common/estimators/svm/svm_fit.h"

namespace kgp {

absl::Status PairwiseClassifier::Check(const Program& program) const {
  if (std::isnormal(static_cast<float>(SettingOf(program)))) return absl::OkStatus();
  return BadInput("C must be above zero in ({} C KERNEL)", traits().name);
}

absl::StatusOr<v1::Solution> PairwiseClassifier::FitPart(const Program& program, const Rows& rows,
                                                         const v1::FitOptions& options,
                                                         size_t part) const {
  KGP_RETURN_IF_ERROR(Check(program));
  v1::Solution solution;
  v1::Classifier& classifier = *solution.mutable_classifier();
  KGP_ASSIGN_OR_RETURN(*classifier.add_machines(),
                       FitPair(program, rows, PairAt(options.classes(), part), options));
  if (options.precision() == v1::FitOptions::PRECISION_TRIAL && HasGivenUp(classifier))
    return BadInput("the solver gave up");
  if (std::cmp_less(part, options.calibrations_size()))
    *classifier.add_calibrations() = options.calibrations(static_cast<int>(part));
  return solution;
}

std::vector<uint32_t> PairwiseClassifier::PartRows(const Rows& rows, size_t classes,
                                                   size_t part) const {
  const ClassPair pair = PairAt(classes, part);
  std::vector<uint32_t> own = IndicesIn({0, rows.count()});
  std::erase_if(own, [&](uint32_t row) {
    return rows.targets()[row] != pair.first && rows.targets()[row] != pair.second;
  });
  return own;
}

absl::Status PairwiseClassifier::CheckSolution(const v1::Solution& solution, size_t rows,
                                               size_t classes) const {
  const v1::Classifier& classifier = solution.classifier();
  KGP_RETURN_IF_ERROR(CheckPairCalibrations(classifier.calibrations(), classes));
  if (classifier.machines_size() != classifier.calibrations_size())
    return BadInput("there is not a binary SVM for each pair of classes");
  for (const v1::Machine& machine : classifier.machines())
    KGP_RETURN_IF_ERROR(CheckBinarySvm(machine, rows));
  return absl::OkStatus();
}

std::unique_ptr<Fitted> PairwiseClassifier::Load(const Program& program,
                                                 std::shared_ptr<const Rows> references,
                                                 const v1::Solution& solution) const {
  return std::make_unique<SvmFit>(program, std::move(references), solution.classifier());
}

absl::StatusOr<std::vector<double>> PairwiseClassifier::OutOfFoldScores(
    const Program& program, const Rows& rows, std::span<const Fold> folds,
    const v1::FitOptions& options) const {
  std::vector<double> all;
  for (const Fold& fold : folds) {
    const Rows references = Gather(rows, fold.Allowed(rows.count()));
    v1::Classifier classifier;
    for (const ClassPair pair : PairsOf(options.classes())) {
      KGP_ASSIGN_OR_RETURN(*classifier.add_machines(), FitPair(program, references, pair, options));
      if (classifier.machines().rbegin()->is_unfinished()) return std::vector<double>();
    }
    ForEachScoredRow(program, classifier, Slice(rows, fold.rows), references,
                     [&all](size_t, std::span<const double> scores) {
                       all.insert(all.end(), scores.begin(), scores.end());
                     });
  }
  return all;
}

absl::StatusOr<std::vector<double>> PairwiseClassifier::RowByRowScores(
    const Program& program, const Rows& rows, Range fold, const v1::FitOptions& options) const {
  std::vector<Fold> thirds;
  for (const Range& third : Blocks(fold, (fold.size() + 2) / 3)) thirds.push_back({third});
  return OutOfFoldScores(program, rows, thirds, options);
}

absl::StatusOr<v1::ValidateResult> PairwiseClassifier::CrossValidate(
    const Program& program, const Rows& rows, std::span<const Fold> folds,
    const v1::FitOptions& options) const {
  const std::vector<uint32_t> predicted = RowsOf(folds);
  KGP_RETURN_IF_ERROR(Check(program));
  KGP_RETURN_IF_ERROR(CheckWithin("the number of rows in folds",
                                  static_cast<double>(predicted.size()), 1, kMaxClassifiedRows));
  KGP_ASSIGN_OR_RETURN(const std::vector<double> scores,
                       folds.front().is_row_by_row
                           ? RowByRowScores(program, rows, folds.front().rows, options)
                           : OutOfFoldScores(program, rows, folds, options));
  return FromScores(program, scores, Gather(rows.WithFeatures(0), predicted), options);
}

v1::ValidateResult PairwiseClassifier::FromScores(const Program& program,
                                                  std::span<const double> scores, const Rows& rows,
                                                  const v1::FitOptions& options) const {
  // No row has a part in the calibration that gives its probabilities.
  constexpr size_t kParts = 4;
  const size_t classes = options.classes();
  v1::ValidateResult result;
  if (scores.empty() || std::ranges::any_of(scores, [](double score) { return std::isnan(score); }))
    return result;
  const size_t pairs = PartCount(classes);
  // Without the rows whose number leaves this remainder.
  const auto calibrate = [&](size_t part) {
    if (!options.calibrations().empty()) return options.calibrations();
    std::vector<uint32_t> others = IndicesIn({0, rows.count()});
    std::erase_if(others, [&](uint32_t row) { return row % kParts == part && rows.count() > 1; });
    std::vector<double> their_scores;
    for (const uint32_t row : others)
      std::ranges::copy(scores.subspan(row * pairs, pairs), std::back_inserter(their_scores));
    return Calibrate(their_scores, Gather(rows, others), classes, IsBalancedSvm(program), prior_);
  };
  *result.mutable_calibrations() = calibrate(kParts);
  std::vector<Calibrations> by_part;
  while (by_part.size() < kParts) by_part.push_back(calibrate(by_part.size()));
  std::vector<double> probabilities;
  for (size_t row = 0; row < rows.count(); ++row)
    AppendProbabilities(scores.subspan(row * pairs, pairs), by_part[row % kParts], classes,
                        probabilities);
  result.mutable_predictions()->Add(probabilities.begin(), probabilities.end());
  return result;
}

absl::Status PairwiseClassifier::CheckCalibrations(const Calibrations& calibrations,
                                                   size_t classes) const {
  return CheckPairCalibrations(calibrations, classes);
}

// Each pair's score of each row is in a list that doubles as it grows.
size_t PairwiseClassifier::CrossValidationBytes(size_t rows, size_t predicted,
                                                const v1::FitOptions& options) const {
  return FitBytes(rows, options) + (predicted * SquareMatrixBytes(options.classes()));
}

}  // namespace kgp
