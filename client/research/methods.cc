#include "client/research/methods.h"

#include <algorithm>
#include <map>
#include <utility>

#include <absl/strings/str_split.h>

#include "common/base/text.h"
#include "common/measure/head.h"
#include "common/spec/presets.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// For each key, whether some preset has a use for it.
using Takers = std::map<std::string, bool>;

bool HasUseFor(const Message& preset, const FieldDescriptor* field, const v1::RunSpec& whole) {
  if (field->name() == "initial") return Searches(whole);
  if (field->name() == "primitives" || field->name() == "simplify")
    return Searches(whole) && !SearchesKernels(whole);
  // Its name says which rows it takes.
  if (field->name() == "queries" && whole.preset() == "stdgp-all") return false;
  return field->is_repeated() || preset.GetReflection()->HasField(preset, field);
}

void KeepUsable(const Message& preset, const v1::RunSpec& whole, Message& shared, Takers& takers,
                const std::string& prefix = "") {
  const google::protobuf::Reflection& reflection = *shared.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(shared, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool has_use = HasUseFor(preset, field, whole);
    takers[prefix + std::string(field->name())] |= has_use;
    if (has_use && field->message_type() != nullptr) {
      KeepUsable(reflection.GetMessage(preset, field), whole,
                 *reflection.MutableMessage(&shared, field), takers,
                 prefix + std::string(field->name()) + ".");
    }
    if (!has_use) reflection.ClearField(&shared, field);
  }
}

std::vector<Method> ForEachKernel(const Method& method) {
  const v1::RunSpec& spec = method.spec;
  if (spec.preset() != "euclidean" || spec.has_kernel() || spec.has_width() || spec.has_measure())
    return {method};
  std::vector<Method> methods;
  for (const Op kernel : kSmoothingKernels) {
    Method& one = methods.emplace_back(method);
    one.spec.set_kernel(std::string(PrimitiveOf(kernel).name));
    one.name += ":kernel=" + one.spec.kernel();
  }
  return methods;
}

}  // namespace

std::vector<std::string> PaperMethods() {
  return {"euclidean", "kernelgp1", "kernelgp2", "stdgp", "stdgp-all"};
}

std::vector<std::string> SplitMethods(const std::string& list) {
  std::vector<std::string> methods;
  for (const absl::string_view view : absl::StrSplit(list, ',')) {
    const std::string piece(view);
    const bool goes_on = !methods.empty() && methods.back().find('=') != std::string::npos &&
                         !PresetSpec(piece.substr(0, piece.find(':'))).ok();
    if (goes_on) {
      methods.back() += ',' + piece;
    } else {
      methods.push_back(piece);
    }
  }
  return methods;
}

absl::StatusOr<std::vector<Method>> ResolveMethods(const std::vector<Method>& written,
                                                   const v1::RunSpec& shared) {
  std::vector<Method> methods;
  Takers takers;
  for (const Method& own : written) {
    KGP_ASSIGN_OR_RETURN(const v1::RunSpec preset, PresetSpec(own.spec.preset()));
    Method merged{own.name, shared};
    v1::RunSpec whole = preset;
    Overlay(own.spec, whole);
    KeepUsable(preset, whole, merged.spec, takers);
    Overlay(own.spec, merged.spec);
    if (merged.spec.time_limit() > 0) {
      return BadInput(
          "an experiment takes no time limit, since its runs share the workers. Use --generations");
    }
    for (Method& method : ForEachKernel(merged)) {
      if (std::ranges::count(methods, method.name, &Method::name) > 0)
        return BadInput("the method {} is named twice", Quoted(method.name));
      KGP_ASSIGN_OR_RETURN(method.spec, At(Printable(method.name), ResolveSpec(method.spec)));
      if (Classifies(method.spec)) {
        return BadInput(
            "{} predicts classes, and an experiment compares methods for numbers. Try "
            "svm:predictor=ridge",
            Quoted(method.name));
      }
      methods.push_back(std::move(method));
    }
  }
  for (const auto& [key, is_taken] : takers) {
    if (!is_taken) return BadInput("none of the methods has a use for {}", key);
  }
  return methods;
}

}  // namespace kgp
