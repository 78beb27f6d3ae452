#include "client/io/arrow_column.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "client/io/frame_cells.h"

namespace kgp {
namespace {

using ArrowKind = FrameColumn::Kind;

template <typename Value>
Value EntryAt(const void* buffer, int64_t place) {
  Value value;
  std::memcpy(&value, static_cast<const char*>(buffer) + (place * sizeof(Value)), sizeof(Value));
  return value;
}

bool BitAt(const void* buffer, int64_t place) {
  return ((EntryAt<uint8_t>(buffer, place / 8) >> (place % 8)) & 1) != 0;
}

bool IsNullAt(const ArrowArray& array, int64_t place) {
  return array.n_buffers == 0 || (array.buffers[0] != nullptr && !BitAt(array.buffers[0], place));
}

bool IsInteger(std::string_view format) {
  return format.size() == 1 &&
         std::string_view("cCsSiIlL").find(format[0]) != std::string_view::npos;
}

// It holds any of 64 bits exactly.
long double IntegerAt(char format, const void* buffer, int64_t place) {
  switch (format) {
    case 'c':
      return EntryAt<int8_t>(buffer, place);
    case 'C':
      return EntryAt<uint8_t>(buffer, place);
    case 's':
      return EntryAt<int16_t>(buffer, place);
    case 'S':
      return EntryAt<uint16_t>(buffer, place);
    case 'i':
      return EntryAt<int32_t>(buffer, place);
    case 'I':
      return EntryAt<uint32_t>(buffer, place);
    case 'l':
      return EntryAt<int64_t>(buffer, place);
    default:
      return EntryAt<uint64_t>(buffer, place);
  }
}

double HalfAt(const void* buffer, int64_t place) {
  const auto bits = EntryAt<uint16_t>(buffer, place);
  const int exponent = (bits >> 10) & 0x1f;
  const int fraction = bits & 0x3ff;
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(0x400 + fraction, exponent - 25);
  if (exponent == 0x1f) size = fraction == 0 ? HUGE_VAL : NAN;
  return bits >> 15 != 0 ? -size : size;
}

// "d:PRECISION,SCALE", and then any width but 128 bits.
double DecimalAt(std::string_view format, const void* buffer, int64_t place) {
  const std::vector<absl::string_view> parts =
      absl::StrSplit(absl::string_view(format.data(), format.size()), ',');
  int scale = 0;
  int bits = 128;
  if (parts.size() < 2 || !absl::SimpleAtoi(parts[1], &scale) ||
      (parts.size() > 2 && !absl::SimpleAtoi(parts[2], &bits)))
    return NAN;
  const int words = bits / 32;
  long double whole = EntryAt<int32_t>(buffer, ((place + 1) * words) - 1);
  for (int word = words - 2; word >= 0; --word)
    whole = std::ldexp(whole, 32) + EntryAt<uint32_t>(buffer, (place * words) + word);
  return static_cast<double>(whole / std::pow(10.0L, scale));
}

template <typename Offset>
std::string_view StringAt(const ArrowArray& array, int64_t place) {
  const auto start = EntryAt<Offset>(array.buffers[1], place);
  return {static_cast<const char*>(array.buffers[2]) + start,
          static_cast<size_t>(EntryAt<Offset>(array.buffers[1], place + 1) - start)};
}

// A view is a length, and then either up to 12 bytes or a prefix, a buffer's number and an offset.
std::string_view ViewAt(const ArrowArray& array, int64_t place) {
  const auto view = EntryAt<std::array<int32_t, 4>>(array.buffers[1], place);
  const char* start =
      view[0] <= 12
          ? static_cast<const char*>(array.buffers[1]) + (place * sizeof(view)) + sizeof(int32_t)
          : static_cast<const char*>(array.buffers[2 + view[2]]) + view[3];
  return {start, static_cast<size_t>(view[0])};
}

// Dates and timestamps give days. Times of day and durations give seconds.
double TimeAt(std::string_view format, const void* buffer, int64_t place) {
  if (format == "tdD") return EntryAt<int32_t>(buffer, place);
  int64_t in_second = 1;
  for (const char unit :
       std::string_view("smun").substr(0, std::string_view("smun").find(format[2]) + 1))
    in_second *= unit == 's' ? 1 : 1000;
  const int64_t ticks = format == "tts" || format == "ttm" ? EntryAt<int32_t>(buffer, place)
                                                           : EntryAt<int64_t>(buffer, place);
  return format[1] == 'd' || format[1] == 's'
             ? DaysOf(ticks, in_second)
             : static_cast<double>(ticks) / static_cast<double>(in_second);
}

FrameColumn EmptyColumnOf(const ArrowSchema& schema) {
  const std::string_view format = schema.format;
  if (schema.dictionary != nullptr) {
    FrameColumn values = EmptyColumnOf(*schema.dictionary);
    return values.kind == ArrowKind::kOther ? values : FrameColumn{ArrowKind::kLabels};
  }
  if (format == "b") return {ArrowKind::kBooleans};
  if (format == "u" || format == "U" || format == "vu") return {ArrowKind::kStrings};
  if (format.starts_with("td") || format.starts_with("ts")) return {ArrowKind::kDates};
  if (format.starts_with("tt") || format.starts_with("tD")) return {.unit = "s"};
  if (IsInteger(format) || format == "n" || format == "e" || format == "f" || format == "g" ||
      format.starts_with("d:"))
    return {};
  return {.kind = ArrowKind::kOther,
          .texts = {format.starts_with('+') ? "a list or a record"
                                            : fmt::format("Arrow's {}", format)}};
}

}  // namespace

ArrowColumn::ArrowColumn(const ArrowSchema& schema)
    : schema_(schema), format_(schema.format), column_(EmptyColumnOf(schema)) {}

double ArrowColumn::PlaceOf(std::string_view text) {
  const auto [entry, is_new] = places_.try_emplace(std::string(text), places_.size());
  if (is_new) column_.texts.emplace_back(text);
  return static_cast<double>(entry->second);
}

double ArrowColumn::ValueAt(const ArrowArray& array, int64_t place) {
  const void* buffer = array.buffers[1];
  switch (format_[0]) {
    case 'g':
      return EntryAt<double>(buffer, place);
    case 'f':
      return EntryAt<float>(buffer, place);
    case 'e':
      return HalfAt(buffer, place);
    case 'b':
      return BitAt(buffer, place) ? 1 : 0;
    case 'd':
      return DecimalAt(format_, buffer, place);
    case 't':
      return TimeAt(format_, buffer, place);
    case 'u':
      return PlaceOf(StringAt<int32_t>(array, place));
    case 'U':
      return PlaceOf(StringAt<int64_t>(array, place));
    case 'v':
      return PlaceOf(ViewAt(array, place));
    default:
      break;
  }
  const long double whole = IntegerAt(format_[0], buffer, place);
  if (std::abs(whole) > kMostExactInteger)
    large_[column_.values.size()] = fmt::format("{:.0f}", whole);
  return static_cast<double>(whole);
}

// Each batch may have a dictionary of its own.
void ArrowColumn::AddDictionary(const ArrowArray& array, int64_t first, int64_t count) {
  ArrowColumn reader(*schema_.dictionary);
  reader.Add(*array.dictionary, 0, array.dictionary->length);
  const FrameColumn dictionary = std::move(reader).Take();
  const FrameCells cells(dictionary, {});
  std::vector<std::optional<double>> places(dictionary.values.size());
  for (int64_t place = array.offset + first; count-- > 0; ++place) {
    double& value = column_.values.emplace_back(NAN);
    if (IsNullAt(array, place)) continue;
    const auto entry = static_cast<size_t>(IntegerAt(format_[0], array.buffers[1], place));
    std::optional<double>& known = places.at(entry);
    if (!known) known = PlaceOf(cells.TextAt(entry));
    value = *known;
  }
}

void ArrowColumn::Add(const ArrowArray& array, int64_t first, int64_t count) {
  if (column_.kind == ArrowKind::kLabels) return AddDictionary(array, first, count);
  const bool is_read = column_.kind != ArrowKind::kOther && format_ != "n";
  for (int64_t place = array.offset + first; count-- > 0; ++place)
    column_.values.push_back(is_read && !IsNullAt(array, place) ? ValueAt(array, place) : NAN);
}

FrameColumn ArrowColumn::Take() && {
  if (large_.empty()) return std::move(column_);
  column_.kind = ArrowKind::kTyped;
  for (size_t row = 0; row < column_.values.size(); ++row) {
    double& value = column_.values[row];
    if (!std::isnan(value))
      value = PlaceOf(large_.contains(row) ? large_[row] : fmt::format("{:.0f}", value));
  }
  return std::move(column_);
}

}  // namespace kgp
