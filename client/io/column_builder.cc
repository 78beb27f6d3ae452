#include "client/io/column_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/io/cells.h"
#include "client/io/inference.h"
#include "common/base/text.h"
#include "common/data/diagnostic.h"

namespace kgp {
namespace {

// A column with more is not worth the memory, even if its labels repeat.
constexpr size_t kMostInferredLabels = 100'000;
constexpr size_t kMostInferredLabelBytes = size_t{32} << 20;
constexpr size_t kMostOtherWords = 8;

absl::Status NoGroup() { return BadInput("the row's group is missing. Correct it"); }

}  // namespace

ColumnBuilder::ColumnBuilder(const Choice& choice, const std::string& path,
                             const ValueReader& reader)
    : path_(path),
      reader_(reader),
      reading_(choice.reading),
      known_(choice.known),
      takes_codes_(choice.takes_codes),
      is_settled_(choice.form || !HoldsValues(reading_)),
      has_labels_(!is_settled_ || !HoldsValues(reading_)),
      column_{.name = choice.name,
              .reading = IsInferred() ? Reading::kCategory : reading_,
              .form = choice.form.value_or(ValueForm{}),
              .reason = choice.reason} {}

absl::Status ColumnBuilder::Add(const std::string& cell, size_t line) {
  if (first_line_ == 0) first_line_ = line;
  if (!has_labels_) {
    if (takes_plain_numbers_) {
      if (const std::optional<double> number = ParseNumber(cell)) {
        AddValue(*number);
        return absl::OkStatus();
      }
    }
    KGP_ASSIGN_OR_RETURN(column_.values.emplace_back(), ValueOf(cell, line));
    takes_plain_numbers_ = reading_ != Reading::kWeight && reader_.TakesPlainNumbers(column_.form);
    return absl::OkStatus();
  }
  if (column_.reading == Reading::kUnused) return absl::OkStatus();
  const bool is_missing = reading_ != Reading::kText && LacksLabel(cell);
  if (is_missing && reading_ == Reading::kGroup) return Fault(line, NoGroup());
  KGP_RETURN_IF_ERROR(AddLabel(is_missing ? "" : cell, line));
  if (reading_ == Reading::kClass && column_.labels.size() > kMostInferredLabels)
    return Fault(line, BadInput("the target has over {} labels, which are no classes",
                                Grouped(kMostInferredLabels)));
  if (reading_ == Reading::kInferred &&
      (column_.labels.size() > kMostInferredLabels || label_bytes_ > kMostInferredLabelBytes))
    BecomeUnused("free text");
  return !is_settled_ && column_.labels.size() > kMaxLabels ? Settle() : absl::OkStatus();
}

bool ColumnBuilder::ExpectValues(const ValueForm& form) {
  if (!HoldsValues(reading_)) return false;
  const auto is_date = [](const ValueForm& own) { return own.form == v1::Column::FORM_DATE; };
  if (is_settled_) {
    // A plain number beside percentages may be 12 or 0.12.
    return is_date(form) == is_date(column_.form) &&
           (form.unit == "%") == (column_.form.unit == "%");
  }
  const bool takes_any = IsInferred() || reading_ == Reading::kTime;
  if (is_date(form) && !takes_any) return false;
  is_settled_ = true;
  return BecomeValues(takes_any ? form : ValueForm{.unit = form.unit}).ok();
}

void ColumnBuilder::ExpectLabels() { is_settled_ |= IsInferred(); }

absl::Status ColumnBuilder::AddLabel(const std::string& label, size_t line) {
  const auto [entry, is_new] = places_.try_emplace(label, column_.labels.size());
  if (is_new) {
    if (!IsUtf8(label)) return Fault(line, BadInput("{}", kNotUtf8));
    column_.labels.push_back(label);
    label_bytes_ += label.size();
    first_lines_.push_back(line);
  }
  column_.values.push_back(static_cast<double>(entry->second));
  return absl::OkStatus();
}

bool ColumnBuilder::LacksLabel(const std::string& cell) const {
  if (reader_.IsNamedMissing(cell)) return true;
  // The whole column, or the model, decides on NA and on a cell with odd spaces.
  if (reading_ == Reading::kGroup || known_ == nullptr) return IsMissing(cell) && !IsNa(cell);
  return IsMissing(cell) && !known_->HasGapLike(cell);
}

absl::Status ColumnBuilder::SettleLabels() {
  if (column_.reading == Reading::kCategory)
    MergeSpellings(column_.labels, column_.values, known_.get());
  for (size_t place = 0; reading_ == Reading::kGroup && place < column_.labels.size(); ++place) {
    if (IsNa(column_.labels[place]) && !IsCodeAmong(column_.labels[place], column_.labels))
      return Fault(first_lines_[place], NoGroup());
  }
  return absl::OkStatus();
}

absl::StatusOr<double> ColumnBuilder::ValueOf(const std::string& cell, size_t line) {
  absl::StatusOr<double> value = reader_.Read(cell, column_.form);
  if (!value.ok()) return Fault(line, value.status());
  if (*value == kNeither && column_.other_words.size() < kMostOtherWords &&
      std::ranges::count(column_.other_words, cell) == 0)
    column_.other_words.push_back(cell);
  if (std::isnan(*value) && (reading_ == Reading::kWeight || reading_ == Reading::kTime)) {
    return Fault(line, BadInput("the row's {} is missing. Correct it",
                                reading_ == Reading::kTime ? "time" : "weight or exposure"));
  }
  if (reading_ == Reading::kWeight && *value < 0)
    return Fault(line,
                 BadInput("the weight or exposure {} is below zero. Correct it", Quoted(cell)));
  return value;
}

absl::Status ColumnBuilder::Settle() {
  is_settled_ = true;
  const Census census = TakeCensus(column_.labels, reader_);
  const ValueForm form = census.form.value_or(ValueForm{});
  if (reading_ == Reading::kTime) return BecomeValues(form);
  if (!IsInferred()) return BecomeValues({.unit = form.unit});
  if (census.texts == 0 && census.values > 0) return BecomeValues(form);
  if (AreBooleans(column_.labels)) return BecomeValues({v1::Column::FORM_BOOLEAN});
  // The first text then gives the error.
  return AreFlawedValues(census, column_.labels.size()) ? BecomeValues(form) : absl::OkStatus();
}

absl::Status ColumnBuilder::BecomeValues(const ValueForm& form) {
  column_.form = form;
  std::vector<double> values(column_.labels.size());
  for (size_t place = 0; place < values.size(); ++place) {
    KGP_ASSIGN_OR_RETURN(values[place], ValueOf(column_.labels[place], first_lines_[place]));
  }
  for (double& value : column_.values) value = values[static_cast<size_t>(value)];
  has_labels_ = false;
  column_.labels.clear();
  if (IsInferred()) column_.reading = Reading::kNumber;
  return absl::OkStatus();
}

void ColumnBuilder::BecomeUnused(std::string reason) {
  column_ = {.name = column_.name, .reading = Reading::kUnused, .reason = std::move(reason)};
  places_.clear();
  label_bytes_ = 0;
}

void ColumnBuilder::JudgeWhole() {
  const auto is_binary = [](double value) { return value == 0 || value == 1 || std::isnan(value); };
  if (!has_labels_ && column_.form.form == v1::Column::FORM_UNSPECIFIED &&
      column_.form.unit.empty() && std::ranges::all_of(column_.values, is_binary)) {
    column_.form.form = v1::Column::FORM_BOOLEAN;
  }
  std::string reason =
      reading_ == Reading::kInferred ? ReasonToLeaveOut(column_, takes_codes_) : "";
  if (!reason.empty()) BecomeUnused(std::move(reason));
}

absl::Status ColumnBuilder::Fault(size_t line, const absl::Status& cause) const {
  std::string ways_out;
  if (absl::IsNotFound(cause)) {
    ways_out = ". Correct it, or pass --na if it means missing";
    if (IsInferred()) ways_out += ", or name the column in --categorical or --ignore";
    if (reading_ == Reading::kTarget)
      ways_out +=
          ". This is the target, which --target picks. If it has classes, pass --task "
          "classification";
    if (line == first_line_ && !IsFramePath(path_))
      ways_out += ". If this line is the header, pass --header-line";
  } else if (IsFramePath(path_) && reading_ != Reading::kWeight && HoldsValues(reading_)) {
    ways_out =
        ". In a frame, give the column its type, as pandas.to_numeric and pandas.to_datetime do";
  }
  return WithPlace(BadInput("{}, column {}: {}{}", LineOf(path_, line), Quoted(column_.name),
                            MessageOf(cause), ways_out),
                   {FileName(path_), line, column_.name});
}

absl::StatusOr<TableColumn> ColumnBuilder::Take() {
  if (!is_settled_) KGP_RETURN_IF_ERROR(Settle());
  KGP_RETURN_IF_ERROR(SettleLabels());
  if (IsInferred()) JudgeWhole();
  TableColumn taken = {column_.name,
                       column_.reading,
                       std::exchange(column_.values, {}),
                       std::exchange(column_.labels, {}),
                       column_.form,
                       column_.reason,
                       std::exchange(column_.other_words, {})};
  places_.clear();
  first_lines_.clear();
  label_bytes_ = 0;
  return taken;
}

}  // namespace kgp
