#include "client/io/header.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <set>
#include <utility>

#include <absl/strings/numbers.h>
#include <utf8proc.h>

#include "common/base/text.h"

namespace kgp {

Header::Header(std::vector<std::string> written) : written_(std::move(written)) {
  std::set<std::string> taken(written_.begin(), written_.end());
  std::map<std::string, size_t> counts;
  for (const std::string& own : written_) {
    const size_t place = names_.size();
    const std::string base = own.empty() ? fmt::format("column {}", place + 1) : own;
    std::string name = base;
    if (own.empty() || counts[own]++ > 0) {
      for (size_t count = std::max<size_t>(2, counts[own]); !taken.insert(name).second; ++count)
        name = fmt::format("{} ({})", base, count);
    }
    if (!own.empty()) places_[Folded(own)].push_back(place);
    if (name != own) places_[Folded(name)].push_back(place);
    names_.push_back(std::move(name));
  }
}

absl::StatusOr<size_t> Header::Find(const std::string& name) const {
  const auto loose = places_.find(Folded(name));
  if (loose == places_.end()) {
    // The reader takes the # off a header, and a model or a flag may still have it.
    const size_t bare = name.find_first_not_of("# ");
    if (name.starts_with('#') && bare != std::string::npos && !written_.empty() &&
        name.substr(bare) == written_.front())
      return 0;
    return NoSuchColumns({name});
  }
  std::vector<size_t> exact;
  std::ranges::copy_if(loose->second, std::back_inserter(exact), [&](size_t place) {
    return written_[place] == name || names_[place] == name;
  });
  const std::vector<size_t>& matches = exact.empty() ? loose->second : exact;
  if (matches.size() == 1) return matches.front();
  return BadInput("columns {} and {} are both named {}. Rename one, or in a flag give its number",
                  matches[0] + 1, matches[1] + 1, Quoted(name));
}

absl::StatusOr<size_t> Header::FindByNameOrNumber(const std::string& reference) const {
  absl::StatusOr<size_t> named = Find(reference);
  size_t number = 0;
  if (absl::IsNotFound(named.status()) && absl::SimpleAtoi(reference, &number) && number >= 1 &&
      number <= size()) {
    return number - 1;
  }
  return named;
}

absl::Status Header::NoSuchColumns(const std::vector<std::string>& names) const {
  return Error(absl::StatusCode::kNotFound, "there is no column {}. The columns are {}",
               Listed(names), Listed(names_));
}

std::string Folded(const std::string& text) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
      // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the options are bits.
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE |
                                     UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, &std::free);
  return size < 0 ? text : std::string(bytes, bytes + size);
}

std::string Listed(const std::vector<std::string>& names) {
  constexpr size_t kMost = 12;
  std::string list;
  for (size_t index = 0; index < std::min(names.size(), kMost); ++index) {
    list += (index > 0 ? ", " : "") + Quoted(names[index]);
  }
  return names.size() > kMost ? fmt::format("{} and {} more", list, names.size() - kMost) : list;
}

}  // namespace kgp
