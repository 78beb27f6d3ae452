#include <cmath>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/model/explanation/support.h"
#include "common/model/model_file.h"
#include "common/model/predictor.h"
#include "server/methods/in_process.h"
#include "tests/server/methods/trainings.h"
#include "tests/support/matchers.h"
#include "tests/support/tasks.h"

namespace kgp {
namespace {

using testing::Contains;
using testing::Property;

// Rough, so that landmarks alone leave much of it.
constexpr std::string_view kKernel = "(decay (sum (scale 0.7 (gap value))))";

Rows Wavy(size_t count, uint32_t seed, double noise = 0.05) {
  Rows rows = RandomRows(count, 2, seed);
  for (size_t row = 0; row < count; ++row)
    rows.targets()[row] = std::sin(4 * rows.column(0)[row]) * std::cos(3 * rows.column(1)[row]);
  return WithNoise(rows, 1, noise, seed + 1);
}

v1::RunSpec SpecOf(const std::string& program, const std::string& more) {
  return SpecWith(fmt::format(R"({{"preset": "auto", "measure": "{}"{}}})", program, more));
}

struct Solved {
  Solved(const v1::RunSpec& spec, const Rows& rows) {
    const auto listen = [this](Progress& progress) {
      for (const v1::RunEvent& event : progress.events) {
        if (event.has_result()) result = event.result();
      }
      history(progress);
    };
    bytes = RunInProcess(*TrainingOf(spec, rows), listen).value();
    model = DecodeModel(bytes).value();
  }

  Predictor predictor() const { return Predictor::Create(model, model.summary().fit()).value(); }

  double ErrorOn(const Rows& test) const {
    const Predictions predictions = predictor().Predict(test);
    const size_t classes = predictions.probabilities.size() / test.count();
    double sum = 0;
    for (size_t row = 0; row < test.count(); ++row) {
      const double target = test.targets()[row];
      sum +=
          classes == 0
              ? std::pow(predictions.values[row] - target, 2)
              : -std::log(predictions.probabilities[(row * classes) + static_cast<size_t>(target)]);
    }
    return sum / static_cast<double>(test.count());
  }

  std::string bytes;
  v1::Model model;
  v1::RunResult result;
  History history;
};

auto IsApproximate() { return Contains(Property(&v1::Diagnostic::code, "approximate-fit")); }

// An exact_rows of 100 rules out a factorisation.
constexpr const char* kIterative = R"(, "exact_rows": 100)";

TEST(LargeSolveTest, IterationGivesAFactorisationsErrorForEachEstimatorOfNumbers) {
  Rows rows = Wavy(900, 1);
  for (size_t row = 0; row < rows.count(); ++row)
    rows.weights().push_back(0.5 + (row % 2 == 0 ? 0 : 1));
  const Rows test = Wavy(400, 5);
  for (const std::string& program :
       {fmt::format("(ridge 0.01 {})", kKernel), fmt::format("(warped-ridge 0.01 0.3 {})", kKernel),
        fmt::format("(robust-ridge 0.01 0.3 {})", kKernel),
        fmt::format("(tweedie-ridge 0.01 0.2 {})", kKernel),
        fmt::format("(ridge 0.001 (or {} (gain 0.01 noise)))", kKernel),
        fmt::format("(blend 0.3 (ridge 0.01 {}) (ridge 0.5 (each (dot value))))", kKernel)}) {
    const Solved direct(SpecOf(program, ""), rows);
    const Solved iterative(SpecOf(program, kIterative), rows);
    EXPECT_NE(iterative.model.cells(0).coefficients(0), direct.model.cells(0).coefficients(0));
    EXPECT_NEAR(iterative.ErrorOn(test) / direct.ErrorOn(test), 1, 0.02) << program;
    EXPECT_EQ(iterative.model.cells(0).rows_size(), 900);
    EXPECT_THAT(iterative.result.diagnostics(), testing::Not(IsApproximate()));
    // Its folds leave out more rows than one.
    EXPECT_NEAR(iterative.model.summary().fit().nmse() / direct.model.summary().fit().nmse(), 1.15,
                0.2)
        << program;
  }
}

TEST(LargeSolveTest, AClassifierTakesEveryRowAndComesNearAFactorisation) {
  const std::string program = fmt::format("(gp-classifier 2 {})", kKernel);
  for (const size_t classes : {2, 3}) {
    const Rows all = InClasses(Wavy(1500, 1, 0.2), classes);
    const Rows rows = Slice(all, {0, 900});
    const Rows test = Slice(all, {900, 1500});
    const Solved iterative(SpecOf(program, kIterative), rows);
    EXPECT_EQ(iterative.model.summary().support_vectors(), 900U);
    EXPECT_THAT(iterative.result.diagnostics(), testing::IsEmpty());
    EXPECT_NEAR(iterative.ErrorOn(test) / Solved(SpecOf(program, ""), rows).ErrorOn(test), 1, 0.04);
  }
}

TEST(LargeSolveTest, AWholeClassMayBeAbsentFromTheRows) {
  Rows rows = InClasses(Wavy(300, 1), 2);
  rows.targets()[0] = 3;
  const Solved solved(SpecOf(fmt::format("(gp-classifier 2 {})", kKernel), kIterative), rows);
  EXPECT_EQ(solved.model.classifier().machines_size(), 6);
  EXPECT_LT(solved.ErrorOn(rows), std::log(2));
}

TEST(LargeSolveTest, EachLargerBudgetGivesABetterFitAndSaysWhatItIs) {
  const std::string program = fmt::format("(ridge 0.003 {})", kKernel);
  const Rows rows = Wavy(6000, 1);
  const Rows test = Wavy(1000, 5);
  const auto with = [&](double budget) {
    return Solved(
        SpecOf(program, fmt::format(R"(, "exact_rows": 800, "solve_budget": {})", budget)), rows);
  };
  const Solved low_rank = with(0);
  const Solved partitioned = with(0.35);
  const Solved exact = with(100);
  EXPECT_LT(low_rank.model.cells(0).rows_size(), 1000);
  EXPECT_GT(partitioned.model.cells_size(), 1);
  for (const Solved* own : {&low_rank, &partitioned}) {
    EXPECT_THAT(own->result.diagnostics(), IsApproximate());
    EXPECT_EQ(own->model.rows().count(), 6000U);
  }
  EXPECT_LT(partitioned.ErrorOn(test), 0.8 * low_rank.ErrorOn(test));
  EXPECT_LT(partitioned.ErrorOn(test), 1.1 * exact.ErrorOn(test));
  for (const Solved* own : {&low_rank, &partitioned, &exact}) {
    EXPECT_NEAR(own->model.summary().fit().nmse() / own->ErrorOn(test), 1.1, 0.3);
    // Whatever the solver, the rows' parts add up to the prediction.
    const Rows query = Slice(test, {0, 1});
    const Support support =
        SupportOf(own->predictor(), query, std::vector(1, IndicesIn({0, rows.count()})))
            .value()
            .front();
    double sum = 0;
    for (size_t row = 0; row < rows.count(); ++row)
      sum += support.weights[row] * rows.targets()[row];
    EXPECT_NEAR(sum, own->predictor().Predict(query).values.front(), 1e-9);
  }
}

// Does each job's tasks from the last to the first, and the newest job first.
std::string Backwards(Training& training) {
  std::vector<Requests::Mapping> waiting;
  Replies replies;
  while (true) {
    const Requests requests = training.Step(replies);
    if (requests.progress.model) return *requests.progress.model;
    waiting.insert(waiting.end(), requests.jobs.begin(), requests.jobs.end());
    const Requests::Mapping newest = waiting.back();
    waiting.pop_back();
    const auto fetch = [&](const std::string& address) { return *training.blobs().Find(address); };
    for (size_t task = newest.job->task_count(); task-- > 0;)
      EXPECT_THAT(newest.job->Accept(task, ExecuteFrom(newest.job->MakeTask(task), fetch)), IsOk());
    replies.done = {newest.id};
  }
}

TEST(LargeSolveTest, NeitherTheOrderOfResultsNorACrashChangesABit) {
  const Rows numbers = Wavy(4600, 1);
  const std::string ridge = fmt::format("(ridge 0.01 {})", kKernel);
  for (const auto& [spec, rows] :
       {std::pair(SpecOf(ridge, kIterative), numbers),
        {SpecOf(ridge, R"(, "exact_rows": 800, "solve_budget": 0.25)"), numbers},
        {SpecOf(fmt::format("(gp-classifier 2 {})", kKernel), kIterative),
         InClasses(numbers, 2)}}) {
    const Solved calm(spec, rows);
    EXPECT_TRUE(Backwards(*TrainingOf(spec, rows)) == calm.bytes);
    const size_t done = calm.history.points.size() / 2 + 1;
    ASSERT_GE(calm.history.points.size(), 3U);
    History rest;
    EXPECT_TRUE(RunInProcess(*TrainingOf(spec, rows, calm.history.points[done - 1]), std::ref(rest))
                    .value() == calm.bytes);
    EXPECT_EQ(rest.names.size(), calm.history.names.size() - done);
  }
}

TEST(LargeSolveTest, AKernelThatOverflowsFailsTheRunWithItsCause) {
  const v1::RunSpec spec =
      SpecOf("(ridge 1 (power 5 (power 5 (shift 1e30 (each (dot value))))))", kIterative);
  EXPECT_THAT(RunInProcess(*TrainingOf(spec, Wavy(300, 1))), FailsWith("the kernel overflows"));
}

}  // namespace
}  // namespace kgp
