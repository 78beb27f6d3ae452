#include "client/io/arrow_stream.h"

#include <memory>
#include <string_view>
#include <utility>

#include "client/io/arrow_column.h"
#include "common/base/text.h"

namespace kgp {
namespace {

// Releases a structure that its producer has filled.
template <typename Structure>
auto ReleaserOf(Structure& structure) {
  const auto release = [](Structure* own) {
    if (own->release != nullptr) own->release(own);
  };
  return std::unique_ptr<Structure, decltype(release)>(&structure, release);
}

absl::Status FaultOf(ArrowArrayStream& stream) {
  const char* cause = stream.get_last_error(&stream);
  return BadInput("its Arrow stream failed: {}",
                  Printable(cause == nullptr ? "no cause is given" : cause));
}

}  // namespace

absl::StatusOr<Frame> FrameOfArrowStream(ArrowArrayStream& stream) {
  ArrowSchema schema{};
  const auto schema_releaser = ReleaserOf(schema);
  if (stream.get_schema(&stream, &schema) != 0) return FaultOf(stream);
  if (std::string_view(schema.format) != "+s")
    return BadInput("its Arrow stream is of one column, and not of a table");
  std::vector<std::string> names;
  std::vector<ArrowColumn> columns;
  for (int64_t field = 0; field < schema.n_children; ++field) {
    const ArrowSchema& own = *schema.children[field];
    names.emplace_back(own.name == nullptr ? "" : own.name);
    columns.emplace_back(own);
  }
  size_t rows = 0;
  while (true) {
    ArrowArray batch{};
    const auto batch_releaser = ReleaserOf(batch);
    if (stream.get_next(&stream, &batch) != 0) return FaultOf(stream);
    if (batch.release == nullptr) break;
    for (int64_t field = 0; field < schema.n_children; ++field)
      columns[field].Add(*batch.children[field], batch.offset, batch.length);
    rows += batch.length;
  }
  Frame frame = FrameWith(std::move(names), rows, "a data frame");
  for (ArrowColumn& column : columns) frame.columns.push_back(std::move(column).Take());
  return frame;
}

}  // namespace kgp
