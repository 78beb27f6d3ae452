#include "common/base/signals.h"

#include <cerrno>
#include <csignal>
#include <utility>

#include <semaphore.h>

namespace kgp {
namespace {

// Posting to a semaphore is one of the few things that a signal handler may do.
sem_t arrivals;

void CountArrival(int /*signal*/) {
  const int saved = errno;
  sem_post(&arrivals);
  errno = saved;
}

}  // namespace

// Blocking the signals would not do: OpenBLAS starts threads before main, and they would take them.
void HoldStopSignals() {
  sem_init(&arrivals, 0, 0);
  struct sigaction action{};
  action.sa_handler = CountArrival;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // What nohup ignores stays ignored.
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

void AwaitStopSignal() {
  while (sem_wait(&arrivals) != 0 && errno == EINTR) {
  }
}

SignalWatcher::SignalWatcher(std::function<void()> handler)
    : thread_([this, handle = std::move(handler)] {
        for (AwaitStopSignal(); !closing_; AwaitStopSignal()) handle();
      }) {}

SignalWatcher::~SignalWatcher() {
  closing_ = true;
  sem_post(&arrivals);
  thread_.join();
}

}  // namespace kgp
