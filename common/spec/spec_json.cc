#include "common/spec/spec_json.h"

#include <algorithm>

#include <google/protobuf/util/json_util.h>

#include "common/base/text.h"

namespace kgp {

absl::StatusOr<v1::RunSpec> SpecFromJson(std::string_view json) {
  v1::RunSpec spec;
  const auto status = google::protobuf::util::JsonStringToMessage(std::string(json), &spec);
  if (status.ok()) return spec;
  // Protobuf gives "field: cause", perhaps with no field, and then an excerpt over a line of
  // carets.
  std::string cause(status.message());
  if (cause.starts_with(": ")) cause.erase(0, 2);
  cause = cause.substr(0, cause.rfind('\n'));
  std::ranges::replace(cause, '\n', ' ');
  return BadInput("not a spec in JSON, as --dry-run prints one: {}", Printable(cause));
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
