#include "common/tasks/system_execution.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/base/bounds.h"
#include "common/data/limits.h"
#include "common/estimators/nystrom.h"
#include "common/kernel/gram.h"

namespace kgp {
namespace {

using Lists = std::vector<std::vector<double>>;

std::span<const double> NumbersOf(const google::protobuf::RepeatedField<double>& field) {
  return {field.data(), static_cast<size_t>(field.size())};
}

absl::Status CheckCount(std::span<const double> numbers, size_t count) {
  if (numbers.size() == count) return absl::OkStatus();
  return BadInput("the step has {} numbers where it needs {}", numbers.size(), count);
}

// The first `shards` inputs are rows of one shape, and a triangle for the first's rows may follow.
absl::Status CheckInputs(const TaskInputs& inputs, size_t shards, bool has_triangle) {
  if (inputs.size() != shards + (has_triangle ? 1 : 0))
    return BadInput("the step has the wrong number of inputs");
  const Rows& first = inputs.front()->rows;
  for (const auto& input : std::span(inputs).first(shards)) {
    if (!input->rows.has_ranks() || input->rows.features() != first.features() ||
        input->rows.categories() != first.categories())
      return BadInput("the step's shards differ in their features");
  }
  return has_triangle
             ? CheckCount(inputs.back()->numbers, SymmetricMatrix::PackedSize(first.count()))
             : absl::OkStatus();
}

absl::StatusOr<Lists> Multiply(const v1::SystemTask& task, const Program& program,
                               const TaskInputs& inputs) {
  KGP_RETURN_IF_ERROR(CheckInputs(inputs, std::min<size_t>(inputs.size(), 2), false));
  const Rows& left = inputs.front()->rows;
  const std::span<const double> lefts = NumbersOf(task.multiply().left());
  const std::span<const double> rights = NumbersOf(task.multiply().right());
  KGP_RETURN_IF_ERROR(CheckCount(rights, inputs.back()->rows.count()));
  KGP_RETURN_IF_ERROR(CheckCount(lefts, lefts.empty() || inputs.size() == 1 ? 0 : left.count()));
  const Digits digits = task.multiply().is_in_floats() ? Digits::kFloat : Digits::kDouble;
  GramProducts products;
  if (inputs.size() == 1) {
    products.left = GramTimes(program, left, rights, digits);
  } else {
    // Equal blocks share a shard, but their rows have no noise in common.
    const Rows right = inputs.back()->rows;
    products = MultiplyGram(program, left, right, lefts, rights, digits);
  }
  const auto with_level = [&task](std::vector<double> sums, std::span<const double> numbers) {
    const double shift = task.level() * std::accumulate(numbers.begin(), numbers.end(), 0.0);
    for (double& sum : sums) sum += shift;
    return sums;
  };
  return Lists{with_level(std::move(products.left), rights),
               with_level(std::move(products.right), lefts)};
}

absl::StatusOr<Lists> Project(const v1::SystemTask::Project& step, const Nystrom& nystrom,
                              const TaskInputs& inputs) {
  KGP_RETURN_IF_ERROR(CheckInputs(inputs, 2, false));
  KGP_RETURN_IF_ERROR(CheckCount(NumbersOf(step.noises()), inputs[1]->rows.count()));
  const auto projection = nystrom.Project(inputs[1]->rows, NumbersOf(step.noises()));
  if (!projection) return Lists();
  return Lists{
      projection->triangle, projection->residuals, projection->noises, {projection->largest}};
}

absl::StatusOr<Lists> Factorise(const Nystrom& nystrom, const TaskInputs& inputs) {
  KGP_RETURN_IF_ERROR(CheckInputs(inputs, 1, true));
  const auto factor = nystrom.Factorise(inputs[1]->numbers);
  const auto partners = nystrom.Partners();
  if (!factor || !partners) return Lists();
  return Lists{*factor, std::vector<double>(partners->begin(), partners->end())};
}

absl::StatusOr<Lists> Expand(const v1::SystemTask::Expand& step, const Nystrom& nystrom,
                             const TaskInputs& inputs) {
  KGP_RETURN_IF_ERROR(CheckInputs(inputs, 2, true));
  KGP_RETURN_IF_ERROR(CheckCount(NumbersOf(step.projection()), inputs[0]->rows.count()));
  const Nystrom::Expansion expansion = nystrom.Expand(
      inputs[1]->rows, inputs[2]->numbers, NumbersOf(step.projection()), step.with_variances());
  return Lists{expansion.coefficients, expansion.means, expansion.variances};
}

absl::StatusOr<Lists> SolvePartition(const v1::SystemTask::SolvePartition& step,
                                     const Nystrom& nystrom, const TaskInputs& inputs) {
  KGP_RETURN_IF_ERROR(CheckInputs(inputs, 2, false));
  const Rows& rows = inputs[1]->rows;
  KGP_RETURN_IF_ERROR(CheckWithin("the number of targets", step.targets_size(), 1,
                                  static_cast<double>(std::min(rows.count(), kMaxExactRows))));
  KGP_RETURN_IF_ERROR(CheckCount(NumbersOf(step.noises()), step.targets_size()));
  KGP_RETURN_IF_ERROR(CheckCount(NumbersOf(step.landmark_coefficients()), inputs[0]->rows.count()));
  const auto solution = nystrom.SolvePartition(rows, NumbersOf(step.landmark_coefficients()),
                                               NumbersOf(step.targets()), NumbersOf(step.noises()));
  if (!solution) return Lists();
  return Lists{solution->coefficients, solution->sums};
}

absl::StatusOr<Lists> ListsOf(const v1::SystemTask& task, const Program& program,
                              const TaskInputs& inputs) {
  if (task.has_multiply()) return Multiply(task, program, inputs);
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a block may share their shard.
  const Rows landmarks = inputs.front()->rows;
  KGP_RETURN_IF_ERROR(CheckWithin("the number of landmarks", static_cast<double>(landmarks.count()),
                                  1, kMaxLandmarks));
  const Nystrom nystrom(program, task.level(), task.jitter(), landmarks);
  if (task.has_project()) return Project(task.project(), nystrom, inputs);
  if (task.has_factorise()) return Factorise(nystrom, inputs);
  if (task.has_expand()) return Expand(task.expand(), nystrom, inputs);
  if (task.has_solve_partition()) return SolvePartition(task.solve_partition(), nystrom, inputs);
  return BadInput("this worker does not know that step");
}

}  // namespace

absl::Status RunSystemStep(const v1::SystemTask& task, const Program& program,
                           const TaskInputs& inputs, v1::SystemResult& result) {
  if (TypeOf(LastArgument(program)) != Type::kKernel) return BadInput("the step needs a kernel");
  KGP_ASSIGN_OR_RETURN(const Lists lists, ListsOf(task, program, inputs));
  for (const std::vector<double>& list : lists) {
    if (!std::ranges::all_of(list, [](double number) { return std::isfinite(number); })) {
      result.Clear();
      break;
    }
    result.add_lists()->mutable_numbers()->Add(list.begin(), list.end());
  }
  return absl::OkStatus();
}

}  // namespace kgp
