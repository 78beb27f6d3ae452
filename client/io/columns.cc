#include "client/io/columns.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/limits.h"
#include "common/data/preprocessing.h"

namespace kgp {
namespace {

absl::StatusOr<std::set<size_t>> FindAll(
    const Header& header, const google::protobuf::RepeatedPtrField<std::string>& references) {
  std::set<size_t> columns;
  for (const std::string& reference : references) {
    KGP_ASSIGN_OR_RETURN(const size_t column, header.FindByNameOrNumber(reference));
    columns.insert(column);
  }
  return columns;
}

// Under a header. "Unnamed: 0" is what pandas makes of such a column.
bool IsUnnamed(const Header& header, size_t column) {
  const std::vector<std::string>& names = header.written();
  return names[column].starts_with("Unnamed: ") ||
         (names[column].empty() && !std::ranges::all_of(names, &std::string::empty));
}

absl::StatusOr<size_t> TargetColumn(const Header& header, const v1::RunSpec::Table& spec) {
  if (!spec.target().empty()) return header.FindByNameOrNumber(spec.target());
  size_t last = header.size() - 1;
  while (last > 0 && IsUnnamed(header, last)) --last;
  return last;
}

// The weight, the group and the time, of those that the spec names.
absl::StatusOr<std::vector<Choice>> RoleColumns(const Header& header,
                                                const v1::RunSpec::Table& spec, size_t target) {
  std::vector<Choice> roles;
  for (const auto& [name, reading] : {std::pair{spec.weight(), Reading::kWeight},
                                      {spec.exposure(), Reading::kWeight},
                                      {spec.group(), Reading::kGroup},
                                      {spec.time(), Reading::kTime}}) {
    if (name.empty()) continue;
    KGP_ASSIGN_OR_RETURN(const size_t column, header.FindByNameOrNumber(name));
    if (column == target) {
      return BadInput(
          "{} is the target, so it cannot weigh, group or order the rows. Name another with "
          "--target",
          Quoted(header.names()[target]));
    }
    roles.push_back({column, reading, header.names()[column]});
  }
  return roles;
}

bool GivesCycles(const Choice& role, const v1::RunSpec::Table& spec,
                 const std::set<size_t>& ignored) {
  return role.reading == Reading::kTime && spec.preprocessing() == "typed" &&
         spec.features().empty() && !ignored.contains(role.column);
}

absl::Status CheckFeatureColumns(const std::vector<Choice>& choices,
                                 const std::vector<Choice>& roles, const Header& header,
                                 size_t target) {
  const size_t count = choices.size() -
                       std::ranges::count(choices, Reading::kUnused, &Choice::reading) +
                       std::ranges::count_if(roles, &Choice::gives_cycles);
  if (count == 0 && target == header.size()) return BadInput("there is no feature");
  if (count == 0) {
    return BadInput("there is no feature beside the target {}{}", Quoted(header.names()[target]),
                    header.size() == 1 ? ". If the file has more columns, pass --delimiter" : "");
  }
  if (count <= kMaxFeatures) return absl::OkStatus();
  return BadInput("{} are over the limit of {}. Choose some with --feature",
                  Counted(count, "feature"), Grouped(kMaxFeatures));
}

Choice ChoiceFor(const v1::Column& column, Reading reading) {
  return {0, reading, column.name(), ValueForm{column.form(), column.unit()}};
}

std::shared_ptr<const KnownLabels> LabelsOfColumn(const v1::Schema& schema,
                                                  const std::string& name) {
  std::vector<std::string> labels;
  bool are_all = true;
  for (const v1::Column& feature : schema.features()) {
    if (feature.name() != name) continue;
    std::ranges::move(LabelsIn(feature), std::back_inserter(labels));
    are_all &= !feature.has_rarer_labels();
  }
  return std::make_shared<KnownLabels>(std::move(labels), are_all);
}

// A name that the training file repeated stands for its first column here too.
absl::StatusOr<size_t> FindForModel(const Header& header, const v1::Schema& schema,
                                    const std::string& name) {
  const auto repeats = std::ranges::count(header.written(), name);
  if (repeats < 2 || repeats != std::ranges::count(schema.columns(), name))
    return header.Find(name);
  return std::ranges::find(header.written(), name) - header.written().begin();
}

absl::Status Place(const Header& header, const v1::Schema& schema, std::vector<Choice>& choices) {
  std::vector<std::string> missing;
  std::map<size_t, std::string> names_by_column;
  for (Choice& choice : choices) {
    const absl::StatusOr<size_t> column = FindForModel(header, schema, choice.name);
    if (absl::IsNotFound(column.status())) {
      missing.push_back(choice.name);
      continue;
    }
    KGP_ASSIGN_OR_RETURN(choice.column, column);
    if (names_by_column.try_emplace(choice.column, choice.name).first->second != choice.name) {
      return BadInput("two of the model's columns differ only in letter case, and {} matches both",
                      Quoted(header.names()[choice.column]));
    }
  }
  return missing.empty() ? absl::OkStatus() : header.NoSuchColumns(missing);
}

}  // namespace

absl::StatusOr<std::vector<Choice>> TrainingColumns(const Header& header,
                                                    const v1::RunSpec::Table& spec, Target use) {
  KGP_ASSIGN_OR_RETURN(const std::set<size_t> ignored, FindAll(header, spec.ignore()));
  KGP_ASSIGN_OR_RETURN(const std::set<size_t> chosen, FindAll(header, spec.features()));
  KGP_ASSIGN_OR_RETURN(const std::set<size_t> categorical, FindAll(header, spec.categorical()));
  KGP_ASSIGN_OR_RETURN(const std::set<size_t> ids, FindAll(header, spec.id()));
  KGP_ASSIGN_OR_RETURN(const size_t target,
                       use == Target::kRead ? TargetColumn(header, spec) : header.size());
  if (ignored.contains(target) || chosen.contains(target) || categorical.contains(target) ||
      ids.contains(target)) {
    return BadInput(
        "{} is the target, so it cannot be ignored, or be a feature or an id. Name another with "
        "--target{}",
        Quoted(header.names()[target]),
        categorical.contains(target) ? ". If it has classes, pass --task classification" : "");
  }
  KGP_ASSIGN_OR_RETURN(std::vector<Choice> roles, RoleColumns(header, spec, target));
  for (Choice& role : roles) role.gives_cycles = GivesCycles(role, spec, ignored);
  std::vector<Choice> choices;
  for (size_t column = 0; column < header.size(); ++column) {
    const bool has_role = std::ranges::count(roles, column, &Choice::column) > 0;
    if (column == target || ignored.contains(column) ||
        (chosen.empty() ? has_role : !chosen.contains(column))) {
      continue;
    }
    Choice& choice = choices.emplace_back(Choice{
        column, chosen.empty() ? Reading::kInferred : Reading::kWanted, header.names()[column]});
    choice.takes_codes = spec.preprocessing() == "typed";
    if (categorical.contains(column)) choice.reading = Reading::kCategory;
    if (choice.reading == Reading::kInferred &&
        (ids.contains(column) || IsUnnamed(header, column))) {
      choice.reading = Reading::kUnused;
      choice.reason = ids.contains(column) || column == 0 ? "id" : "unnamed";
    }
  }
  KGP_RETURN_IF_ERROR(CheckFeatureColumns(choices, roles, header, target));
  choices.insert(choices.end(), roles.begin(), roles.end());
  for (const size_t id : ids) choices.push_back({id, Reading::kText, header.names()[id]});
  if (use == Target::kRead) choices.push_back({target, Reading::kTarget, header.names()[target]});
  return choices;
}

absl::StatusOr<std::vector<Choice>> ModelColumns(const Header& header, const v1::Schema& schema,
                                                 Target target) {
  std::vector<Choice> choices;
  for (const v1::Column& feature : schema.features()) {
    if (std::ranges::count(choices, feature.name(), &Choice::name) > 0) continue;
    choices.push_back(
        ChoiceFor(feature, ReadsLabels(feature) ? Reading::kCategory : Reading::kNumber));
    if (ReadsLabels(feature)) choices.back().known = LabelsOfColumn(schema, feature.name());
  }
  if (schema.weight_is_exposure() || (target == Target::kRead && !schema.weight().empty() &&
                                      !absl::IsNotFound(header.Find(schema.weight()).status())))
    choices.push_back({0, Reading::kWeight, schema.weight()});
  if (target == Target::kRead) {
    choices.push_back(ChoiceFor(schema.target(),
                                HasClasses(schema.target()) ? Reading::kClass : Reading::kTarget));
    choices.back().known = std::make_shared<KnownLabels>(LabelsOf(schema.target()));
  }
  KGP_RETURN_IF_ERROR(Place(header, schema, choices));
  return choices;
}

std::vector<Choice> IdColumns(const Header& header, const v1::Schema& schema,
                              const v1::RunSpec::Table& spec) {
  const Header training({schema.columns().begin(), schema.columns().end()});
  std::vector<Choice> choices;
  for (const size_t id : FindAll(training, spec.id()).value_or(std::set<size_t>())) {
    const absl::StatusOr<size_t> column = FindForModel(header, schema, training.names()[id]);
    if (column.ok()) choices.push_back({*column, Reading::kText, header.names()[*column]});
  }
  return choices;
}

absl::StatusOr<std::vector<Choice>> GroupColumns(const Header& header, const v1::Schema& schema,
                                                 const v1::RunSpec::Table& spec) {
  const Header training({schema.columns().begin(), schema.columns().end()});
  std::vector<Choice> choices;
  for (const auto& [reference, reading] :
       {std::pair{spec.group(), Reading::kGroup}, {spec.time(), Reading::kTime}}) {
    if (reference.empty()) continue;
    // An older model does not have the training file's header.
    const absl::StatusOr<size_t> known = training.FindByNameOrNumber(reference);
    KGP_ASSIGN_OR_RETURN(const size_t column,
                         known.ok() ? FindForModel(header, schema, training.names()[*known])
                                    : header.FindByNameOrNumber(reference));
    choices.push_back({column, reading, header.names()[column]});
  }
  return choices;
}

absl::StatusOr<Header> HeaderByPlace(size_t width, const v1::Schema& schema, Target target) {
  std::vector<std::string> names =
      Header({schema.columns().begin(), schema.columns().end()}).names();
  if (target == Target::kSkip && width < names.size()) std::erase(names, schema.target().name());
  if (width == names.size()) return Header(names);
  return BadInput("there is no header{}. Add a line of names, or name its line with --header-line",
                  schema.columns().empty()
                      ? ""
                      : fmt::format(", and the rows have {} where the training file had {}",
                                    Counted(width, "cell"), schema.columns_size()));
}

}  // namespace kgp
