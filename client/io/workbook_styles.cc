#include "client/io/workbook_styles.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/time/time.h>

namespace kgp {
namespace {

// Excel allows 65,490.
constexpr size_t kMostStyles = 1'000'000;

// ECMA-376, part 1, 18.8.30. Those from 27 to 36 and from 50 are East Asian and Thai.
BookCell::Kind KindOfBuiltInFormat(size_t id) {
  const auto within = [id](size_t first, size_t last) { return id >= first && id <= last; };
  if (within(9, 10) || within(67, 68)) return BookCell::Kind::kPercent;
  if (within(18, 21) || within(32, 33) || within(45, 47) || within(75, 76) || within(78, 80))
    return BookCell::Kind::kSeconds;
  if (within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81))
    return BookCell::Kind::kDate;
  return BookCell::Kind::kNumber;
}

class StyleReader : public XmlReader {
 public:
  absl::Status Open(const XmlTag& tag) override {
    if (tag.name() == "numFmts" || tag.name() == "cellXfs") list_ = tag.name();
    const size_t id = tag.Count("numFmtId").value_or(0);
    if (list_ == "numFmts" && tag.name() == "numFmt")
      own_formats_[id] = KindOfFormat(tag.Get("formatCode"));
    if (list_ == "cellXfs" && tag.name() == "xf") formats_.push_back(id);
    return formats_.size() + own_formats_.size() > kMostStyles
               ? DamagedWorkbook("it has too many styles")
               : absl::OkStatus();
  }

  absl::Status Close(std::string_view name) override {
    if (name == list_) list_.clear();
    return absl::OkStatus();
  }

  std::vector<BookCell::Kind> Kinds() const {
    std::vector<BookCell::Kind> kinds;
    for (const size_t id : formats_) {
      const auto own = own_formats_.find(id);
      kinds.push_back(own == own_formats_.end() ? KindOfBuiltInFormat(id) : own->second);
    }
    return kinds;
  }

 private:
  // Other lists have the same tags.
  std::string list_;
  std::map<size_t, BookCell::Kind> own_formats_;
  std::vector<size_t> formats_;
};

// Without literal text, colours, conditions and locales. Elapsed time, as in [mm], becomes "h".
std::string Placeholders(std::string_view code) {
  std::string kept;
  for (size_t at = 0; at < code.size(); ++at) {
    const char letter = absl::ascii_tolower(code[at]);
    if (letter == '\\' || letter == '_' || letter == '*') {
      ++at;
    } else if (letter == '"' || letter == '[') {
      const size_t end = std::min(code.find(letter == '[' ? ']' : '"', at + 1), code.size());
      const std::string_view inside = code.substr(at + 1, end - at - 1);
      if (letter == '[' && inside.find_first_not_of("hmsHMS") == std::string_view::npos)
        kept += 'h';
      at = end;
    } else {
      kept += letter;
    }
  }
  return kept;
}

}  // namespace

BookCell::Kind KindOfFormat(std::string_view code) {
  const std::string marks = Placeholders(code);
  const auto has_any = [&marks](std::string_view letters) {
    return marks.find_first_of(letters) != std::string::npos;
  };
  // Digits stand in a time only after its seconds, and so "0.0 m" is no month.
  const size_t digit = marks.find_first_of("0#?");
  const bool has_digits = digit != std::string::npos && !marks.substr(0, digit).ends_with("s.") &&
                          !marks.substr(0, digit).ends_with("h.");
  if (has_digits || marks.starts_with("general") || marks.starts_with("standard")) {
    return has_any("%") ? BookCell::Kind::kPercent : BookCell::Kind::kNumber;
  }
  if (has_any("yd")) return BookCell::Kind::kDate;
  if (has_any("hs")) return BookCell::Kind::kSeconds;
  return has_any("m") ? BookCell::Kind::kDate : BookCell::Kind::kNumber;
}

absl::StatusOr<std::vector<BookCell::Kind>> ReadStyles(WorkbookArchive& archive,
                                                       const std::string& part) {
  StyleReader reader;
  KGP_RETURN_IF_ERROR(archive.Read(part, reader));
  return reader.Kinds();
}

BookCell StyledCell(double number, BookCell::Kind kind, bool counts_from_1904) {
  if (kind != BookCell::Kind::kDate && kind != BookCell::Kind::kSeconds)
    return {.value = number, .kind = kind};
  // A spreadsheet keeps milliseconds. The rest is the error of a fraction of a day.
  const double milliseconds = std::round(number * 86'400'000);
  // No calendar of a spreadsheet goes past the year 9999.
  if (std::abs(number) > 3e6) return {.value = number, .kind = BookCell::Kind::kNumber};
  if (kind == BookCell::Kind::kSeconds) return {.value = milliseconds / 1000, .kind = kind};
  // Excel counts a 29 February 1900, which never was.
  const int days_to_1970 =
      counts_from_1904 ? 24'107 : (number >= 1 && number < 60 ? 25'568 : 25'569);
  const absl::Duration since_1970 =
      absl::Milliseconds(static_cast<int64_t>(milliseconds)) - (days_to_1970 * absl::Hours(24));
  return {.value = absl::FDivDuration(since_1970, absl::Hours(24)), .kind = kind};
}

}  // namespace kgp
