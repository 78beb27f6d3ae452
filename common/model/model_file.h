// The envelope of a model file. docs/model-format.md describes it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "common/base/status.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

inline constexpr unsigned kModelFormatVersion = 7;
inline constexpr size_t kMaxModelBytes = size_t{1536} << 20;

std::string EncodeModel(const v1::Model& model);

// Tells apart a file that is no model, a newer format, and a damaged model. An older model comes
// back up to date, so that nothing else need know of older formats.
absl::StatusOr<v1::Model> DecodeModel(std::string_view bytes);

// Of a file that DecodeModel takes.
unsigned FormatVersionOf(std::string_view bytes);

// Errors name the file.
absl::StatusOr<v1::Model> ReadModel(const std::string& path, unsigned* format_version = nullptr);

}  // namespace kgp
