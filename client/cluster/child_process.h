#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "common/base/status.h"

namespace kgp {

// Has the kernel kill this process when its parent ends. It exits if that has already happened.
void EndWithParent(pid_t parent);

// A program that this one started. It is in a process group of its own, so the terminal's Ctrl-C
// does not reach it, and the kernel kills it if the thread that started it ends. Not thread-safe.
class ChildProcess {
 public:
  // command[0] is a path. The child shares stderr, and has no stdin or stdout. It does not get the
  // variables whose names start with one of `withheld`.
  static absl::StatusOr<std::unique_ptr<ChildProcess>> Start(
      std::vector<std::string> command, const std::vector<std::string>& withheld = {});

  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Asks the child to end, kills it if it lingers, and waits for it.
  ~ChildProcess();

  pid_t pid() const { return pid_; }
  void Signal(int signal);

  // Once it has ended: its exit status, or 128 plus the signal that killed it.
  std::optional<int> Poll();
  int Wait();

 private:
  explicit ChildProcess(pid_t pid) : pid_(pid) {}

  void Reap(int options);

  pid_t pid_;
  std::optional<int> ending_;
};

}  // namespace kgp
