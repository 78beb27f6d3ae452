#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "kgp/v1/data.pb.h"

namespace kgp {

using Diagnostics = std::vector<v1::Diagnostic>;

struct DiagnosticKind {
  std::string_view code;
  // It only tells how the input was taken.
  bool is_info = false;
};

// docs/usage.md says what each means, and the Python package has a class for each.
inline constexpr auto kDiagnosticKinds = std::to_array<DiagnosticKind>({
    // About a file.
    {"no-header", true},
    {"rows-left-out", true},
    {"column-left-out", true},
    {"decimal-mark"},
    {"extreme-value"},
    {"look-alike-labels"},
    {"label-read-as-missing"},
    {"na-is-label"},
    {"target-leak"},
    {"constant-target"},
    {"may-be-classes", true},
    {"doubtful-classes"},
    {"rare-class"},
    {"unknown-class"},
    {"duplicate-rows"},
    // About a run, or its model.
    {"unused-option", true},
    {"waiting", true},
    {"sampled-rows"},
    {"approximate-fit", true},
    {"cut-short"},
    {"few-scored-rows"},
    {"no-signal"},
    {"worse-on-later-rows"},
    {"no-better-than-baseline"},
    {"missed-class"},
    {"solver-unfinished"},
    {"monitor-cut-off"},
    {"not-repeatable"},
    {"run-failed"},
    {"run-refused"},
    {"old-model"},
    // About predictions.
    {"new-gap"},
    {"new-label"},
    {"far-from-training"},
    {"no-prediction"},
    {"narrow-intervals"},
    {"approximation"},
    // From a result that was stored before there were codes.
    {"unclassified"},
});

// One of those codes. Any other does not compile.
class DiagnosticCode {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  consteval DiagnosticCode(const char* code)
      : kind_(*std::ranges::find(kDiagnosticKinds, std::string_view(code), &DiagnosticKind::code)) {
  }

  const DiagnosticKind& kind() const { return kind_; }

 private:
  DiagnosticKind kind_;
};

// As in v1::Diagnostic::Place.
struct DiagnosticPlace {
  std::string_view file;
  size_t line = 0;
  std::string_view column;
};

inline v1::Diagnostic::Place PlaceToProto(const DiagnosticPlace& place) {
  v1::Diagnostic::Place message;
  message.set_file(std::string(place.file));
  message.set_line(place.line);
  message.set_column(std::string(place.column));
  return message;
}

inline v1::Diagnostic Diagnose(DiagnosticCode code, std::string text,
                               const DiagnosticPlace& place = {}) {
  v1::Diagnostic diagnostic;
  diagnostic.set_code(std::string(code.kind().code));
  diagnostic.set_severity(code.kind().is_info ? "info" : "warning");
  diagnostic.set_text(std::move(text));
  *diagnostic.mutable_place() = PlaceToProto(place);
  return diagnostic;
}

inline constexpr absl::string_view kPlacePayload = "kgp.v1.Diagnostic.Place";

// The error, for programs that want to know where it is without reading its text.
inline absl::Status WithPlace(absl::Status error, const DiagnosticPlace& place) {
  // Clang 19 cannot link Cord's constructor for a temporary string to a library that GCC built.
  const std::string bytes = PlaceToProto(place).SerializeAsString();
  error.SetPayload(kPlacePayload, absl::Cord(bytes));
  return error;
}

inline v1::Diagnostic DiagnosticOf(const absl::Status& error) {
  v1::Diagnostic diagnostic;
  diagnostic.set_code("failed");
  diagnostic.set_severity("error");
  diagnostic.set_text(MessageOf(error));
  const std::string place(error.GetPayload(kPlacePayload).value_or(absl::Cord()));
  if (!diagnostic.mutable_place()->ParseFromString(place)) diagnostic.clear_place();
  return diagnostic;
}

}  // namespace kgp
