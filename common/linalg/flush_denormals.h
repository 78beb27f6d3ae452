#pragma once

#if defined(__x86_64__)
#include <pmmintrin.h>
#elif defined(__aarch64__)
#include <cstdint>
#else
#error "kgp runs on x86-64 and arm64"
#endif

namespace kgp {

// While it lives, this thread reads and writes denormal numbers as zero. Measures are defined that
// way: evolved programs underflow often, and a denormal costs about a hundred cycles.
class FlushDenormals {
 public:
  FlushDenormals() : saved_(ReadControl()) { WriteControl(saved_ | kFlush); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { WriteControl(saved_); }

 private:
#ifdef __x86_64__
  using Control = unsigned;
  static constexpr Control kFlush = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;

  static Control ReadControl() { return _mm_getcsr(); }
  static void WriteControl(Control control) { _mm_setcsr(control); }
#else
  using Control = uint64_t;
  // FPCR's FZ, which covers both operands and results.
  static constexpr Control kFlush = Control{1} << 24;

  static Control ReadControl() {
    Control control = 0;
    asm volatile("mrs %0, fpcr" : "=r"(control));
    return control;
  }
  static void WriteControl(Control control) {
    asm volatile("msr fpcr, %0" : : "r"(control) : "memory");
  }
#endif

  Control saved_;
};

}  // namespace kgp
