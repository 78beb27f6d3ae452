#include "common/grammar/kernel_shapes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <absl/strings/str_replace.h>

#include "common/program/parse.h"
#include "common/program/print.h"

namespace kgp {
namespace {

// In these texts, @ is the subtree being wrapped. FAINT, WIDE, NARROW and ONES are even per-feature
// constants, and TILT is a small one that points in a random direction. REST is a part of the
// unexplained variance, and SPARE is that spread over the features. EVEN is WIDE as one number.

// clang-format off
constexpr std::array kKernels = std::to_array<std::string_view>({
  "(or (gain 1 (decay (root 1 (sum (plus"
  "      (plus (scale FAINT (gap value)) (scale WIDE (sqrgap value)))"
  "      (plus (scale FAINT (gap rank)) (scale WIDE (sqrgap rank))))))))"
  "    (gain 0.1 (decay (root 1 (sum (plus"
  "      (plus (scale NARROW (gap value)) (scale NARROW (sqrgap value)))"
  "      (plus (scale NARROW (gap rank)) (scale NARROW (sqrgap rank)))))))))",
  "(or (gain 1 (decay (root 1 (sum (scale WIDE (sqrgap (mix 0.5 value rank)))))))"
  "    (gain 0.1 (decay (sum (scale NARROW (gap rank))))))",
  "(gain 1 (decay (root 1 (sum (plus (scale WIDE (gap rank)) (scale WIDE (sqrgap value)))))))",
  "(or (each (gain WIDE (decay (root 1 (scale 0.5 (sqrgap (mix 0.5 value rank)))))))"
  "    (gain 0.3 (decay (root 1 (sum (plus (scale WIDE (gap rank)) (scale WIDE (sqrgap value))))))))",
  "(gain 1 (decay (sum (scale WIDE (sqrgap value)))))",
  "(gain 1 (decay (sum (scale WIDE (gap value)))))",
  "(gain 1 (decay (log1p 1 (sum (plus (scale WIDE (gap value)) (scale WIDE (sqrgap rank)))))))",
  "(or (each (gain FAINT (dot value))) (gain 0.5 (decay (root 1 (sum (scale NARROW (sqrgap rank)))))))",
});

// For classes. Some have one width for all features, which on few rows is hard to beat.
constexpr std::array kClassKernels = std::to_array<std::string_view>({
  "(decay (root 1 (plus (scale EVEN (sum (gap rank))) (scale EVEN (sum (sqrgap value))))))",
  "(decay (root 0.3 (scale EVEN (sum (sqrgap value)))))",
  "(decay (sum (scale WIDE (sqrgap value))))",
  "(decay (scale EVEN (sum (sqrgap value))))",
  "(decay (root 0.3 (sum (scale WIDE (sqrgap (mix 0.5 value rank))))))",
  "(decay (root 1 (sum (plus (scale WIDE (gap rank)) (scale WIDE (sqrgap value))))))",
  "(or (gain EVEN (each (dot value))) (gain 0.5 (decay (scale EVEN (sum (gap rank))))))",
  "(or (each (gain WIDE (decay (root 1 (scale 0.5 (sqrgap (mix 0.5 value rank)))))))"
  "    (gain 0.3 (decay (root 1 (sum (scale WIDE (sqrgap value)))))))",
});

constexpr std::array kDistances = std::to_array<std::string_view>({
  "(scale 3 (root 1 (sum (plus (scale WIDE (gap rank)) (scale NARROW (sqrgap value))))))",
  "(sum (scale NARROW (sqrgap value)))",
  "(sum (scale NARROW (gap value)))",
  "(scale 3 (log1p 1 (sum (scale NARROW (sqrgap (mix 0.5 value rank))))))",
});

// The forms with a direction through the features do what no seed can, so they are tried most.
constexpr std::array kWrappings = std::to_array<Wrapping>({
  {Type::kWarp,     1, 1, "(mix 0.8 @ rank)"},
  {Type::kWarp,     1, 1, "(mix 0.8 @ value)"},
  {Type::kWarp,     1, 1, "(squash ONES @)"},
  {Type::kDistance, 1, 1, "(plus @ (scale FAINT (gap rank)))"},
  {Type::kDistance, 1, 1, "(plus @ (scale FAINT (sqrgap value)))"},
  {Type::kDistance, 1, 1, "(plus @ (scale FAINT (saturate 5 (gap rank))))"},
  {Type::kDistance, 1, 1, "(saturate 1 @)"},
  {Type::kDistance, 1, 1, "(log1p 1 @)"},
  {Type::kDistance, 1, 1, "(root 0.5 @)"},
  {Type::kDistance, 0, 1, "(root 0.5 @)"},
  {Type::kDistance, 0, 1, "(scale 2 (log1p 0.5 @))"},
  {Type::kDistance, 0, 1, "(plus @ (sum (scale FAINT (gap rank))))"},
  {Type::kDistance, 0, 2, "(plus @ (sqrgap (total (times TILT value))))"},
  {Type::kDistance, 0, 1, "(plus @ (sqrgap (total (times TILT rank))))"},
  {Type::kKernel,   0, 2, "(or @ (gain REST (decay (sum (scale NARROW (gap rank))))))"},
  {Type::kKernel,   0, 1, "(or @ (gain 0.1 (decay (root 1 (sum (scale WIDE (sqrgap value)))))))"},
  {Type::kKernel,   0, 1, "(or @ (each (gain SPARE (decay (scale 1 (gap rank))))))"},
  {Type::kKernel,   0, 1, "(or @ (each (gain FAINT (dot value))))"},
  {Type::kKernel,   0, 1, "(or @ (each (gain SPARE same)))"},
  {Type::kKernel,   0, 1, "(and @ (shift 1 (each (gain FAINT (dot value)))))"},
  {Type::kKernel,   0, 3, "(and @ (dot (grow (total (times TILT rank)))))"},
  {Type::kKernel,   0, 2, "(and (or @ (gain REST same)) (dot (grow (total (times TILT rank)))))"},
  {Type::kKernel,   0, 3, "(or @ (and (gain REST (decay (sum (scale NARROW (gap rank)))))"
                          "           (dot (grow (total (times TILT rank))))))"},
  {Type::kKernel,   1, 1, "(or @ (gain FAINT (dot value)))"},
});
// clang-format on

Program Expand(std::string_view text, const std::string& wrapped, Setting setting, Random& random) {
  const size_t features = setting.features;
  const auto count = static_cast<double>(features);
  const double rest = std::clamp(setting.unexplained / 2, 1e-6, 0.1);
  const auto spread = [&](double total) {
    return PrintProgram(
        Program{{Op::kPerFeature, 0, std::vector(features, static_cast<float>(total / count))}});
  };
  // At zero, a squared gap along it would have no slope to follow.
  Program tilt = {{Op::kPerFeature, 0, std::vector<float>(features)}};
  for (float& factor : tilt.front().per_feature)
    factor = static_cast<float>(0.4 * (random.Unit() - 0.5) / std::sqrt(count));
  return *ParseSubtree(absl::StrReplaceAll(
      std::string(text),
      {{"FAINT", spread(0.05)},
       {"WIDE", spread(0.5)},
       {"NARROW", spread(3)},
       {"ONES", spread(count)},
       {"SPARE", spread(rest)},
       {"EVEN", PrintProgram(Program{{Op::kConstant, static_cast<float>(0.5 / count)}})},
       {"REST", PrintProgram(Program{{Op::kConstant, static_cast<float>(rest)}})},
       {"TILT", PrintProgram(tilt)},
       {"@", wrapped}}));
}

}  // namespace

std::vector<Program> SeedKernels(std::string_view predictor, size_t features, Random& random) {
  std::vector<Program> seeds;
  if (predictor == "ridge") {
    for (const std::string_view kernel : kKernels)
      seeds.push_back(Expand(fmt::format("(ridge 0.05 {})", kernel), "", {features}, random));
    return seeds;
  }
  if (predictor == "svm") {
    for (const std::string_view kernel : kClassKernels)
      seeds.push_back(Expand(fmt::format("(svm 5 {})", kernel), "", {features}, random));
    return seeds;
  }
  const std::string_view head = predictor == "average" ? "average" : "local-linear 0.1";
  for (const std::string_view distance : kDistances) {
    seeds.push_back(Expand(fmt::format("({} {})", head, distance), "", {features}, random));
  }
  return seeds;
}

const Wrapping& DrawWrapping(Random& random) {
  std::vector<const Wrapping*> tickets;
  for (const Wrapping& wrapping : kWrappings)
    tickets.insert(tickets.end(), wrapping.odds, &wrapping);
  return *random.Pick(tickets);
}

bool HasDirection(const Wrapping& wrapping) {
  return wrapping.text.find("TILT") != std::string_view::npos;
}

Program Wrapped(const Wrapping& wrapping, Subtree subtree, Setting setting, Random& random) {
  return Expand(wrapping.text, PrintProgram(subtree), setting, random);
}

}  // namespace kgp
