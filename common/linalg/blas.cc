#include "common/linalg/blas.h"

#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <string_view>

#include <cblas.h>
#include <semaphore.h>

// Exported, but in no header. A build for one processor lacks the first two.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void gotoblas_dynamic_quit();
[[gnu::weak]] void gotoblas_dynamic_init();
int blas_thread_shutdown_();
}
// NOLINTEND(readability-identifier-naming)

namespace kgp {
namespace {

// Debian's build has 128 buffers, and crashes past them. A call takes one.
constexpr unsigned kMostCallsAtOnce = 120;
constexpr const char* kCoreVariable = "OPENBLAS_CORETYPE";

// Not std::counting_semaphore: GCC 12's can sleep through a release (bug 104928).
sem_t free_buffers;

// Null if the processor has no wide vectors.
const char* WidestCore() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return nullptr;
  const bool has_avx512 = __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
  return has_avx512 ? "SkylakeX" : "Haswell";
#else
  return nullptr;
#endif
}

// OpenBLAS 0.3.21 takes a processor that is newer than it for a Prescott, whose SSE3 routines are
// 2 to 3 times as slow. The user's own choice stands.
void ReplaceFallbackCore() {
  const char* widest = WidestCore();
  if (widest == nullptr || gotoblas_dynamic_init == nullptr ||
      std::getenv(kCoreVariable) != nullptr ||
      std::string_view(openblas_get_corename()) != "Prescott") {
    return;
  }
  setenv(kCoreVariable, widest, 1);
  gotoblas_dynamic_quit();
  gotoblas_dynamic_init();
  unsetenv(kCoreVariable);
}

}  // namespace

void PrepareBlas() {
  static std::once_flag once;
  std::call_once(once, [] {
    // With more, the order of its sums would depend on the machine.
    openblas_set_num_threads(1);
    // Each idle thread of its pool would keep a buffer.
    blas_thread_shutdown_();
    ReplaceFallbackCore();
    sem_init(&free_buffers, 0, kMostCallsAtOnce);
  });
}

std::string BlasCore() {
  PrepareBlas();
  return openblas_get_corename();
}

std::string BlasRelease() {
  // Its build's options follow.
  const std::string config = openblas_get_config();
  return config.substr(0, config.find(' ', config.find(' ') + 1));
}

BlasCall::BlasCall() {
  PrepareBlas();
  while (sem_wait(&free_buffers) != 0 && errno == EINTR) {
  }
}

BlasCall::~BlasCall() { sem_post(&free_buffers); }

}  // namespace kgp
