#include "client/output/console.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include <sys/ioctl.h>
#include <unistd.h>

#include "client/output/diagnostics.h"
#include "common/base/text.h"

namespace kgp {
namespace {

bool Write(std::string_view text, std::FILE* stream) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

bool IsSmartTerminal() {
  const char* term = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (term == nullptr || std::string_view(term) != "dumb");
}

}  // namespace

Console::Console() : is_live_(IsSmartTerminal()) {}

size_t Console::width() const {
  winsize size{};
  const bool is_known = is_live_ && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return is_known ? size.ws_col : 80;
}

void Console::Result(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (!Write(text, stdout)) {
    status_.Update(absl::InternalError("cannot write to standard output: " +
                                       std::generic_category().message(errno)));
  }
}

void Console::Note(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  Redraw(Printable(text) + '\n');
}

void Console::Warn(const v1::Diagnostic& diagnostic) {
  if (on_warning_) return on_warning_(diagnostic);
  const char* form = std::getenv("KGP_DIAGNOSTICS");
  if (form == nullptr || std::string_view(form) != "json")
    return Note((diagnostic.severity() == "error" ? "kgp-client: " : "warning: ") +
                diagnostic.text());
  const std::scoped_lock lock(mutex_);
  Redraw(JsonLine("diagnostic", DiagnosticJson(diagnostic)));
}

void Console::ShowPanel(std::vector<std::string> lines) {
  const std::scoped_lock lock(mutex_);
  panel_ = std::move(lines);
  Redraw("");
}

void Console::Redraw(std::string_view text) {
  // Back to the panel's first line, and erase from there down.
  std::string output = drawn_lines_ > 0 ? fmt::format("\r\x1b[{}A\x1b[J", drawn_lines_) : "";
  output += text;
  // A line that wrapped would throw the count off.
  for (const std::string& line : panel_) output += Printable(line).substr(0, width() - 1) + '\n';
  drawn_lines_ = panel_.size();
  Write(output, stderr);
}

absl::Status Console::status() {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace kgp
