#include "client/io/line_sorter.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include "client/io/annotations.h"
#include "client/io/numbers.h"

namespace kgp {
namespace {

// More lines than this are not a footer.
constexpr size_t kLongestFooter = 8;
// With the empty lines and the headers amid it.
constexpr size_t kMostHeld = 4 * kLongestFooter;

constexpr auto kTotals =
    std::to_array<std::string_view>({"total", "totals", "grand total", "sum", "summe", "gesamt"});
constexpr auto kAverages = std::to_array<std::string_view>({"average", "mean", "median"});
constexpr auto kSummaries = std::to_array<std::string_view>({"min", "max", "count"});

// The first cell that is filled, in lower case and with no colon. Empty if it is too long a word.
std::string WordOf(const Record& record) {
  constexpr size_t kLongest = 12;
  const auto first = std::ranges::find_if_not(record.cells, &std::string::empty);
  if (first == record.cells.end() || first->size() > kLongest) return "";
  return absl::AsciiStrToLower(absl::StripSuffix(*first, ":"));
}

}  // namespace

bool LineSorter::MayBeFooter(const Record& record) const {
  const auto first = std::ranges::find_if_not(record.cells, &std::string::empty);
  if (first == record.cells.end() || footer_lines_ == kLongestFooter) return false;
  const std::string word = WordOf(record);
  const bool is_average = std::ranges::count(kAverages, word) > 0;
  // A table has one average, but may end in several rows of average quality.
  if (is_average &&
      std::ranges::count(held_, word, [](const Held& held) { return WordOf(held.record); }) > 0)
    return false;
  if ((is_average || std::ranges::count(kTotals, word) > 0) && !labels_.contains(word) &&
      std::ranges::count(known_labels_, *first) == 0) {
    return true;
  }
  if (names_.size() > 1 && ((record.cells.size() == 1 && !ParseNumber(*first)) || IsRule(record)))
    return true;
  return footer_lines_ > 0 &&
         (std::ranges::count(record.cells, "") + 1 == std::ssize(record.cells) || is_average ||
          std::ranges::count(kSummaries, word) > 0);
}

absl::Status LineSorter::Add(const Record& record) {
  // In a table of one column, "" is a row.
  if (record.IsEmpty() && (names_.size() > 1 || record.cells.size() != 1)) {
    if (held_.empty() || held_.back().kind != Kind::kEmpty) {
      held_.push_back({Kind::kEmpty, {record.line}});
    } else {
      ++held_.back().count;
    }
  } else if (!record.IsEmpty() && record.cells == names_) {
    held_.push_back({Kind::kHeader, record});
    if (footer_lines_ == 0 || held_.size() > kMostHeld) return Release(false);
  } else if (MayBeFooter(record)) {
    held_.push_back({Kind::kFooter, record});
    ++footer_lines_;
  } else {
    return AddRow(record);
  }
  return absl::OkStatus();
}

absl::Status LineSorter::AddRow(const Record& record) {
  if (!held_.empty()) KGP_RETURN_IF_ERROR(Release(false));
  return take_(record);
}

absl::Status LineSorter::Release(bool is_end) {
  footer_lines_ = 0;
  for (Held& held : std::exchange(held_, {})) {
    if (held.kind == Kind::kFooter && !is_end) {
      labels_.insert(WordOf(held.record));
      KGP_RETURN_IF_ERROR(take_(held.record));
      continue;
    }
    for (; leave_out_ && held.count > 0; --held.count, ++held.record.line)
      KGP_RETURN_IF_ERROR(leave_out_(held.record));
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> LineSorter::Finish() {
  if (!held_.empty() && held_.back().kind == Kind::kEmpty) held_.pop_back();
  const auto footer = std::ranges::find(held_, Kind::kFooter, &Held::kind);
  const size_t line = footer == held_.end() ? 0 : footer->record.line;
  KGP_RETURN_IF_ERROR(Release(true));
  return line;
}

}  // namespace kgp
