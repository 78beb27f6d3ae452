#include "common/estimators/svm/one_vs_one.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/expr/hyperparameters.h"
#include "common/kernel/gram.h"
#include "common/kernel/kernel_rows.h"

namespace kgp {

std::vector<ClassPair> PairsOf(size_t classes) {
  std::vector<ClassPair> pairs;
  for (uint32_t first = 0; first < classes; ++first) {
    for (uint32_t second = first + 1; second < classes; ++second) pairs.push_back({first, second});
  }
  return pairs;
}

absl::StatusOr<v1::Machine> FitBinarySvm(const Program& program, const Rows& rows, ClassPair pair,
                                         const SmoOptions& solver) {
  const double cost = program[1].value;
  std::vector<uint32_t> own;
  std::vector<double> bounds;
  double firsts = 0;
  double seconds = 0;
  for (uint32_t row = 0; row < rows.count(); ++row) {
    const bool is_first = rows.targets()[row] == pair.first;
    if (!is_first && rows.targets()[row] != pair.second) continue;
    (is_first ? firsts : seconds) += rows.weight(row);
    own.push_back(row);
    bounds.push_back((is_first ? cost : -cost) * rows.weight(row));
  }
  v1::Machine machine;
  if (firsts == 0 || seconds == 0) {
    machine.set_bias((firsts > 0 ? 1 : 0) - (seconds > 0 ? 1 : 0));
    return machine;
  }
  if (IsBalancedSvm(program)) {
    for (double& bound : bounds) bound *= (firsts + seconds) / (2 * (bound > 0 ? firsts : seconds));
  }
  KGP_ASSIGN_OR_RETURN(const DualSolution solution,
                       SolveDual(KernelRows(program, Gather(rows, own)), bounds, solver));
  for (size_t place = 0; place < own.size(); ++place) {
    if (solution.coefficients[place] == 0) continue;
    machine.add_rows(own[place]);
    machine.add_coefficients(solution.coefficients[place]);
  }
  machine.set_bias(solution.bias);
  machine.set_objective(solution.objective);
  machine.set_is_unfinished(solution.is_unfinished);
  return machine;
}

void Renumber(std::span<const uint32_t> numbers, v1::Classifier& classifier) {
  for (v1::Machine& machine : *classifier.mutable_machines()) {
    for (uint32_t& row : *machine.mutable_rows()) row = numbers[row];
  }
}

bool HasGivenUp(const v1::Classifier& classifier) {
  return std::ranges::any_of(classifier.machines(), &v1::Machine::is_unfinished);
}

std::vector<uint32_t> SupportVectors(const v1::Classifier& classifier) {
  std::vector<uint32_t> rows;
  for (const v1::Machine& machine : classifier.machines())
    rows.insert(rows.end(), machine.rows().begin(), machine.rows().end());
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

void ForEachScoredRow(const Program& program, const v1::Classifier& classifier, const Rows& queries,
                      const Rows& references,
                      const std::function<void(size_t, std::span<const double>)>& sink,
                      Succession succession) {
  // Bounds the memory that the queries' warps take.
  constexpr size_t kQueriesAtOnce = 4096;
  const std::vector<uint32_t> used = SupportVectors(classifier);
  std::vector<uint32_t> places(references.count());
  for (uint32_t place = 0; place < used.size(); ++place) places[used[place]] = place;
  const Rows vectors = Gather(references, used);
  const std::vector<double> hyperparameters = HyperparametersOf(program);
  std::vector<double> scores(classifier.machines_size());
  for (const Range& batch : Blocks({0, queries.count()}, kQueriesAtOnce)) {
    const auto score = [&](size_t query, std::span<double> kernel) {
      std::ranges::transform(
          classifier.machines(), scores.begin(), [&](const v1::Machine& machine) {
            double sum = machine.bias();
            for (int index = 0; index < machine.rows_size(); ++index)
              sum += machine.coefficients(index) * kernel[places[machine.rows(index)]];
            return sum;
          });
      sink(batch.begin + query, scores);
    };
    ForEachGramRow(program, hyperparameters, Slice(queries, batch), vectors, score, succession);
  }
}

absl::Status CheckBinarySvm(const v1::Machine& machine, size_t rows) {
  if (machine.rows_size() != machine.coefficients_size() ||
      std::ranges::adjacent_find(machine.rows(), std::greater_equal()) != machine.rows().end() ||
      (!machine.rows().empty() && *machine.rows().rbegin() >= rows)) {
    return BadInput("the support vectors do not match the rows");
  }
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (std::ranges::all_of(machine.coefficients(), is_finite) && is_finite(machine.bias()) &&
      is_finite(machine.objective())) {
    return absl::OkStatus();
  }
  return BadInput("a binary SVM has a number that is not finite");
}

}  // namespace kgp
