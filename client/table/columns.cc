#include "client/table/columns.h"

#include <algorithm>
#include <map>
#include <set>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include "client/table/cells.h"
#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

std::string Listed(const std::vector<std::string>& names) {
  constexpr size_t kMost = 12;
  std::string list;
  for (size_t index = 0; index < std::min(names.size(), kMost); ++index) {
    list += (index > 0 ? ", " : "") + Quoted(names[index]);
  }
  return names.size() > kMost ? fmt::format("{} and {} more", list, names.size() - kMost) : list;
}

absl::Status NoSuchColumns(const Header& header, const std::vector<std::string>& names) {
  return Error(absl::StatusCode::kNotFound, "there is no column {}. The columns are {}",
               Listed(names), Listed(header));
}

absl::StatusOr<size_t> FindByName(const Header& header, const std::string& name) {
  std::vector<size_t> exact;
  std::vector<size_t> loose;
  for (size_t index = 0; index < header.size(); ++index) {
    if (header[index] == name) exact.push_back(index);
    if (absl::EqualsIgnoreCase(header[index], name)) loose.push_back(index);
  }
  const std::vector<size_t>& matches = exact.empty() ? loose : exact;
  if (matches.empty()) return NoSuchColumns(header, {name});
  if (matches.size() > 1) {
    return BadInput("columns {} and {} are both named {}. Rename one", matches[0] + 1,
                    matches[1] + 1, Quoted(name));
  }
  return matches.front();
}

absl::StatusOr<size_t> FindByNameOrNumber(const Header& header, const std::string& reference) {
  absl::StatusOr<size_t> named = FindByName(header, reference);
  size_t number = 0;
  if (absl::IsNotFound(named.status()) && absl::SimpleAtoi(reference, &number) && number >= 1 &&
      number <= header.size()) {
    return number - 1;
  }
  return named;
}

absl::StatusOr<std::set<size_t>> FindAll(
    const Header& header, const google::protobuf::RepeatedPtrField<std::string>& references) {
  std::set<size_t> columns;
  for (const std::string& reference : references) {
    KGP_ASSIGN_OR_RETURN(const size_t column, FindByNameOrNumber(header, reference));
    columns.insert(column);
  }
  return columns;
}

// A model finds its columns by name later, so each needs a name of its own.
absl::Status CheckNames(const Header& header, const std::vector<size_t>& columns) {
  if (std::ranges::all_of(columns,
                          [&](size_t index) { return ParseNumber(header[index]).has_value(); })) {
    return BadInput("this line holds numbers, where the columns' names should be. Add a header");
  }
  for (const size_t index : columns) {
    if (header[index].empty()) {
      return BadInput(
          "column {0} has no name. Name it, or pass --ignore {0}. The header must be the first "
          "line",
          index + 1);
    }
    KGP_RETURN_IF_ERROR(FindByName(header, header[index]).status());
  }
  return absl::OkStatus();
}

// The weight, the group and the time, of those that the spec names.
absl::StatusOr<std::vector<Choice>> RoleColumns(const Header& header,
                                                const v1::RunSpec::Table& spec, size_t target) {
  std::vector<Choice> roles;
  for (const auto& [name, reading] : {std::pair{spec.weight(), Reading::kWeight},
                                      {spec.group(), Reading::kGroup},
                                      {spec.time(), Reading::kTime}}) {
    if (name.empty()) continue;
    KGP_ASSIGN_OR_RETURN(const size_t column, FindByNameOrNumber(header, name));
    if (column == target) {
      return BadInput(
          "{} is the target, so it cannot weigh, group or order the rows. Name another with "
          "--target",
          Quoted(header[target]));
    }
    if (reading == Reading::kWeight) KGP_RETURN_IF_ERROR(CheckNames(header, {column, target}));
    roles.push_back({column, reading});
  }
  return roles;
}

}  // namespace

absl::StatusOr<std::vector<Choice>> TrainingColumns(const Header& header,
                                                    const v1::RunSpec::Table& spec) {
  KGP_ASSIGN_OR_RETURN(const std::set<size_t> ignored, FindAll(header, spec.ignore()));
  KGP_ASSIGN_OR_RETURN(const std::set<size_t> chosen, FindAll(header, spec.features()));
  KGP_ASSIGN_OR_RETURN(const std::set<size_t> categorical, FindAll(header, spec.categorical()));
  size_t target = header.size() - 1;

  if (!spec.target().empty()) {
    KGP_ASSIGN_OR_RETURN(target, FindByNameOrNumber(header, spec.target()));
  }
  if (ignored.contains(target) || chosen.contains(target) || categorical.contains(target)) {
    return BadInput(
        "{} is the target, so it cannot be ignored or be a feature. Name another with --target",
        Quoted(header[target]));
  }

  KGP_ASSIGN_OR_RETURN(const std::vector<Choice> roles, RoleColumns(header, spec, target));
  std::vector<size_t> columns;
  for (size_t index = 0; index < header.size(); ++index) {
    const bool has_role = std::ranges::count(roles, index, &Choice::column) > 0;
    if (index != target && !ignored.contains(index) &&
        (chosen.empty() ? !has_role : chosen.contains(index))) {
      columns.push_back(index);
    }
  }
  if (columns.empty()) {
    return BadInput("there is no feature beside the target {}{}", Quoted(header[target]),
                    header.size() == 1
                        ? ". kgp reads a header on the first line, with commas between columns"
                        : "");
  }
  if (columns.size() > kMaxFeatures) {
    return BadInput("{} are over the limit of {}. Choose some with --feature",
                    Counted(columns.size(), "feature"), Grouped(kMaxFeatures));
  }
  columns.push_back(target);
  KGP_RETURN_IF_ERROR(CheckNames(header, columns));
  std::vector<Choice> choices;
  choices.reserve(columns.size());
  for (const size_t column : columns) {
    choices.push_back(
        {column, categorical.contains(column) ? Reading::kCategory : Reading::kInferred});
  }
  choices.back().reading = Reading::kTarget;
  choices.insert(choices.end() - 1, roles.begin(), roles.end());
  return choices;
}

bool HasColumn(const Header& header, const std::string& name) {
  return !absl::IsNotFound(FindByName(header, name).status());
}

absl::StatusOr<std::vector<size_t>> ColumnsNamed(const Header& header,
                                                 const std::vector<std::string>& names) {
  std::vector<size_t> columns;
  std::vector<std::string> missing;
  std::map<size_t, std::string> names_by_column;
  for (const std::string& name : names) {
    const absl::StatusOr<size_t> column = FindByName(header, name);
    if (absl::IsNotFound(column.status())) {
      missing.push_back(name);
    } else if (!column.ok()) {
      return column.status();
    } else if (const auto [earlier, is_new] = names_by_column.try_emplace(*column, name);
               !is_new && earlier->second != name) {
      return BadInput("two of the model's columns differ only in letter case, and {} matches both",
                      Quoted(header[*column]));
    } else {
      columns.push_back(*column);
    }
  }
  if (!missing.empty()) return NoSuchColumns(header, missing);
  return columns;
}

}  // namespace kgp
