#include "common/linalg/blas.h"

#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <latch>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "common/linalg/cholesky.h"

namespace kgp {
namespace {

// Of a matrix with 2 on its diagonal and 1 elsewhere, which is its size plus 1.
double DeterminantOfSize(size_t size) {
  SymmetricMatrix matrix(size);
  for (size_t column = 0; column < size; ++column) {
    for (size_t row = column; row < size; ++row) matrix.at(row, column) = row == column ? 2 : 1;
  }
  const std::optional<Cholesky> factor = Cholesky::Of(std::move(matrix));
  return factor ? std::round(std::exp(factor->LogDeterminant())) : 0;
}

#ifdef __x86_64__
// OpenBLAS picks its routines as a program loads, so each case is a new one.
class BlasDeathTest : public testing::Test {
 protected:
  BlasDeathTest() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    setenv("OPENBLAS_CORETYPE", "Prescott", 1);
  }
  ~BlasDeathTest() override { unsetenv("OPENBLAS_CORETYPE"); }
};

[[noreturn]] void ShowCore() {
  std::fprintf(stderr, "%s %g", BlasCore().c_str(), DeterminantOfSize(200));
  std::_Exit(0);
}

TEST_F(BlasDeathTest, AProcessorThatOpenBlasTookForAPrescottGetsWideRoutines) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "the processor has no wider ones";
  EXPECT_EXIT((unsetenv("OPENBLAS_CORETYPE"), ShowCore()), testing::ExitedWithCode(0),
              "(Haswell|SkylakeX) 201");
}

TEST_F(BlasDeathTest, TheUsersOwnChoiceStands) {
  EXPECT_EXIT(ShowCore(), testing::ExitedWithCode(0), "Prescott 201");
}
#endif

TEST(BlasTest, ItsReleaseHasANameAndANumber) {
  EXPECT_THAT(BlasRelease(), testing::MatchesRegex("OpenBLAS [0-9]+\\.[0-9]+\\.[0-9a-z.]+"));
}

TEST(BlasTest, MoreThreadsThanOpenBlasHasBuffersTakeTurns) {
  constexpr int kThreads = 200;
  std::latch started(kThreads);
  std::atomic<int> inside = 0;
  std::atomic<int> right = 0;
  std::atomic<bool> was_crowded = false;
  {
    std::vector<std::jthread> threads(kThreads);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        started.arrive_and_wait();
        if (DeterminantOfSize(100) == 101) ++right;
        const BlasCall call;
        if (++inside > 128) was_crowded = true;
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        --inside;
      });
    }
  }
  EXPECT_EQ(right, kThreads);
  EXPECT_FALSE(was_crowded);
}

}  // namespace
}  // namespace kgp
