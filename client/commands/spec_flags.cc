#include "client/commands/spec_flags.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <absl/time/time.h>

#include "client/table/cells.h"
#include "common/base/files.h"
#include "common/base/text.h"
#include "common/spec/spec.h"
#include "common/spec/spec_json.h"

namespace kgp {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr size_t kMaxConfigBytes = size_t{1} << 20;

absl::Status Store(const std::string& text, const FieldDescriptor* field, Message* message) {
  const google::protobuf::Reflection& fields = *message->GetReflection();
  const bool is_list = field->is_repeated();
  if (field->type() == FieldDescriptor::TYPE_STRING) {
    if (!IsUtf8(text)) return BadInput("{} is not UTF-8 text", Quoted(text));
    is_list ? fields.AddString(message, field, text) : fields.SetString(message, field, text);
  } else if (field->type() == FieldDescriptor::TYPE_DOUBLE) {
    const std::optional<double> number = ParseNumber(text);
    if (!number) return BadInput("{} is not a number", Quoted(text));
    is_list ? fields.AddDouble(message, field, *number) : fields.SetDouble(message, field, *number);
  } else if (field->type() == FieldDescriptor::TYPE_UINT32) {
    uint32_t number = 0;
    if (!absl::SimpleAtoi(text, &number)) {
      return BadInput("{} is not a whole number from 0 to {}", Quoted(text), UINT32_MAX);
    }
    fields.SetUInt32(message, field, number);
  } else {
    return BadInput("this is a group of keys, and takes no value");
  }
  return absl::OkStatus();
}

absl::Status ApplySetting(const std::string& setting, v1::RunSpec& spec) {
  const size_t equals = setting.find('=');
  if (equals == std::string::npos) return BadInput("--set {} is not KEY=VALUE", Quoted(setting));
  const std::string key = setting.substr(0, equals);
  return At("--set " + key, SetField(key, setting.substr(equals + 1), spec));
}

}  // namespace

absl::Status SetField(const std::string& key, const std::string& value, v1::RunSpec& spec) {
  Message* message = &spec;
  const FieldDescriptor* field = nullptr;
  for (const absl::string_view name : absl::StrSplit(key, '.')) {
    const bool is_past_leaf = field != nullptr && field->message_type() == nullptr;
    if (field != nullptr && !is_past_leaf) {
      message = message->GetReflection()->MutableMessage(message, field);
    }
    field = is_past_leaf ? nullptr : message->GetDescriptor()->FindFieldByName(std::string(name));
    if (field == nullptr) return BadInput("there is no such key. --dry-run prints them all");
  }
  if (field->name() == "queries") {
    if (value == "0") return BadInput("a generation needs at least 1 query row, or \"all\"");
    if (value == "all") return Store("0", field, message);
  }
  if (field->name() == "time_limit" && !ParseNumber(value)) {
    absl::Duration limit;
    if (!absl::ParseDuration(value, &limit))
      return BadInput("{} is not a time such as 90s, 5m or 1h30m", Quoted(value));
    return Store(fmt::format("{}", absl::ToDoubleSeconds(limit)), field, message);
  }
  if (!field->is_repeated() || field->type() == FieldDescriptor::TYPE_STRING) {
    return Store(value, field, message);
  }
  const absl::string_view items = absl::StripSuffix(absl::StripPrefix(value, "["), "]");
  for (const absl::string_view item : absl::StrSplit(items, ',')) {
    KGP_RETURN_IF_ERROR(Store(std::string(absl::StripAsciiWhitespace(item)), field, message));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::RunSpec> SpecFromFlags(const SpecFlags& flags) {
  v1::RunSpec spec;
  if (!flags.config_path.empty()) {
    KGP_ASSIGN_OR_RETURN(const std::string json, ReadFile(flags.config_path, kMaxConfigBytes));
    KGP_ASSIGN_OR_RETURN(spec, At(flags.config_path, SpecFromJson(WithoutByteOrderMark(json))));
  }
  v1::RunSpec settings;
  for (const std::string& setting : flags.settings) {
    KGP_RETURN_IF_ERROR(ApplySetting(setting, settings));
  }
  Overlay(settings, spec);
  Overlay(flags.named, spec);
  return ResolveSpec(spec);
}

}  // namespace kgp
