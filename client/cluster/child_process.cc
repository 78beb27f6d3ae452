#include "client/cluster/child_process.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/text.h"

namespace kgp {
namespace {

constexpr int kCannotRun = 127;
constexpr int kSignalBase = 128;

// Runs between fork and exec, where only async-signal-safe calls are allowed.
[[noreturn]] void BecomeChild(pid_t parent, char* const* arguments, char* const* variables) {
  EndWithParent(parent);
  setpgid(0, 0);
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  if (nothing < 0) _exit(kCannotRun);
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
  execve(arguments[0], arguments, variables);
  _exit(kCannotRun);
}

}  // namespace

void EndWithParent(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(kCannotRun);
}

absl::StatusOr<std::unique_ptr<ChildProcess>> ChildProcess::Start(
    std::vector<std::string> command, const std::vector<std::string>& withheld) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto names_it = [variable](const std::string& start) {
      return std::string_view(*variable).starts_with(start);
    };
    if (std::ranges::none_of(withheld, names_it)) variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  const pid_t parent = getpid();
  const pid_t pid = access(arguments[0], X_OK) == 0 ? fork() : -1;
  if (pid == 0) BecomeChild(parent, arguments.data(), variables.data());
  if (pid < 0) {
    const std::string cause = std::generic_category().message(errno);
    return Error(absl::StatusCode::kInternal, "cannot start {}: {}", Printable(command[0]), cause);
  }
  return std::unique_ptr<ChildProcess>(new ChildProcess(pid));
}

ChildProcess::~ChildProcess() {
  Signal(SIGTERM);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (!Poll() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  Signal(SIGKILL);
  Wait();
}

// Until it is reaped, the id cannot pass to another process.
void ChildProcess::Signal(int signal) {
  if (!Poll()) kill(pid_, signal);
}

std::optional<int> ChildProcess::Poll() {
  if (!ending_) Reap(WNOHANG);
  return ending_;
}

int ChildProcess::Wait() {
  while (!ending_) Reap(0);
  return *ending_;
}

void ChildProcess::Reap(int options) {
  int status = 0;
  const pid_t reaped = waitpid(pid_, &status, options);
  // If SIGCHLD is ignored, the kernel reaps the child itself, and its status is lost.
  if (reaped == pid_ || (reaped < 0 && errno == ECHILD)) {
    ending_ = WIFSIGNALED(status) ? kSignalBase + WTERMSIG(status) : WEXITSTATUS(status);
  }
}

}  // namespace kgp
