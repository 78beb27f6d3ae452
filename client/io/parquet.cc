#include "client/io/parquet.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/io/file_start.h"
#include "client/io/frame_stream.h"
#include "common/base/text.h"

namespace kgp {
namespace {

absl::Status ReaderDoesNotStart(int error) {
  return Error(absl::StatusCode::kInternal, "cannot start kgp-parquet: {}",
               std::generic_category().message(error));
}

// With these as its standard streams. So the file's name never reaches Arrow, which takes URLs.
absl::StatusOr<pid_t> StartReader(std::string program, const std::array<int, 3>& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
  const std::array<char*, 2> words = {program.data(), nullptr};
  pid_t reader = 0;
  const int error = posix_spawn(&reader, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return ReaderDoesNotStart(error);
  return reader;
}

absl::Status AwaitReader(pid_t reader, int messages) {
  int ending = 0;
  while (waitpid(reader, &ending, 0) < 0 && errno == EINTR) {
  }
  if (ending == 0) return absl::OkStatus();
  std::string said(1000, '\0');
  said.resize(std::max<ssize_t>(0, pread(messages, said.data(), said.size(), 0)));
  said = Printable(std::string(absl::StripAsciiWhitespace(said)));
  if (WIFSIGNALED(ending)) {
    return BadInput(
        "kgp-parquet ended with signal {}, so the file is damaged or memory ran out. Get the file "
        "again, or write fewer rows",
        WTERMSIG(ending));
  }
  if (WEXITSTATUS(ending) == kParquetRefused) return BadInput("{}", said);
  return Error(absl::StatusCode::kInternal, "kgp-parquet failed: {}", said);
}

absl::StatusOr<Frame> FrameFromReader(const std::string& path) {
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("kgp-parquet");
  if (access(program.c_str(), X_OK) != 0) {
    return BadInput(
        "it is a Parquet file, and this build of kgp has no kgp-parquet to read it. Run ./dev "
        "parquet in kgp's checkout and build again, use the container image, or save the table as "
        "CSV");
  }
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return BadInput("{}", std::generic_category().message(errno));
  const int messages = memfd_create("kgp-parquet", MFD_CLOEXEC);
  const absl::Cleanup close_files = [=] {
    close(file);
    if (messages >= 0) close(messages);
  };
  std::array<int, 2> ends{};
  if (messages < 0 || pipe2(ends.data(), O_CLOEXEC) != 0) return ReaderDoesNotStart(errno);
  const absl::StatusOr<pid_t> reader = StartReader(program, {file, ends[1], messages});
  close(ends[1]);
  absl::StatusOr<Frame> frame = ReadFrame(ends[0]);
  close(ends[0]);
  KGP_RETURN_IF_ERROR(reader.ok() ? AwaitReader(*reader, messages) : reader.status());
  if (frame.ok()) frame->description = "a Parquet file";
  return frame;
}

}  // namespace

// A text may start with PAR1 too, but not go on with Thrift's first byte of a page or a footer.
bool IsParquet(const std::string& path) { return StartOfFile(path, 5) == "PAR1\x15"; }

absl::StatusOr<Frame> ReadParquet(const std::string& path) {
  return At(FileName(path), FrameFromReader(path));
}

}  // namespace kgp
