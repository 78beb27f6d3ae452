#include "common/learn/euclidean.h"

#include <array>

#include "common/learn/logistic_kernel.h"
#include "common/learn/tile_walk.h"
#include "common/program/parse.h"

namespace kgp {
namespace {

float FactorFor(double width) { return static_cast<float>(1 / width); }

Program EuclideanDistance() {
  return *ParseProgram("(sqrt (reduce (zip x0 x) (add acc (sqrdiff a b))))");
}

}  // namespace

std::vector<double> BaselineWidths() {
  std::vector<double> widths;
  for (int hundredths = 1; hundredths < 2000; hundredths += 1 + (hundredths / 50))
    widths.push_back(hundredths / 100.0);
  widths.push_back(20);
  return widths;
}

Program EuclideanMeasure(double width) {
  Program measure = EuclideanDistance();
  measure.insert(measure.begin(), {{Op::kMul}, {Op::kConstant, FactorFor(width)}});
  return measure;
}

std::vector<double> FoldErrorsByWidth(const Rows& rows, const Fold& fold,
                                      std::span<const double> widths) {
  Evaluator evaluator;
  evaluator.Load(EuclideanDistance());
  const StepKernel multiply = FindStepKernel(Op::kMul, true, false);
  alignas(kVectorBytes) std::array<float, Evaluator::kTileReferences> t{};
  std::vector<double> errors(widths.size());

  // A few queries at a time, since each has sums for every width.
  for (const Range& block : Blocks(fold.rows, Evaluator::kTileQueries)) {
    std::vector sums(block.size(), std::vector<WeightedSums>(widths.size()));
    ForEachStrip(evaluator, rows, block, rows, [&](const Strip& strip) {
      LeaveOut(strip, fold.LeftOut(rows.count()));
      for (size_t width = 0; width < widths.size(); ++width) {
        const float factor = FactorFor(widths[width]);
        multiply(t.data(), &factor, strip.t.data(), strip.t.size());
        sums[strip.query - block.begin][width].Merge(
            LogisticSums(std::span(t).first(strip.t.size()), strip.targets, strip.weights));
      }
    });
    for (size_t query = block.begin; query < block.end; ++query) {
      for (size_t width = 0; width < widths.size(); ++width) {
        const double error = sums[query - block.begin][width].Average() - rows.targets()[query];
        errors[width] += rows.weight(query) * error * error;
      }
    }
  }
  return errors;
}

}  // namespace kgp
