// Labels as people type them: which spellings are one label, and when NA is a label.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace kgp {

// Equal for texts that differ only in letter case, outer or no-break spaces, or Unicode form, or as
// 2 and 2.0 do. 02134 and 2134 have different keys, and so have the versions 3.1 and 3.10.
std::string LabelKey(const std::string& label);

// Whether they are all one word, as the genotypes AA, Aa and aa are. Case is then what they say.
bool DifferOnlyInCase(std::span<const std::string> labels);

// NA, in any letter case.
bool IsNa(std::string_view text);

// Whether this spelling of NA is a code like the other labels, as among EU and AS, or Mg and Ca.
bool IsCodeAmong(std::string_view na, std::span<const std::string> labels);

// The labels of a model's column. Not safe for several threads.
class KnownLabels {
 public:
  // If they are not all that the training rows had, 07 may be another label than their 7.
  explicit KnownLabels(std::vector<std::string> labels, bool are_all = true);

  // The label itself if it is known. Else the only one with its key or, failing that, its number.
  std::optional<std::string> Match(const std::string& label) const;

  // For a text that spells a missing value, such as NA: whether it is exactly one of the labels.
  // Beside the label Na, NA still means missing.
  bool HasGapLike(std::string_view text) const;

 private:
  // Null where several labels have the key.
  using Index = std::unordered_map<std::string, const std::string*>;

  void MakeIndices() const;

  std::unordered_set<std::string> labels_;
  std::vector<std::string> gap_likes_;
  bool are_all_;
  // Most files never need them.
  mutable Index by_key_;
  mutable Index by_number_;
};

// For a target with these other labels: NA if it is a code among them, and otherwise null.
std::shared_ptr<const KnownLabels> NaAsClass(std::span<const std::string> labels);

// Gives all rows of one label the same place among the labels: that of its commonest spelling, or
// of the one that a model knows. Other spellings stay in the list, with no rows. `known` is null in
// training, and NA then becomes the empty label unless it is a code.
void MergeSpellings(std::vector<std::string>& labels, std::span<double> places,
                    const KnownLabels* known);

}  // namespace kgp
