#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace kgp {

// A new, empty folder, which is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string Path(const std::string& name = "") const { return folder_ / name; }

  // Returns the file's path.
  std::string Write(const std::string& name, std::string_view bytes) const;
  // Empty if there is no such file.
  std::string Read(const std::string& name) const;

  // Sorted.
  std::vector<std::string> Names() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace kgp
