// A workbook is a zip archive of XML parts. libarchive and Expat read them as a stream.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "common/base/status.h"

namespace kgp {

// An opening tag. Names come without their prefixes.
class XmlTag {
 public:
  XmlTag(std::string_view name, const char** attributes) : name_(name), attributes_(attributes) {}

  std::string_view name() const { return name_; }
  // The first attribute of this name whose namespace contains `space`. Empty if there is none.
  std::string_view Get(std::string_view attribute, std::string_view space = "") const;
  // For an attribute that is a whole number.
  std::optional<size_t> Count(std::string_view attribute) const;
  bool IsTrue(std::string_view attribute) const;

 private:
  std::string_view name_;
  const char** attributes_;
};

class XmlReader {
 public:
  virtual ~XmlReader() = default;

  virtual absl::Status Open(const XmlTag& tag) = 0;
  virtual absl::Status Close(std::string_view /*name*/) { return absl::OkStatus(); }
  // A text may come in pieces.
  virtual absl::Status Text(std::string_view /*piece*/) { return absl::OkStatus(); }
};

// Errors do not name the file.
class WorkbookArchive {
 public:
  static absl::StatusOr<WorkbookArchive> Open(const std::string& path);

  // Letter case does not matter in a part's name.
  bool Has(const std::string& part) const;

  // Stops at the reader's first error, and once the parts read so far expand past the limit.
  absl::Status Read(const std::string& part, XmlReader& reader);

 private:
  absl::Status ExpandsTooFar() const;

  std::string path_;
  std::set<std::string> parts_;
  size_t most_bytes_ = 0;
  size_t bytes_ = 0;
};

absl::Status DamagedWorkbook(std::string_view cause);

}  // namespace kgp
