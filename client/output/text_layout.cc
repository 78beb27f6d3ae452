#include "client/output/text_layout.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "common/base/text.h"

namespace kgp {

// A character's first byte is any but 10xxxxxx.
size_t Characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string Figure(std::optional<double> value) {
  if (!value) return "n/a";
  const bool is_large = std::abs(*value) >= 1e3 && std::abs(*value) < 1e9;
  return is_large ? fmt::format("{:.0f}", *value) : fmt::format("{:.4g}", *value);
}

std::string ShortFigure(double value, double step) {
  const double size = std::abs(value);
  if (size < 1e-9 * step && std::isfinite(step)) return "0";
  const double least = std::isfinite(step) ? step : std::max(size / 10, 1e-300);
  const auto digits = std::clamp(static_cast<int>(std::floor(std::log10(std::max(size, least))) -
                                                  std::floor(std::log10(least) + 1e-6)) +
                                     1,
                                 1, 15);
  if (size >= 1e15 || size < 1e-4) return fmt::format("{:.{}g}", value, digits);
  // Years and the like read better in full.
  constexpr double kLeastShortened = 1e4;
  for (const auto& [unit, letter] : {std::pair{1e12, 'T'}, {1e9, 'B'}, {1e6, 'M'}, {1e3, 'k'}}) {
    if (size >= unit && (size >= kLeastShortened || least >= unit))
      return fmt::format("{:.{}g}{}", value / unit, std::max(digits, 3), letter);
  }
  return fmt::format("{:.{}g}", value, std::max(digits, 4));
}

std::string Shortened(std::string_view text, size_t width) {
  const std::string whole = Printable(text);
  return Characters(whole) <= width ? whole : fmt::format("{:.{}}…", whole, width - 1);
}

std::string Abridged(std::string_view text, size_t width) {
  std::string whole = Printable(text);
  const size_t length = Characters(whole);
  if (length <= width) return whole;
  const size_t end = (width - 1) / 2;
  return fmt::format("{:.{}}…{}", whole, width - 1 - end,
                     whole.substr(fmt::format("{:.{}}", whole, length - end).size()));
}

std::string Aligned(std::vector<TextRow> rows, size_t first_right) {
  std::vector<size_t> widths(rows.front().size());
  for (TextRow& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      row[column] = Printable(row[column]);
      widths[column] = std::max(widths[column], Characters(row[column]));
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      text += column < first_right ? fmt::format("{:<{}}  ", row[column], widths[column])
                                   : fmt::format("{:>{}}  ", row[column], widths[column]);
    }
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  }
  return text;
}

std::string Wrapped(const std::vector<std::string>& pieces, size_t indent, size_t later_indent) {
  std::string text;
  std::string line(indent, ' ');
  bool is_blank = true;
  const auto add = [&](const std::string& unbroken) {
    if (!is_blank && Characters(line) + 1 + Characters(unbroken) > kTextWidth) {
      text += line + '\n';
      line.assign(later_indent, ' ');
    } else if (!is_blank) {
      line += ' ';
    }
    line += unbroken;
    is_blank = false;
  };
  for (const std::string& piece : pieces) {
    if (later_indent + Characters(piece) <= kTextWidth) {
      add(piece);
    } else {
      for (const absl::string_view word : absl::StrSplit(piece, ' ')) add(std::string(word));
    }
  }
  return text + line + '\n';
}

std::string Paragraph(std::string_view text, size_t indent, size_t later_indent) {
  return Wrapped(absl::StrSplit(Printable(text), ' '), indent, later_indent);
}

std::string Enumerated(const std::vector<std::string>& names) {
  std::string text;
  for (size_t place = 0; place < names.size(); ++place) {
    if (place > 0) text += place + 1 < names.size() ? ", " : " and ";
    text += names[place];
  }
  return text;
}

std::string Percentage(double share) { return fmt::format("{:.1f}%", 100 * share); }

}  // namespace kgp
