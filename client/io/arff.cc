#include "client/io/arff.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include "client/io/numbers.h"
#include "common/base/text.h"

namespace kgp {
namespace {

using Text = absl::string_view;
using LineReader = std::function<absl::Status(Text, size_t line)>;

constexpr size_t kMostArffBytes = size_t{16} << 20;
constexpr size_t kMostAttributes = 100'000;

// Each line that is neither blank nor a comment, without its outer spaces.
absl::Status ForEachArffLine(TextSource& source, Pass pass, const LineReader& consume) {
  std::string text;
  size_t line = 1;
  bool follows_return = false;
  const auto end_line = [&] {
    const Text bare = absl::StripAsciiWhitespace(text);
    absl::Status status = bare.empty() || bare[0] == '%' ? absl::OkStatus() : consume(bare, line);
    text.clear();
    ++line;
    return status;
  };
  const auto cut = [&](std::string_view block) {
    for (const char byte : block) {
      if (std::exchange(follows_return, byte == '\r') && byte == '\n') continue;
      if (byte == '\n' || byte == '\r') {
        KGP_RETURN_IF_ERROR(end_line());
      } else {
        text += byte;
      }
    }
    if (text.size() <= kMostArffBytes) return absl::OkStatus();
    return BadInput("{}: the row is over the limit of {}", LineOf(source.path(), line),
                    Mebibytes(kMostArffBytes));
  };
  KGP_RETURN_IF_ERROR(source.Read(pass, cut));
  const absl::Status status = end_line();
  return status == SeenEnough() ? absl::OkStatus() : status;
}

bool TakeKeyword(Text& text, Text keyword) {
  if (!absl::StartsWithIgnoreCase(text, keyword) ||
      (text.size() > keyword.size() && absl::ascii_isalnum(text[keyword.size()])))
    return false;
  text = absl::StripLeadingAsciiWhitespace(text.substr(keyword.size()));
  return true;
}

// In either kind of quotes, or else up to one of the `ends`.
absl::StatusOr<std::string> TakeWord(Text& text, Text ends) {
  text = absl::StripLeadingAsciiWhitespace(text);
  std::string word;
  size_t end = 1;
  if (absl::StartsWith(text, "'") || absl::StartsWith(text, "\"")) {
    for (; end < text.size() && text[end] != text[0]; ++end) {
      const bool is_escaped = text[end] == '\\' && end + 1 < text.size();
      if (is_escaped) ++end;
      const size_t control = is_escaped ? Text("ntr").find(text[end]) : Text::npos;
      word += control == Text::npos ? text[end] : Text("\n\t\r")[control];
    }
    if (end++ == text.size()) return BadInput("a quote is never closed");
  } else {
    end = std::min(text.find_first_of(ends), text.size());
    word = std::string(text.substr(0, end));
  }
  text = absl::StripLeadingAsciiWhitespace(text.substr(end));
  absl::StripAsciiWhitespace(&word);
  return word;
}

// Up to the line's end, a comment or a closing brace.
absl::StatusOr<std::vector<std::string>> TakeWords(Text& text, Text ends) {
  std::vector<std::string> words;
  for (bool has_more = true; has_more && words.size() <= kMostAttributes;) {
    KGP_ASSIGN_OR_RETURN(words.emplace_back(), TakeWord(text, ends));
    has_more =
        absl::ConsumePrefix(&text, ",") || (!text.empty() && text[0] != '%' && text[0] != '}');
  }
  return words;
}

class ArffParser {
 public:
  bool has_rows() const { return has_rows_; }
  Layout& layout() { return layout_; }

  absl::Status Declare(Text text, size_t line) {
    bytes_ += text.size();
    if (bytes_ > kMostArffBytes || zeros_.size() > kMostAttributes)
      return BadInput("the attributes are over the limit of {}, or of {}", Grouped(kMostAttributes),
                      Mebibytes(kMostArffBytes));
    if (TakeKeyword(text, "@attribute")) return AddAttribute(text);
    if (TakeKeyword(text, "@relation")) return absl::OkStatus();
    if (!TakeKeyword(text, "@data") || zeros_.empty())
      return BadInput("ARFF needs @attribute here, and then @data above the rows");
    layout_.header_line = layout_.first_line = line;
    has_rows_ = true;
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<std::string>> Row(Text text) const {
    if (absl::ConsumePrefix(&text, "{")) return SparseRow(text);
    Text rest = text;
    KGP_ASSIGN_OR_RETURN(std::vector<std::string> cells, TakeWords(rest, ",%"));
    // Weka also parts cells by spaces.
    if (cells.size() < zeros_.size()) {
      KGP_ASSIGN_OR_RETURN(cells, TakeWords(text, ",% \t"));
    }
    if (cells.size() == zeros_.size() + 1 && cells.back().empty()) cells.pop_back();
    if (cells.size() == zeros_.size()) return cells;
    if (cells.back().starts_with('{')) return HasWeight();
    return BadInput("the row has {}, but the file declares {}. Correct it",
                    Counted(cells.size(), "cell"), Counted(zeros_.size(), "attribute"));
  }

 private:
  static absl::Status HasWeight() {
    return BadInput(
        "the row has a weight in braces. Make it an attribute, and name it in --weight");
  }

  absl::Status AddAttribute(Text text) {
    KGP_ASSIGN_OR_RETURN(std::string name, TakeWord(text, " \t{"));
    if (!IsUtf8(name) || name.find('\0') != std::string::npos) return BadInput("{}", kNotUtf8);
    if (TakeKeyword(text, "relational"))
      return BadInput("{} holds a table in each row. Flatten it in Weka", Quoted(name));
    std::string zero = "0";
    if (absl::ConsumePrefix(&text, "{")) {
      KGP_ASSIGN_OR_RETURN(const std::vector<std::string> labels, TakeWords(text, ",}"));
      zero = labels.front();
      if (std::ranges::any_of(labels, [](const auto& own) { return ParseNumber(own).has_value(); }))
        layout_.nominal_columns.push_back(zeros_.size());
    } else if (TakeKeyword(text, "string") || TakeKeyword(text, "date")) {
      zero.clear();
    }
    layout_.names.push_back(std::move(name));
    zeros_.push_back(std::move(zero));
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<std::string>> SparseRow(Text text) const {
    std::vector<std::string> cells = zeros_;
    text = absl::StripLeadingAsciiWhitespace(text);
    while (!absl::ConsumePrefix(&text, "}")) {
      if (text.empty()) return BadInput("a brace is never closed");
      KGP_ASSIGN_OR_RETURN(const std::string word, TakeWord(text, " \t,}"));
      size_t index = 0;
      if (!absl::SimpleAtoi(word, &index) || index >= cells.size())
        return BadInput("{} is no attribute's index, from 0 to {}", Quoted(word), cells.size() - 1);
      KGP_ASSIGN_OR_RETURN(cells[index], TakeWord(text, ",}"));
      absl::ConsumePrefix(&text, ",");
    }
    if (absl::StrContains(text.substr(0, text.find('%')), '{')) return HasWeight();
    return cells;
  }

  Layout layout_{.delimiter = kArff};
  // What a sparse row has in each column that it does not list.
  std::vector<std::string> zeros_;
  size_t bytes_ = 0;
  bool has_rows_ = false;
};

}  // namespace

bool IsArff(TextSource& source, const FileOptions& options) {
  if (options.delimiter || options.header_line) return false;
  bool is_arff = false;
  // A flaw is for the reading to report.
  ForEachArffLine(source, Pass::kMoreFollow, [&is_arff](Text text, size_t) {
    is_arff = TakeKeyword(text, "@relation") && !absl::StartsWith(text, ",");
    return SeenEnough();
  }).IgnoreError();
  return is_arff;
}

absl::StatusOr<Layout> ArffLayout(TextSource& source) {
  ArffParser parser;
  const auto declare = [&](Text text, size_t line) {
    KGP_RETURN_IF_ERROR(At(LineOf(source.path(), line), parser.Declare(text, line)));
    return parser.has_rows() ? SeenEnough() : absl::OkStatus();
  };
  KGP_RETURN_IF_ERROR(ForEachArffLine(source, Pass::kMoreFollow, declare));
  if (!parser.has_rows()) return BadInput("{} is ARFF, but has no @data", FileName(source.path()));
  return std::move(parser.layout());
}

absl::Status ReadArff(TextSource& source, Pass pass, const RecordReader& consume) {
  ArffParser parser;
  return ForEachArffLine(source, pass, [&](Text text, size_t line) {
    if (!parser.has_rows()) return At(LineOf(source.path(), line), parser.Declare(text, line));
    absl::StatusOr<std::vector<std::string>> cells = parser.Row(text);
    if (!cells.ok()) return At(LineOf(source.path(), line), cells.status());
    return consume({line, *std::move(cells)});
  });
}

}  // namespace kgp
