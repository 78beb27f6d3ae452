#include "client/io/labels.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "client/io/cells.h"
#include "client/io/header.h"

namespace kgp {
namespace {

// A number with no exponent and no thousands separators.
struct Numeral {
  std::string sign;
  std::string whole;
  std::string fraction;
};

std::optional<Numeral> NumeralOf(std::string_view text) {
  Numeral numeral{.sign = text.starts_with('-') ? "-" : ""};
  text.remove_prefix(numeral.sign.size());
  const size_t mark = std::min(text.find_first_of(".,"), text.size());
  numeral.whole = text.substr(0, mark);
  numeral.fraction = text.substr(std::min(mark + 1, text.size()));
  // 1,000 may be a thousand.
  if (numeral.whole.empty() || (numeral.fraction.size() == 3 && text[mark] == ',') ||
      !std::ranges::all_of(numeral.whole + numeral.fraction, absl::ascii_isdigit))
    return std::nullopt;
  return numeral;
}

// Without the zeros that a spreadsheet drops or adds. Empty if the key is no number.
std::string NumberKey(const std::string& key) {
  std::optional<Numeral> numeral = NumeralOf(key);
  if (!numeral) return "";
  numeral->whole.erase(0, numeral->whole.find_first_not_of('0'));
  numeral->fraction.erase(numeral->fraction.find_last_not_of('0') + 1);
  return numeral->sign + numeral->whole + "." + numeral->fraction;
}

// Each label's spelling once the model's labels, or the column's own, have decided on it.
std::vector<std::optional<std::string>> Decided(std::span<const std::string> labels,
                                                const KnownLabels* known) {
  std::vector<std::optional<std::string>> decided;
  for (const std::string& label : labels) {
    decided.push_back(known == nullptr ? std::nullopt : known->Match(label));
    const std::string_view bare = WithoutOuterSpaces(label);
    if (!IsMissing(bare) || decided.back() == label) continue;
    const bool is_label =
        known == nullptr ? IsNa(bare) && IsCodeAmong(bare, labels) : known->HasGapLike(bare);
    decided.back() = is_label ? bare : "";
  }
  return decided;
}

}  // namespace

std::string LabelKey(const std::string& label) {
  const bool is_ascii = std::ranges::all_of(label, absl::ascii_isascii);
  std::string key(WithoutOuterSpaces(is_ascii ? absl::AsciiStrToLower(label) : Folded(label)));
  const std::optional<Numeral> numeral = NumeralOf(key);
  if (numeral && numeral->fraction.find_first_not_of('0') == std::string::npos)
    return numeral->sign + numeral->whole;
  return key;
}

bool DifferOnlyInCase(std::span<const std::string> labels) {
  std::set<std::string> keys;
  for (const std::string& label : labels) {
    if (IsMissing(WithoutOuterSpaces(label))) continue;
    keys.insert(LabelKey(label));
    if (keys.size() > 1 || IsBooleanWord(label) || !std::ranges::all_of(label, absl::ascii_isalpha))
      return false;
  }
  return true;
}

bool IsNa(std::string_view text) {
  return text.size() == 2 && absl::EqualsIgnoreCase({text.data(), text.size()}, "NA");
}

bool IsCodeAmong(std::string_view na, std::span<const std::string> labels) {
  // Beside these, NA is North America however long the other codes are.
  constexpr auto kRegions =
      std::to_array<std::string_view>({"EU", "EMEA", "APAC", "LATAM", "Europe"});
  const auto is_alike = [](char own, char other) {
    return absl::ascii_isalpha(own) && absl::ascii_isupper(own) == absl::ascii_isupper(other);
  };
  size_t others = 0;
  size_t codes = 0;
  for (const std::string& label : labels) {
    if (IsMissing(label)) continue;
    if (na == "NA" && std::ranges::count(kRegions, label) > 0) return true;
    ++others;
    codes += std::ranges::equal(label, na, is_alike) ? 1 : 0;
  }
  return 2 * codes > others && !AreBooleans(labels);
}

KnownLabels::KnownLabels(std::vector<std::string> labels, bool are_all) : are_all_(are_all) {
  for (std::string& label : labels) {
    if (!label.empty() && IsMissing(label)) gap_likes_.push_back(label);
    labels_.insert(std::move(label));
  }
}

void KnownLabels::MakeIndices() const {
  const auto add = [](Index& index, const std::string& key, const std::string& label) {
    const auto [entry, is_new] = index.try_emplace(key, &label);
    if (!is_new) entry->second = nullptr;
  };
  for (const std::string& label : labels_) {
    const std::string key = LabelKey(label);
    add(by_key_, key, label);
    if (const std::string number = NumberKey(key); are_all_ && !number.empty())
      add(by_number_, number, label);
  }
}

std::optional<std::string> KnownLabels::Match(const std::string& label) const {
  if (labels_.contains(label)) return label;
  if (by_key_.empty()) MakeIndices();
  const std::string key = LabelKey(label);
  const std::string* match = nullptr;
  if (const auto alike = by_key_.find(key); alike != by_key_.end()) {
    match = alike->second;
  } else if (const auto equal = by_number_.find(NumberKey(key)); equal != by_number_.end()) {
    match = equal->second;
  }
  return match == nullptr ? std::nullopt : std::optional(*match);
}

bool KnownLabels::HasGapLike(std::string_view text) const {
  return std::ranges::count(gap_likes_, text) > 0;
}

std::shared_ptr<const KnownLabels> NaAsClass(std::span<const std::string> labels) {
  for (const std::string na : {"NA", "Na", "na"}) {
    if (IsCodeAmong(na, labels))
      return std::make_shared<KnownLabels>(std::vector{na}, /*are_all=*/false);
  }
  return nullptr;
}

void MergeSpellings(std::vector<std::string>& labels, std::span<double> places,
                    const KnownLabels* known) {
  std::vector<size_t> rows(labels.size());
  for (const double place : places) ++rows[static_cast<size_t>(place)];
  const std::vector<std::optional<std::string>> decided = Decided(labels, known);
  // A model may know two labels of one key, so decided spellings are keys of their own.
  std::unordered_map<std::string, size_t> by_spelling;
  std::unordered_map<std::string, size_t> by_key;
  std::vector<const size_t*> chosen;
  const bool is_exact = known == nullptr && DifferOnlyInCase(labels);
  for (size_t place = 0; place < labels.size(); ++place) {
    if (const std::optional<std::string>& spelling = decided[place]) labels[place] = *spelling;
    size_t& best = (decided[place] || is_exact ? by_spelling.try_emplace(labels[place], place)
                                               : by_key.try_emplace(LabelKey(labels[place]), place))
                       .first->second;
    // Among equals, the order of the rows plays no part.
    if (std::tie(rows[place], labels[best]) > std::tie(rows[best], labels[place])) best = place;
    chosen.push_back(&best);
  }
  for (double& place : places) place = static_cast<double>(*chosen[static_cast<size_t>(place)]);
}

}  // namespace kgp
