// What OpenBLAS needs before and around a call.
#pragma once

#include <string>

#include "common/linalg/flush_denormals.h"

namespace kgp {

// Picks the routines, and ends OpenBLAS's own threads. Only the first call does anything. It sets a
// variable of the environment for a moment, so a program calls it before it starts a thread.
void PrepareBlas();

// The routines in use. Others round differently.
std::string BlasCore();

// Such as "OpenBLAS 0.3.21".
std::string BlasRelease();

// Held during each call of OpenBLAS. It waits while all of OpenBLAS's buffers are taken, so a
// thread must hold only one at a time.
class BlasCall {
 public:
  BlasCall();
  BlasCall(const BlasCall&) = delete;
  BlasCall& operator=(const BlasCall&) = delete;
  ~BlasCall();

 private:
  FlushDenormals flush_;
};

}  // namespace kgp
