#include "common/estimators/svm/bernoulli_likelihood.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "common/data/classes.h"
#include "common/estimators/svm/one_vs_one.h"
#include "common/estimators/svm/pair_process.h"
#include "common/expr/hyperparameters.h"
#include "common/kernel/gram.h"

namespace kgp {
namespace {

// For each row, in log likelihood. A gradient is off by about the root of this.
constexpr double kTightTolerance = 1e-9;
constexpr double kLooseTolerance = 1e-3;

double ScoreOf(const v1::Machine& machine, const SymmetricMatrix& gram, uint32_t row) {
  double score = machine.bias();
  for (int index = 0; index < machine.rows_size(); ++index)
    score += machine.coefficients(index) *
             gram.at(std::max(row, machine.rows(index)), std::min(row, machine.rows(index)));
  return score;
}

// A fit to every third row costs little, and spares about half of the rounds.
std::optional<PairProcess> FittedProcess(const SymmetricMatrix& gram, double scale,
                                         const Rows& rows, const std::vector<uint32_t>& own,
                                         uint32_t first_class) {
  constexpr size_t kFewRows = 150;
  std::vector<Cavity> guesses(own.size());
  if (own.size() > kFewRows) {
    std::vector<uint32_t> thirds;
    for (size_t place = 0; place < own.size(); place += 3) thirds.push_back(own[place]);
    if (const auto rough = FittedProcess(gram, scale, rows, thirds, first_class)) {
      const v1::Machine machine = rough->AsMachine(1);
      const double variance = rough->UsualVariance();
      for (size_t place = 0; place < own.size(); ++place)
        guesses[place] = place % 3 == 0 ? rough->cavities()[place / 3]
                                        : Cavity{ScoreOf(machine, gram, own[place]), variance};
    }
  }
  PairProcess process(gram, scale, rows, own, first_class);
  if (!process.Settle(std::move(guesses), kLooseTolerance)) return std::nullopt;
  return process;
}

// Visits each pair that has rows of both classes. False if the kernel overflows.
template <typename Visitor>
bool ForEachPairProcess(const SymmetricMatrix& gram, double cost, const Rows& rows,
                        std::span<RowHints> hints, double tolerance, Visitor visit) {
  const std::vector<std::vector<uint32_t>> members = RowsByClass(rows.targets());
  for (const auto [first, second] : PairsOf(members.size())) {
    if (members[first].empty() || members[second].empty()) continue;
    std::vector<uint32_t> own;
    std::ranges::merge(members[first], members[second], std::back_inserter(own));
    // A row's hints are its cavities against each other class.
    const auto hint = [&, one = first, other = second](uint32_t row) {
      hints[row].resize(std::max(hints[row].size(), 2 * members.size()));
      return std::span(hints[row]).subspan(size_t{2} * (ClassOf(rows, row) == one ? other : one));
    };
    std::vector<Cavity> guesses(own.size());
    for (size_t place = 0; place < own.size() && !hints.empty(); ++place)
      guesses[place] = {hint(own[place])[0], hint(own[place])[1]};
    PairProcess process(gram, kCovariancePerCost * cost, rows, own, first);
    if (!process.Settle(std::move(guesses), tolerance)) return false;
    for (size_t place = 0; place < own.size() && !hints.empty(); ++place) {
      hint(own[place])[0] = process.cavities()[place].mean;
      hint(own[place])[1] = process.cavities()[place].variance;
    }
    visit(process);
  }
  return true;
}

// From a derivative by the covariance to one by each constant, of which C is the first.
std::vector<double> ByConstants(const Program& program, std::span<const double> hyperparameters,
                                const Rows& rows, const SymmetricMatrix& gram,
                                const SymmetricMatrix& adjoint, Digits digits = Digits::kDouble) {
  std::vector<double> gradient = GramGradient(program, hyperparameters, rows, adjoint, digits);
  for (double& slope : gradient) slope *= kCovariancePerCost * hyperparameters.front();
  for (size_t column = 0; column < gram.size(); ++column) {
    for (size_t row = column; row < gram.size(); ++row)
      gradient.front() += (row == column ? 1 : 2) * kCovariancePerCost * adjoint.at(row, column) *
                          gram.at(row, column);
  }
  return gradient;
}

}  // namespace

std::optional<LikelihoodValue> BernoulliLikelihood(const Program& program,
                                                   std::span<const double> hyperparameters,
                                                   const Rows& rows, std::span<RowHints> hints) {
  // No site of a row of ordinary weight is more precise than the probit.
  const double noise = kProbitVariance / (kCovariancePerCost * hyperparameters.front());
  const double heaviest = rows.weights().empty() ? 1 : std::ranges::max(rows.weights());
  const auto [gram, digits] =
      GramBesideNoise(program, hyperparameters, rows, hints.empty() ? 0 : noise / heaviest);
  SymmetricMatrix adjoint = SymmetricMatrix::Zeros(rows.count());
  double loss = 0;
  const auto add = [&](PairProcess& process) {
    loss += process.Loss();
    process.AddAdjoint(adjoint);
  };
  // With hints, the next evaluation goes on where this one ends.
  const double tolerance = hints.empty() ? kTightTolerance : kLooseTolerance;
  if (!ForEachPairProcess(gram, hyperparameters.front(), rows, hints, tolerance, add) ||
      !std::isfinite(loss))
    return std::nullopt;
  return LikelihoodValue{loss, ByConstants(program, hyperparameters, rows, gram, adjoint, digits)};
}

absl::StatusOr<v1::Machine> FitProcess(const Program& program, const Rows& rows, ClassPair pair) {
  std::vector<uint32_t> own = IndicesIn({0, rows.count()});
  std::erase_if(own, [&](uint32_t row) {
    return ClassOf(rows, row) != pair.first && ClassOf(rows, row) != pair.second;
  });
  v1::Machine machine;
  if (own.empty()) return machine;
  const Rows some = Gather(rows, own);
  const double scale = kCovariancePerCost * program[1].value;
  const std::optional<PairProcess> process =
      FittedProcess(Gram(program, HyperparametersOf(program), some), scale, some,
                    IndicesIn({0, own.size()}), pair.first);
  if (!process) return BadInput("the kernel overflows. Let kgp standardise the features");
  machine = process->AsMachine(process->LogOddsPerMean());
  std::ranges::copy(own, machine.mutable_rows()->begin());
  return machine;
}

std::vector<double> LeftOutLogOdds(const Program& program, const Rows& rows, size_t classes,
                                   size_t first) {
  const SymmetricMatrix gram = Gram(program, HyperparametersOf(program), rows);
  const std::vector<ClassPair> pairs = PairsOf(classes);
  std::vector<std::vector<uint32_t>> members = RowsByClass(rows.targets());
  members.resize(classes);
  const double scale = kCovariancePerCost * program[1].value;
  std::vector<double> scores((rows.count() - first) * pairs.size());
  for (size_t place = 0; place < pairs.size(); ++place) {
    std::vector<uint32_t> own;
    std::ranges::merge(members[pairs[place].first], members[pairs[place].second],
                       std::back_inserter(own));
    if (own.empty()) continue;
    std::optional<PairProcess> process = FittedProcess(gram, scale, rows, own, pairs[place].first);
    if (!process) return {};
    const auto put = [&](size_t row, double score) {
      scores[((row - first) * pairs.size()) + place] = score;
    };
    // The rows of other classes had no part in this fit.
    const double factor = process->LogOddsPerMean();
    const v1::Machine machine = process->AsMachine(factor);
    for (const uint32_t row : IndicesIn({first, rows.count()})) {
      if (!std::ranges::binary_search(own, row)) put(row, ScoreOf(machine, gram, row));
    }
    for (size_t index = 0; index < own.size(); ++index) {
      if (own[index] >= first) put(own[index], factor * process->cavities()[index].mean);
    }
  }
  return scores;
}

std::vector<double> BernoulliCurvatures(const Program& program, const Rows& rows, size_t probes) {
  const std::vector<double> hyperparameters = HyperparametersOf(program);
  const SymmetricMatrix gram = Gram(program, hyperparameters, rows);
  std::vector<SymmetricMatrix> adjoints;
  while (adjoints.size() < probes) adjoints.push_back(SymmetricMatrix::Zeros(rows.count()));
  Random random(0, Purpose::kProbes);
  const auto probe = [&](const PairProcess& process) {
    for (SymmetricMatrix& adjoint : adjoints) process.AddProbe(random, adjoint);
  };
  std::vector<double> curvatures(hyperparameters.size());
  if (!ForEachPairProcess(gram, hyperparameters.front(), rows, {}, kLooseTolerance, probe))
    return curvatures;
  for (const SymmetricMatrix& adjoint : adjoints) {
    const std::vector<double> slopes = ByConstants(program, hyperparameters, rows, gram, adjoint);
    for (size_t place = 0; place < slopes.size(); ++place)
      curvatures[place] += slopes[place] * slopes[place] / static_cast<double>(2 * probes);
  }
  return curvatures;
}

}  // namespace kgp
