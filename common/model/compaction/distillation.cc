#include "common/model/compaction/distillation.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <Eigen/Core>

#include "common/estimators/ensemble_fit.h"
#include "common/expr/hyperparameters.h"
#include "common/kernel/gram.h"
#include "common/measure/head.h"
#include "common/model/compaction/lesson.h"
#include "common/model/compaction/prototypes.h"

namespace kgp {
namespace {

constexpr size_t kMostLessonRows = 30'000;
// A lesson's sums take up to 512 MiB.
constexpr size_t kMostSums = size_t{1} << 26;
// Enough to probe a model with. A formula needs no others.
constexpr size_t kEnoughAtRandom = 200;

// Row after row, its kernel with each prototype.
std::vector<double> KernelsWith(const Program& program, const Rows& rows, const Rows& prototypes) {
  std::vector<double> kernels;
  kernels.reserve(rows.count() * prototypes.count());
  ForEachGramRow(program, HyperparametersOf(program), rows, prototypes,
                 [&](size_t /*row*/, std::span<double> own) {
                   kernels.insert(kernels.end(), own.begin(), own.end());
                 });
  return kernels;
}

std::optional<Cholesky> FactorOfPrototypes(const Program& program, const Rows& prototypes) {
  // Under a smooth or a linear kernel, most prototypes say nothing new.
  constexpr double kRaise = 1e-9;
  const size_t count = prototypes.count();
  // A copy has no noise in common.
  const std::vector<double> kernels = KernelsWith(program, Rows(prototypes), prototypes);
  SymmetricMatrix gram(count);
  for (size_t column = 0; column < count; ++column) {
    std::copy_n(&kernels[column * (count + 1)], count - column, &gram.at(column, column));
    gram.at(column, column) = (gram.at(column, column) * (1 + kRaise)) + 1e-12;
  }
  return Cholesky::Of(std::move(gram));
}

// Weighted least squares in the prototypes' whitened features. What those leave of the kernel acts
// as noise, so it sets the penalty.
absl::StatusOr<v1::Solution> FitToPrototypes(const Lesson::Part& part, const Rows& points,
                                             const Rows& prototypes) {
  constexpr size_t kPointsAtOnce = 512;
  constexpr double kPenalty = 0.01;
  absl::Status overflow = BadInput("the kernel overflows at the prototypes");
  const std::optional<Cholesky> factor = FactorOfPrototypes(part.program, prototypes);
  if (!factor) return overflow;
  const auto count = static_cast<Eigen::Index>(prototypes.count());
  const auto each = static_cast<Eigen::Index>(part.sums.size() / points.count());
  const std::vector<double> diagonal =
      GramDiagonal(part.program, HyperparametersOf(part.program), points);
  SymmetricMatrix normal = SymmetricMatrix::Zeros(count);
  Eigen::MatrixXd right = Eigen::MatrixXd::Zero(count, each);
  double unexplained = 0;
  for (const Range& block : Blocks({0, points.count()}, kPointsAtOnce)) {
    std::vector<double> kernels = KernelsWith(part.program, Slice(points, block), prototypes);
    factor->Whiten(kernels);
    for (size_t point = block.begin; point < block.end; ++point) {
      Eigen::Map<Eigen::VectorXd> own(&kernels[(point - block.begin) * count], count);
      unexplained += std::max(diagonal[point] - own.squaredNorm(), 1e-9 * diagonal[point]);
      right.noalias() += part.weights[point] * own *
                         Eigen::Map<const Eigen::RowVectorXd>(&part.sums[point * each], each);
      own *= std::sqrt(part.weights[point]);
    }
    normal.AddOuterProducts(kernels);
  }
  for (Eigen::Index place = 0; place < count; ++place)
    normal.at(place, place) +=
        (kPenalty * unexplained / static_cast<double>(points.count())) + 1e-9;
  const std::optional<Cholesky> solver = Cholesky::Of(std::move(normal));
  if (!solver) return overflow;
  std::vector<double> coefficients(count * each);
  for (Eigen::Index sum = 0; sum < each; ++sum) {
    const std::vector<double> own =
        factor->SolveTransposed(solver->Solve({right.col(sum).data(), prototypes.count()}));
    for (Eigen::Index place = 0; place < count; ++place)
      coefficients[(place * each) + sum] = own[place];
  }
  return SolutionWith(part, coefficients);
}

// The places of the rows in random order, in which one comes the sooner the more the student misses
// it (Efraimidis and Spirakis, "Weighted Random Sampling with a Reservoir").
std::vector<uint32_t> WorstFirst(std::span<const double> taught, std::span<const double> learned,
                                 size_t rows, Random& random) {
  const size_t each = taught.size() / rows;
  std::vector<double> keys(rows);
  for (size_t row = 0; row < rows; ++row) {
    double miss = 0;
    for (size_t place = row * each; place < (row + 1) * each; ++place) {
      // For probabilities, this is Hellinger's distance.
      miss += std::pow(each == 1 ? taught[place] - learned[place]
                                 : std::sqrt(taught[place]) - std::sqrt(learned[place]),
                       2);
    }
    keys[row] = -std::log1p(-random.Unit()) / std::fmax(miss, 1e-30);
  }
  std::vector<uint32_t> order = IndicesIn({0, rows});
  std::ranges::stable_sort(order, {}, [&keys](uint32_t row) { return keys[row]; });
  return order;
}

}  // namespace

std::vector<double> MeansOf(const Student& student, const Rows& rows) {
  return EnsembleFit(student.program, std::make_shared<const Rows>(student.prototypes),
                     student.solutions)
      .Predict(rows, {})
      .means;
}

absl::StatusOr<Student> Distil(const Predictor& teacher, const v1::Schema& schema,
                               const Rows& training, std::span<const uint32_t> rows,
                               size_t most_prototypes) {
  const size_t sums = std::max(1, teacher.solution(0).classifier().machines_size()) *
                      MembersOf(teacher.program()).size();
  Random random(1, Purpose::kPrototypes);
  const std::vector<uint32_t> sample =
      Gather(std::vector(rows.begin(), rows.end()),
             random.Sample(std::min(kMostLessonRows, kMostSums / (3 * sums)), rows.size()));
  Prototypes prototypes(teacher, schema, training, sample);
  const std::vector<uint32_t>& pool = prototypes.pool();
  const size_t wanted = std::clamp<size_t>(prototypes.Capacity(), 1, most_prototypes);

  // The first are drawn at random. Each later round doubles them, where the student does worst.
  const size_t first = IsDirect(teacher.program())
                           ? std::min(wanted, kEnoughAtRandom)
                           : std::max(wanted / 8, std::min((wanted + 1) / 2, kEnoughAtRandom));
  prototypes.Grow(IndicesIn({0, pool.size()}), first);
  if (prototypes.count() == 0) return BadInput("every mean of a few rows is itself a training row");
  Student student{teacher.program(), prototypes.AsRows(), prototypes.rows_behind()};
  const auto finished = [&] {
    student.typical = prototypes.NearestTo(
        Gather(sample, IndicesIn({0, std::min(kMostTypicalRows, sample.size())})));
    return student;
  };
  if (IsDirect(teacher.program())) return finished();

  const Lesson lesson = LessonOf(teacher, schema, Gather(training, sample), wanted);
  const Rows pooled = Gather(training, pool);
  const std::vector<double> taught = teacher.fitted().Predict(teacher.Prepared(pooled), {}).means;
  const Rows ranked = teacher.ranks().Apply(teacher.WithoutUnused(pooled));
  student.program = lesson.program;
  while (true) {
    student.solutions.clear();
    for (const Lesson::Part& part : lesson.parts) {
      KGP_ASSIGN_OR_RETURN(student.solutions.emplace_back(),
                           FitToPrototypes(part, lesson.points, student.prototypes));
    }
    if (prototypes.count() == wanted) return finished();
    const size_t next = 5 * prototypes.count() > 2 * wanted ? wanted : 2 * prototypes.count();
    prototypes.Grow(WorstFirst(taught, MeansOf(student, ranked), pool.size(), random), next);
    if (prototypes.count() == student.prototypes.count()) return finished();
    student.prototypes = prototypes.AsRows();
    student.rows_behind = prototypes.rows_behind();
  }
}

}  // namespace kgp
