#include "client/export/rounding.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/ranges.h>

#include "common/base/text.h"
#include "common/data/sampling.h"
#include "common/measure/head.h"
#include "common/measure/scalar_walk.h"
#include "common/measure/smoother.h"

namespace kgp {
namespace {

constexpr size_t kTrialQueries = 100;
constexpr size_t kTrialReferences = 500;

double WalkedPrediction(const Program& program, const std::vector<float>& query,
                        const Rows& references) {
  if (IsDirect(program)) {
    const float value = Walk(program, query, query);
    return std::isfinite(value) ? value : 0;
  }
  std::vector<float> t(references.count());
  for (size_t row = 0; row < t.size(); ++row) t[row] = Walk(program, query, RowAt(references, row));
  const std::vector<double> shares = SmootherWeights(HeadOf(program), t, references);
  return std::inner_product(shares.begin(), shares.end(), references.targets().begin(), 0.0);
}

}  // namespace

std::optional<std::string> RoundingWarning(const Predictor& predictor) {
  const Program& program = predictor.program();
  std::vector<std::string_view> inexact;
  for (const Primitive& primitive : kPrimitives) {
    if (primitive.is_inexact && Mentions(program, primitive.op)) inexact.push_back(primitive.name);
  }
  if (inexact.empty()) return std::nullopt;
  std::string warning = fmt::format(
      "the predictions of this export may differ from those of kgp-client predict: the last bits "
      "of some of its functions ({}) differ between libraries, and the formula may amplify that",
      fmt::join(inexact, ", "));
  if (IsPredictor(program)) return warning;

  Random random(0, Purpose::kExplainedRows);
  const Rows& training = predictor.training();
  const Rows sample =
      Gather(training, random.Sample(kTrialQueries + kTrialReferences, training.count()));
  const size_t count = std::min(kTrialQueries, (sample.count() + 1) / 2);
  const Rows queries = Slice(sample, {0, count});
  const Rows references = Slice(sample, {std::min(count, sample.count() - 1), sample.count()});
  Evaluator evaluator;
  evaluator.Load(program);
  const std::vector<WeightedSums> sums = Smooth(evaluator, queries, {}, references);
  double largest = 0;
  for (size_t query = 0; query < count; ++query) {
    const double walked = WalkedPrediction(program, RowAt(queries, query), references);
    largest = std::max(largest, std::abs(walked - sums[query].Average()));
  }
  return fmt::format(
      "{}. In a trial on {}, they differed by up to {:.1g} of the target's standard deviation",
      warning, Counted(count, "row"), largest);
}

}  // namespace kgp
