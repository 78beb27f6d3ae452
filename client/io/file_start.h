#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

#include "client/io/text_source.h"

namespace kgp {

// Up to so many first bytes of a regular file. None of a pipe, whose reader would then miss them.
inline std::string StartOfFile(const std::string& path, size_t bytes) {
  std::error_code error;
  if (path == kStandardInput || !std::filesystem::is_regular_file(path, error)) return "";
  std::string start(bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), std::ssize(start));
  start.resize(file.gcount());
  return start;
}

}  // namespace kgp
