#include "common/spec/spec_json.h"

#include <google/protobuf/util/json_util.h>

#include "common/base/text.h"

namespace kgp {

absl::StatusOr<v1::RunSpec> SpecFromJson(std::string_view json) {
  v1::RunSpec spec;
  const auto status = google::protobuf::util::JsonStringToMessage(std::string(json), &spec);
  if (!status.ok()) return BadInput("{}", Printable(status.message().ToString()));
  return spec;
}

std::string SpecToJson(const v1::RunSpec& spec) {
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.preserve_proto_field_names = true;
  std::string json;
  // It fails only for types that a spec does not have.
  static_cast<void>(google::protobuf::util::MessageToJsonString(spec, &json, options));
  return json;
}

}  // namespace kgp
