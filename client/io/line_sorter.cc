#include "client/io/line_sorter.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "client/io/annotations.h"
#include "client/io/numbers.h"

namespace kgp {
namespace {

// More lines than this are not a footer.
constexpr size_t kLongestFooter = 8;
// With the empty lines and the headers amid it.
constexpr size_t kMostHeld = 4 * kLongestFooter;

bool IsOneOfTheWords(const std::string& cell, std::initializer_list<absl::string_view> words) {
  const absl::string_view bare = absl::StripSuffix(cell, ":");
  return std::ranges::any_of(words, [bare](auto word) {
    return word.size() == bare.size() && absl::EqualsIgnoreCase(bare, word);
  });
}

}  // namespace

bool LineSorter::MayBeFooter(const Record& record) const {
  const auto first = std::ranges::find_if_not(record.cells, &std::string::empty);
  if (first == record.cells.end() || footer_lines_ == kLongestFooter) return false;
  if (!is_total_a_label_ &&
      IsOneOfTheWords(*first, {"total", "totals", "grand total", "sum", "summe", "gesamt"}) &&
      std::ranges::count(known_labels_, *first) == 0) {
    return true;
  }
  if (names_.size() > 1 && ((record.cells.size() == 1 && !ParseNumber(*first)) || IsRule(record)))
    return true;
  return footer_lines_ > 0 &&
         (std::ranges::count(record.cells, "") + 1 == std::ssize(record.cells) ||
          IsOneOfTheWords(*first, {"average", "mean", "median", "min", "max", "count"}));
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
  is_total_a_label_ |= std::exchange(footer_lines_, 0) > 0;
  for (Held& held : std::exchange(held_, {})) {
    if (held.kind == Kind::kFooter && !is_end) {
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
