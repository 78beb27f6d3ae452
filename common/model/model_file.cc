#include "common/model/model_file.h"

#include <charconv>

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/text.h"
#include "common/base/version.h"
#include "common/spec/stored_spec.h"

namespace kgp {
namespace {

constexpr std::string_view kMagic = "kgp-model ";

std::string HeaderFor(unsigned version, std::string_view payload) {
  return fmt::format("{}{} {}\n", kMagic, version, ContentHash(payload));
}

void Upgrade(v1::Model& model) {
  UpgradeSpec(*model.mutable_spec());
  // Before format 4, a regression's training error left out single rows of its groups.
  if (model.schema().target().classes().empty() && !model.rows().groups().empty() &&
      model.summary().error_kind() == v1::ERROR_KIND_TRAINING && !model.exam().is_by_group())
    model.clear_exam();
  // Before format 6, the weights of classes went into the fit, so the probabilities hold them.
  for (v1::Class& each : *model.mutable_schema()->mutable_target()->mutable_classes())
    each.set_weight(1);
}

}  // namespace

unsigned FormatVersionOf(std::string_view bytes) {
  unsigned version = 0;
  std::from_chars(bytes.data() + kMagic.size(), bytes.data() + bytes.size(), version);
  return version;
}

std::string EncodeModel(const v1::Model& model) {
  std::string bytes = model.SerializeAsString();
  bytes.insert(0, HeaderFor(kModelFormatVersion, bytes));
  return bytes;
}

absl::StatusOr<v1::Model> DecodeModel(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) return BadInput("this is not a kgp model file");
  const unsigned version = FormatVersionOf(bytes);
  if (version > kModelFormatVersion) {
    return BadInput("the model has format {}, and kgp {} reads formats up to {}. Upgrade kgp",
                    version, Version(), kModelFormatVersion);
  }
  const std::string_view header = bytes.substr(0, bytes.find('\n') + 1);
  const std::string_view payload = bytes.substr(header.size());
  v1::Model model;
  if (version == 0 || header != HeaderFor(version, payload) ||
      !model.ParseFromArray(payload.data(), static_cast<int>(payload.size()))) {
    return BadInput("the model file is damaged or cut short");
  }
  // Format 7 only added compact models.
  if (version < 6) Upgrade(model);
  return model;
}

absl::StatusOr<v1::Model> ReadModel(const std::string& path, unsigned* format_version) {
  KGP_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxModelBytes));
  KGP_ASSIGN_OR_RETURN(v1::Model model, At(Printable(path), DecodeModel(bytes)));
  if (format_version != nullptr) *format_version = FormatVersionOf(bytes);
  return model;
}

}  // namespace kgp
