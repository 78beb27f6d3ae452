#include "client/output/formula.h"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/text.h"
#include "common/data/cycles.h"
#include "common/expr/print.h"

namespace kgp {
namespace {

constexpr size_t kNameWidth = 24;
constexpr size_t kValueWidth = 11;

bool IsZeroInAll(std::span<const Node* const> constants, int feature) {
  return std::ranges::all_of(
      constants, [feature](const Node* node) { return node->per_feature[feature] == 0; });
}

std::string ZeroFeatures(const std::vector<const Node*>& constants, const v1::Schema& schema) {
  std::vector<std::string> names;
  for (int feature = 0; feature < schema.features_size() && !constants.empty(); ++feature) {
    if (IsZeroInAll(constants, feature))
      names.push_back(Printable(FeatureName(schema.features(feature))));
  }
  return names.empty() ? "" : fmt::format("\n\n  0 in every w: {}", fmt::join(names, ", "));
}

std::string ConstantTable(const std::vector<const Node*>& constants, const v1::Schema& schema,
                          size_t width) {
  const size_t per_table = std::max<size_t>(1, (width - kNameWidth) / kValueWidth);
  std::string text;
  for (size_t first = 0; first < constants.size(); first += per_table) {
    const size_t end = std::min(first + per_table, constants.size());
    text += fmt::format("\n\n{:{}}", "", kNameWidth);
    for (size_t index = first; index < end; ++index) {
      text += fmt::format("{:>{}}", fmt::format("w{}", index + 1), kValueWidth);
    }
    for (int feature = 0; feature < schema.features_size(); ++feature) {
      if (IsZeroInAll(std::span(constants).subspan(first, end - first), feature)) continue;
      text += fmt::format("\n{:{}}", "  " + Printable(FeatureName(schema.features(feature))),
                          kNameWidth);
      for (size_t index = first; index < end; ++index) {
        text += fmt::format(" {:>{}}", constants[index]->per_feature[feature], kValueWidth - 1);
      }
    }
  }
  return text;
}

std::string FeatureKey(const Program& program, const v1::Schema& schema) {
  std::string text;
  for (int feature = 0; feature < schema.features_size(); ++feature) {
    const Node node{.op = Op::kFeature, .number = static_cast<uint32_t>(feature)};
    if (std::ranges::find(program, node) == program.end()) continue;
    text +=
        fmt::format("\n  {:<6}{}", NameOf(node), Printable(FeatureName(schema.features(feature))));
  }
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

std::string FeatureName(const v1::Column& feature) {
  if (feature.has_cycle()) return fmt::format("{}({})", CycleName(feature.cycle()), feature.name());
  if (!feature.label().empty()) return fmt::format("{} = {}", feature.name(), feature.label());
  return feature.marks_missing() || feature.has_label() ? feature.name() + " is missing"
                                                        : feature.name();
}

std::string Formula(const Program& program, const v1::Schema& schema, size_t width) {
  if (!CheckFeatureCount(program, schema.features().size()).ok())
    return PrintProgramWrapped(program, 2, width);
  // Each constant is printed as [N], which takes about the room of its name.
  Program numbered = program;
  std::vector<const Node*> constants;
  for (size_t node = 0; node < program.size(); ++node) {
    if (program[node].op != Op::kPerFeature) continue;
    constants.push_back(&program[node]);
    numbered[node].per_feature = {static_cast<float>(constants.size())};
  }
  std::string text = PrintProgramWrapped(numbered, 2, width);
  std::ranges::replace(text, '[', 'w');
  std::erase(text, ']');
  return text + ConstantTable(constants, schema, width) + ZeroFeatures(constants, schema) +
         FeatureKey(program, schema);
}

}  // namespace kgp
