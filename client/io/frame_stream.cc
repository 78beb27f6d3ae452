#include "client/io/frame_stream.h"

#include <algorithm>
#include <cmath>
#include <system_error>
#include <utility>

#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>

#include "kgp/v1/frame.pb.h"

namespace kgp {
namespace {

namespace protobuf = google::protobuf;

constexpr int kStreamBlockBytes = 1 << 20;

bool IsSoundPart(const v1::FramePart& part, size_t rows) {
  const auto kind = static_cast<FrameColumn::Kind>(part.kind());
  if (part.kind() > static_cast<uint32_t>(FrameColumn::Kind::kOther) ||
      std::cmp_not_equal(part.values_size(), rows))
    return false;
  if (kind == FrameColumn::Kind::kOther) return part.texts_size() == 1;
  return kind < FrameColumn::Kind::kStrings ||
         std::ranges::none_of(
             part.values(), [&](double place) { return place < 0 || place >= part.texts_size(); });
}

}  // namespace

absl::Status WriteFrame(const Frame& frame, int descriptor) {
  protobuf::io::FileOutputStream stream(descriptor, kStreamBlockBytes);
  v1::FrameHead head;
  head.mutable_names()->Add(frame.layout.names.begin(), frame.layout.names.end());
  head.set_rows(static_cast<uint32_t>(frame.lines.size()));
  bool is_written = protobuf::util::SerializeDelimitedToZeroCopyStream(head, &stream);
  v1::FramePart part;
  for (const FrameColumn& column : frame.columns) {
    part.set_kind(static_cast<uint32_t>(column.kind));
    part.mutable_values()->Assign(column.values.begin(), column.values.end());
    part.mutable_texts()->Assign(column.texts.begin(), column.texts.end());
    part.set_unit(column.unit);
    is_written = is_written && protobuf::util::SerializeDelimitedToZeroCopyStream(part, &stream);
  }
  if (is_written && stream.Flush()) return absl::OkStatus();
  return absl::InternalError("cannot write the frame: " +
                             (stream.GetErrno() != 0
                                  ? std::generic_category().message(stream.GetErrno())
                                  : "a column is over 2 GiB"));
}

absl::StatusOr<Frame> ReadFrame(int descriptor) {
  const auto damaged = [] { return BadInput("standard input has no whole frame"); };
  protobuf::io::FileInputStream stream(descriptor, kStreamBlockBytes);
  v1::FrameHead head;
  if (!protobuf::util::ParseDelimitedFromZeroCopyStream(&head, &stream, nullptr) ||
      head.names().empty())
    return damaged();
  std::vector<FrameColumn> columns;
  for (v1::FramePart part; std::cmp_less(columns.size(), head.names_size()); part.Clear()) {
    if (!protobuf::util::ParseDelimitedFromZeroCopyStream(&part, &stream, nullptr) ||
        !IsSoundPart(part, head.rows()))
      return damaged();
    columns.push_back({static_cast<FrameColumn::Kind>(part.kind()),
                       {part.values().begin(), part.values().end()},
                       {part.texts().begin(), part.texts().end()},
                       part.unit()});
  }
  Frame frame = FrameWith({head.names().begin(), head.names().end()}, head.rows(), "a data frame");
  frame.columns = std::move(columns);
  return frame;
}

}  // namespace kgp
