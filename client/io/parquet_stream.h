// The one user of Arrow's C++ headers. Their folder has an Abseil of its own, so this knows no
// Status.
#pragma once

#include <string>

struct ArrowArrayStream;

namespace kgp {

struct ParquetOpening {
  // Empty if the stream is open.
  std::string refusal;
  // The JSON in which pandas describes its data frame, if it wrote the file.
  std::string pandas;
};

// Takes the descriptor. A file past the limits is refused by its footer, and each batch is checked.
ParquetOpening OpenParquetStream(int descriptor, ArrowArrayStream& stream);

// For a message.
std::string DamagedParquet(const std::string& cause);

}  // namespace kgp
