// kgp-parquet turns the Parquet file on its standard input into a frame on its standard output.
#include <algorithm>
#include <cstdio>
#include <exception>
#include <new>
#include <string>

#include <absl/cleanup/cleanup.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>
#include <unistd.h>

#include "client/io/arrow_stream.h"
#include "client/io/frame_stream.h"
#include "client/io/parquet.h"
#include "client/io/parquet_stream.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

// A footer may lie about what its pages expand to.
void LimitMemory() {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, kMaxParquetReaderBytes);
  setrlimit(RLIMIT_DATA, &limit);
}

// pandas stores its index last, where it would be the default target. In a CSV file it comes first,
// and has no name unless the user gave it one.
void PutIndexFirst(const std::string& pandas, Frame& frame) {
  const auto notes = nlohmann::json::parse(pandas, nullptr, /*allow_exceptions=*/false);
  if (!notes.contains("index_columns")) return;
  std::vector<std::string>& names = frame.layout.names;
  ptrdiff_t first = 0;
  for (const nlohmann::json& index : notes["index_columns"]) {
    if (!index.is_string()) continue;
    const ptrdiff_t place =
        std::find(names.begin() + first, names.end(), index.get<std::string>()) - names.begin();
    if (place == std::ssize(names)) continue;
    if (names[place].starts_with("__index_level_")) names[place].clear();
    const auto move_up = [=](auto start) {
      std::rotate(start + first, start + place, start + place + 1);
    };
    move_up(names.begin());
    move_up(frame.columns.begin());
    ++first;
  }
}

absl::Status NeedsTooMuchMemory() {
  return BadInput(
      "the Parquet file expands past the memory that its reader may take. Write fewer rows, or "
      "leave out the columns of long texts");
}

absl::Status Convert() {
  ArrowArrayStream stream{};
  const ParquetOpening opening = OpenParquetStream(STDIN_FILENO, stream);
  if (!opening.refusal.empty()) return BadInput("{}", opening.refusal);
  const absl::Cleanup release = [&stream] { stream.release(&stream); };
  absl::StatusOr<Frame> frame = FrameOfArrowStream(stream);
  if (!frame.ok()) {
    const std::string cause = MessageOf(frame.status());
    return cause.find("Out of memory") != std::string::npos ? NeedsTooMuchMemory()
                                                            : BadInput("{}", DamagedParquet(cause));
  }
  PutIndexFirst(opening.pandas, *frame);
  return WriteFrame(*frame, STDOUT_FILENO);
}

// Arrow lets some exceptions through.
absl::Status ConvertOrRefuse() {
  try {
    return Convert();
  } catch (const std::bad_alloc&) {
    return NeedsTooMuchMemory();
  } catch (const std::exception& error) {
    return BadInput("{}", DamagedParquet(error.what()));
  }
}

}  // namespace
}  // namespace kgp

int main(int count, char** /*words*/) {
  if (count > 1 || isatty(STDIN_FILENO) != 0) {
    std::fputs("kgp-client runs this program to read Parquet. Give the file to kgp-client.\n",
               stderr);
    return 1;
  }
  kgp::LimitMemory();
  const absl::Status status = kgp::ConvertOrRefuse();
  if (status.ok()) return 0;
  std::fputs(kgp::MessageOf(status).c_str(), stderr);
  return kgp::kParquetRefused;
}
