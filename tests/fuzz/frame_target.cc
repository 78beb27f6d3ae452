// Any stream of typed columns is refused with a message, or gives finite rows.
#include <cmath>
#include <cstdio>
#include <memory>
#include <sstream>

#include <google/protobuf/util/delimited_message_util.h>

#include "client/io/examples.h"
#include "client/io/frame_stream.h"
#include "common/base/text.h"
#include "common/data/schema.h"
#include "inputs.pb.h"
#include "tests/fuzz/target.h"
#include "tests/support/scratch_folder.h"

namespace kgp::fuzz {
namespace {

void RunFrame(const std::string& input) {
  FrameStream message;
  if (!message.ParseFromString(input)) return;
  std::ostringstream bytes;
  google::protobuf::util::SerializeDelimitedToOstream(message.head(), &bytes);
  for (const v1::FramePart& part : message.parts())
    google::protobuf::util::SerializeDelimitedToOstream(part, &bytes);
  const ScratchFolder folder;
  const std::string path = folder.Write("frame", bytes.str());
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  const absl::StatusOr<Frame> frame = ReadFrame(fileno(file.get()));
  if (!frame.ok()) return;

  const absl::StatusOr<TrainingData> data =
      ReadTrainingData(path, {}, {.frame = std::make_shared<Frame>(*frame)}, Reading::kAnyTarget);
  if (!data.ok()) {
    Require(IsUtf8(MessageOf(data.status())), "a message is text");
    return;
  }
  RequireOk(CheckSchema(data->schema));
  RequireOk(RowsFromProto(RowsToProto(data->training)).status());
}

std::vector<std::string> FrameSeeds() {
  using Kind = FrameColumn::Kind;
  constexpr int kRows = 8;
  FrameStream message;
  message.mutable_head()->set_rows(kRows);
  for (const Kind kind : {Kind::kBooleans, Kind::kDates, Kind::kStrings, Kind::kLabels,
                          Kind::kTyped, Kind::kNumbers}) {
    message.mutable_head()->add_names(fmt::format("c{}", message.parts_size()));
    v1::FramePart& part = *message.add_parts();
    part.set_kind(static_cast<uint32_t>(kind));
    for (int row = 0; row < kRows; ++row)
      part.add_values(row == message.parts_size() ? NAN : static_cast<double>(row % 2));
    if (kind < Kind::kStrings) continue;
    part.add_texts("1 kg");
    part.add_texts("2,5 kg");
  }
  return {message.SerializeAsString()};
}

}  // namespace

Target FrameTarget() { return {"frame", FrameSeeds, RunFrame, &FrameStream::default_instance()}; }

}  // namespace kgp::fuzz
