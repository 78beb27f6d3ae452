// Lays out text for a terminal.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kgp {

inline constexpr size_t kTextWidth = 80;

size_t Characters(std::string_view text);

// To four digits, and with no exponent from 0.0001 up to a billion. "n/a" if it is absent.
std::string Figure(std::optional<double> value);

// As in 1.2M or 350k, with the digits that tell apart values which differ by `step`.
std::string ShortFigure(double value, double step);

// Printable, and cut with "…" to at most `width` characters.
std::string Shortened(std::string_view text, size_t width);

// The same, but cut in the middle, since long names and labels often differ only at their ends.
std::string Abridged(std::string_view text, size_t width);

using TextRow = std::vector<std::string>;

// In columns, made printable. Those from `first_right` on are set against their right edge.
std::string Aligned(std::vector<TextRow> rows, size_t first_right = SIZE_MAX);

// Joins the pieces with spaces into lines. Only a piece that fits on no line is broken, at its own
// spaces. The first line has `indent` spaces before it, and the others `later_indent`.
std::string Wrapped(const std::vector<std::string>& pieces, size_t indent = 0,
                    size_t later_indent = 0);

// The same for one text, which may break at any space.
std::string Paragraph(std::string_view text, size_t indent = 0, size_t later_indent = 0);

// As in "a, b and c".
std::string Enumerated(const std::vector<std::string>& names);

// As in 12.3%.
std::string Percentage(double share);

}  // namespace kgp
