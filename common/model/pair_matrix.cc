#include "common/model/pair_matrix.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "common/expr/ensemble.h"
#include "common/expr/hyperparameters.h"
#include "common/kernel/gram.h"
#include "common/measure/evaluator.h"
#include "common/measure/head.h"
#include "common/measure/tile_walk.h"

namespace kgp {
namespace {

bool IsKernelMember(const Member& member) {
  return IsPredictor(member.program) && TypeOf(LastArgument(member.program)) == Type::kKernel;
}

// Both sets of rows have ranks.
void AddGram(const Member& member, const Rows& rows, const Rows& others,
             std::vector<double>& matrix) {
  ForEachGramRow(member.program, HyperparametersOf(member.program), rows, others,
                 [&](size_t row, std::span<double> values) {
                   for (size_t other = 0; other < values.size(); ++other)
                     matrix[(row * others.count()) + other] += member.weight * values[other];
                 });
}

void AddMeasure(const Program& measure, double weight, const Rows& rows, const Rows& others,
                std::vector<double>& matrix) {
  Evaluator evaluator;
  evaluator.Load(measure);
  ForEachStrip(evaluator, rows, {0, rows.count()}, others, [&](const Strip& strip) {
    const size_t first = (strip.query * others.count()) + strip.references.begin;
    for (size_t other = 0; other < strip.references.size(); ++other) {
      const double t = strip.t[other];
      matrix[first + other] += std::isnan(t) ? HUGE_VAL : weight * std::abs(t);
    }
  });
}

std::vector<double> KernelDiagonal(const Predictor& predictor, const Rows& rows) {
  const Rows ranked = predictor.Prepared(rows);
  std::vector<double> diagonal(rows.count());
  for (const Member& member : MembersOf(predictor.program())) {
    const std::vector<double> own =
        GramDiagonal(member.program, HyperparametersOf(member.program), ranked);
    for (size_t row = 0; row < own.size(); ++row) diagonal[row] += member.weight * own[row];
  }
  return diagonal;
}

std::vector<double> KernelDistances(const Predictor& predictor, const Rows& rows,
                                    const Rows& others) {
  std::vector<double> matrix = KernelMatrix(predictor, rows, others);
  const std::vector<double> of_rows = KernelDiagonal(predictor, rows);
  const std::vector<double> of_others = KernelDiagonal(predictor, others);
  for (size_t row = 0; row < rows.count(); ++row) {
    for (size_t other = 0; other < others.count(); ++other) {
      double& value = matrix[(row * others.count()) + other];
      value = std::sqrt(std::max(0.0, of_rows[row] + of_others[other] - (2 * value)));
    }
  }
  return matrix;
}

}  // namespace

bool HasKernel(const Predictor& predictor) {
  return std::ranges::all_of(MembersOf(predictor.program()), IsKernelMember);
}

std::vector<double> KernelMatrix(const Predictor& predictor, const Rows& rows, const Rows& others) {
  std::vector<double> matrix(rows.count() * others.count());
  const Rows left = predictor.Prepared(rows);
  const Rows right = predictor.Prepared(others);
  for (const Member& member : MembersOf(predictor.program())) AddGram(member, left, right, matrix);
  return matrix;
}

absl::StatusOr<std::vector<double>> DistanceMatrix(const Predictor& predictor, const Rows& rows,
                                                   const Rows& others) {
  const Program& program = predictor.program();
  if (HasKernel(predictor)) return KernelDistances(predictor, rows, others);
  if (IsDirect(program)) return BadInput("the model is a plain formula, so it compares no rows");
  std::vector<double> matrix(rows.count() * others.count());
  if (!IsPredictor(program)) {
    AddMeasure(program, 1, rows, others, matrix);
    return matrix;
  }
  for (const Member& member : MembersOf(program)) {
    if (IsKernelMember(member))
      return BadInput("the model's ensemble mixes a kernel with a distance, so it has neither");
    const Subtree inner = LastArgument(member.program);
    if (TypeOf(inner) == Type::kDistance) {
      AddGram(member, predictor.Prepared(rows), predictor.Prepared(others), matrix);
    } else {
      AddMeasure(CopyOf(inner), member.weight, rows, others, matrix);
    }
  }
  return matrix;
}

}  // namespace kgp
