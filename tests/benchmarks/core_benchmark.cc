// Times the inner loops on one core, beside what that core can do at best.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "common/data/ranks.h"
#include "common/estimators/registry.h"
#include "common/estimators/ridge/marginal_likelihood.h"
#include "common/estimators/ridge/solver.h"
#include "common/expr/hyperparameters.h"
#include "common/expr/parse.h"
#include "common/kernel/gram.h"
#include "common/linalg/flush_denormals.h"
#include "common/measure/chains.h"
#include "common/measure/step_kernels.h"
#include "tests/benchmarks/core_peak.h"

namespace kgp {
namespace {

constexpr size_t kRows = 1000;
constexpr size_t kFeatures = 10;

Rows RankedRows() {
  Random random(0, Purpose::kProbes);
  Rows rows(kRows, kFeatures);
  for (size_t feature = 0; feature < kFeatures; ++feature) {
    for (float& value : rows.column(feature)) value = static_cast<float>((4 * random.Unit()) - 2);
  }
  for (double& target : rows.targets()) target = random.Unit() - 0.5;
  return Ranks(rows).Apply(rows);
}

void TimePeak(benchmark::State& state) {
  const auto count = static_cast<benchmark::IterationCount>(MultiplyAtPeak());
  while (state.KeepRunningBatch(count)) MultiplyAtPeak();
}

// An iteration is one lane of one link.
void TimePrimitive(benchmark::State& state, Op op) {
  constexpr size_t kLinks = 8;
  constexpr size_t kQueries = 100;
  std::vector links(1 + kLinks, Link{Link::CodeOf(Link::Action::kApply, op, false)});
  links.front() = {Link::CodeOf(Link::Action::kLoad, Op::kConstant, false)};
  alignas(kVectorBytes) std::array<float, kChainLanes> scratch{};
  scratch.fill(0.9F);
  const FlushDenormals flush;
  while (state.KeepRunningBatch(kLinks * kQueries * kChainLanes))
    FindChainKernel()(links, scratch.data(), kQueries, kChainLanes);
}

// As many operations as dpotrf and dpotri have together, in the form that suits BLAS best.
void TimeProduct(benchmark::State& state) {
  const std::vector<double> columns(kRows * kRows, 0.5);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(SymmetricMatrix::CrossProduct(columns, kRows));
}

void TimeFactorisations(benchmark::State& state, const Program& program, const Rows& rows) {
  while (state.KeepRunning()) {
    state.PauseTiming();
    SymmetricMatrix gram = NoisyGram(program, HyperparametersOf(program), rows);
    state.ResumeTiming();
    if (std::optional<Cholesky> factor = Cholesky::Of(std::move(gram))) {
      benchmark::DoNotOptimize(std::move(*factor).Inverse());
    } else {
      state.SkipWithError("the matrix is singular");
      return;
    }
  }
}

void TimeStep(benchmark::State& state, const Program& program, const Rows& rows) {
  const std::vector<double> constants = HyperparametersOf(program);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(MarginalLikelihood(program, constants, rows));
}

// One tile of the iterative solver's product, with a Gaussian kernel.
void TimeKernelProduct(benchmark::State& state, const Rows& rows, Digits digits) {
  const Program program =
      ParseProgram("(ridge 0.1 (decay (sum (scale 0.1 (sqrgap value)))))").value();
  while (state.KeepRunning())
    benchmark::DoNotOptimize(
        MultiplyGram(program, rows, rows, rows.targets(), rows.targets(), digits));
}

void RegisterCoreBenchmarks() {
  benchmark::RegisterBenchmark("peak", TimePeak);
  for (const Op op : {Op::kMul, Op::kAbsDiff, Op::kExp, Op::kLog, Op::kSin, Op::kSqrt}) {
    const std::string name = "primitive/" + std::string(PrimitiveOf(op).name);
    benchmark::RegisterBenchmark(name.c_str(), TimePrimitive, op);
  }
  Random random(0, Purpose::kBreeding);
  const std::vector<Program> seeds = RidgeEstimator().Seeds({kFeatures}, random);
  const Rows rows = RankedRows();
  benchmark::RegisterBenchmark("dsyrk", TimeProduct);
  benchmark::RegisterBenchmark("factorisations", TimeFactorisations, seeds.front(), rows);
  benchmark::RegisterBenchmark("pair/float", TimeKernelProduct, rows, Digits::kFloat);
  benchmark::RegisterBenchmark("pair/double", TimeKernelProduct, rows, Digits::kDouble);
  for (size_t place = 0; place < seeds.size(); ++place) {
    const std::string name =
        (Mentions(seeds[place], Op::kOr) ? "sum/" : "single/") + std::to_string(place + 1);
    benchmark::RegisterBenchmark(name.c_str(), TimeStep, seeds[place], rows);
  }
}

}  // namespace
}  // namespace kgp

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  kgp::RegisterCoreBenchmarks();
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
