#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "client/io/spool.h"
#include "common/base/status.h"

namespace kgp {

inline constexpr std::string_view kStandardInput = "-";

inline constexpr std::string_view kNotUtf8 =
    "this is not UTF-8 text. Name its encoding, as in --encoding windows-1252 or --encoding utf-16";

// A path below this names a data frame, such as X, that a program holds or sends on standard input.
// Its first row has the line 2, as under a header, and messages count its rows from 0.
inline constexpr std::string_view kFrameFolder = "/dev/stdin/";
inline constexpr size_t kFirstLineOfFrame = 2;
inline bool IsFramePath(std::string_view path) { return path.starts_with(kFrameFolder); }

// For messages: "houses.csv" or "standard input", and "houses.csv, line 12".
std::string FileName(const std::string& path);
std::string LineOf(const std::string& path, size_t line);
// "on line 12", or for a frame "in row 10".
std::string OnLine(const std::string& path, size_t line);

// For a file that passes FileOptions::most_rows on this line.
absl::Status TooManyRows(const std::string& path, size_t line, size_t most_rows);

// "houses" for data/houses.csv.gz, and "stdin" for standard input.
std::string TableName(const std::string& path);

// A reader returns this to end a pass early. The pass then succeeds.
inline absl::Status SeenEnough() { return absl::OutOfRangeError(""); }

// A pipe's text is kept for as long as more passes may follow.
enum class Pass : uint8_t { kMoreFollow, kLast };

// The text of a file or a pipe, unpacked and in UTF-8, as many times as it is needed.
class TextSource {
 public:
  static absl::StatusOr<std::unique_ptr<TextSource>> Open(const std::string& path,
                                                          const std::string& encoding);

  TextSource(const TextSource&) = delete;
  TextSource& operator=(const TextSource&) = delete;
  ~TextSource();

  const std::string& path() const { return path_; }

  // Passes the text to `consume` from its start, in blocks, until an error.
  absl::Status Read(Pass pass, const std::function<absl::Status(std::string_view)>& consume);

 private:
  class Decoder;

  explicit TextSource(std::string path);

  // Empty at the end.
  absl::StatusOr<std::string> BlockAt(size_t offset, Pass pass);

  std::string path_;
  std::unique_ptr<Decoder> decoder_;
  Spool seen_;
  // A pipe cannot show its fault twice, and a file that expands too far is not tried again.
  absl::Status fault_;
};

}  // namespace kgp
