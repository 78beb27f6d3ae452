#include "client/commands/transform.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/commands/open_model.h"
#include "client/commands/out_file.h"
#include "client/output/formula.h"
#include "client/output/prediction_lines.h"
#include "common/base/bounds.h"
#include "common/base/text.h"
#include "common/data/schema.h"
#include "common/estimators/plain_grids.h"
#include "common/expr/hyperparameters.h"
#include "common/kernel/feature_maps.h"
#include "common/model/pair_matrix.h"

namespace kgp {
namespace {

// As text, a value takes about this much.
constexpr double kBytesPerValue = 20;
constexpr double kMaxMapValues = 50e6;
constexpr double kMaxMapColumns = 1e6;
constexpr uint32_t kMaxSeriesDegree = 100;

// A table's rows, in parts.
struct MappedRows {
  std::vector<Examples> parts;
  size_t count = 0;
  // With those that are left out.
  size_t lines = 0;
};

class Transformer {
 public:
  Transformer(const TransformOptions& options, Console& console)
      : options_(options), console_(console) {}

  absl::StatusOr<std::string> Run() && {
    KGP_RETURN_IF_ERROR(options_.model_path.empty() ? FindScales() : OpenTheModel());
    KGP_RETURN_IF_ERROR(options_.map == "gram" ? WriteGram() : WriteMap());
    return std::move(text_);
  }

 private:
  const std::string& training_path() const {
    return options_.training_path.empty() ? options_.data_path : options_.training_path;
  }
  FileOptions TrainingOptions() const {
    if (options_.training_path.empty()) return options_.file;
    return WithSheet(options_.file, options_.training_sheet, "--training-sheet");
  }
  size_t features() const { return schema_.features().size(); }
  std::span<const double> RowOf(const Examples& part, size_t row) const {
    return std::span(part.doubles).subspan(row * features(), features());
  }

  absl::Status FindScales() {
    if (training_path() == kStandardInput)
      return BadInput("the rows that set the scales are read twice, so they must be a file");
    spec_ = options_.columns.named;
    KGP_ASSIGN_OR_RETURN(schema_,
                         ReadFeatureSchema(training_path(), spec_.table(), TrainingOptions(),
                                           options_.has_no_target ? Target::kSkip : Target::kRead));
    if (!options_.has_no_target && spec_.table().target().empty()) {
      console_.Note(fmt::format("Left out as the target: {}. To map it too, pass --no-target",
                                schema_.target().name()));
    }
    return absl::OkStatus();
  }

  absl::Status OpenTheModel() {
    if (options_.columns.named.has_table())
      return BadInput("the model sets the columns and their scales, so no flag can");
    KGP_ASSIGN_OR_RETURN(OpenModel open, OpenModelOf({.model_path = options_.model_path}));
    spec_ = open.model.spec();
    schema_ = open.model.schema();
    predictor_ = std::move(open.predictor);
    return absl::OkStatus();
  }

  absl::StatusOr<PlainKernel> KernelNamed(std::string_view name, bool is_series) const {
    constexpr double kLargest = 1e12;
    if (std::ranges::any_of(schema_.features(),
                            [](const v1::Column& feature) { return CodeCount(feature) > 0; }))
      return BadInput(
          "the model has categories or weekdays as codes, which only its own kernel can compare. "
          "Name its "
          "training file with --training, in place of --model");
    KGP_ASSIGN_OR_RETURN(const PlainKernel::Kind kind, PlainKindNamed(name));
    const bool is_rbf = kind == PlainKernel::Kind::kRbf;
    const bool has_degree = is_series || kind == PlainKernel::Kind::kPolynomial;
    if (options_.degree && !has_degree)
      return BadInput("the kernel {} has no use for --degree", name);
    if (options_.sigma && !is_rbf) return BadInput("the kernel {} has no use for --sigma", name);
    if (options_.gamma && kind == PlainKernel::Kind::kLinear)
      return BadInput("the kernel {} has no use for --gamma", name);
    const double sigma = options_.sigma.value_or(std::sqrt(features()));
    const PlainKernel kernel{kind, options_.gamma.value_or(is_rbf ? GammaOf(sigma) : 1),
                             options_.degree.value_or(is_rbf ? 4 : 2)};
    KGP_RETURN_IF_ERROR(CheckWithin("--sigma", sigma, 1 / kLargest, kLargest));
    KGP_RETURN_IF_ERROR(CheckWithin("--gamma", options_.gamma.value_or(1), 1 / kLargest, kLargest));
    KGP_RETURN_IF_ERROR(CheckWithin("--degree", kernel.degree, is_rbf ? 0 : 1, kMaxSeriesDegree));
    if (kind != PlainKernel::Kind::kLinear) {
      console_.Note(
          fmt::format("Kernel: {}, gamma {:.6g}{}{}", name, kernel.gamma,
                      has_degree ? fmt::format(", degree {}", kernel.degree) : "",
                      predictor_ ? ". The model gives only the features and their scales" : ""));
    }
    return kernel;
  }

  // Past `most` rows it only counts them, since they will be refused.
  absl::StatusOr<MappedRows> Read(const std::string& path, const FileOptions& options,
                                  const std::vector<std::string>& kept, double most) const {
    ExampleFile file = FileFor(spec_, path, options, console_);
    file.needs_doubles = true;
    if (!predictor_ && path == training_path()) file.options.first_index.reset();
    MappedRows rows;
    size_t doubtful = 0;
    KGP_RETURN_IF_ERROR(ReadQueries(file, schema_, kept, [&](const Examples& part) {
      rows.count += part.rows.count();
      rows.lines += part.rows.count() + part.left_out.size();
      doubtful += part.rows_with_new_gaps.size() + part.rows_with_new_labels.size();
      if (static_cast<double>(rows.lines) <= most) rows.parts.push_back(part);
      return absl::OkStatus();
    }));
    if (doubtful > 0)
      console_.Warn(Diagnose(
          "new-label",
          FileName(path) +
              " has a gap or a label that the training rows lack, and a typical value fills in",
          {FileName(path)}));
    if (rows.count == 0) return BadInput("{} has no rows", FileName(path));
    return rows;
  }

  absl::Status CheckSize(size_t rows, double columns) const {
    const double values = static_cast<double>(rows) * columns;
    if (values <= kMaxMapValues && columns <= kMaxMapColumns) return absl::OkStatus();
    const auto figure = [](double number) {
      return number < 1e15 ? Grouped(std::llround(number)) : fmt::format("{:.3g}", number);
    };
    return BadInput(
        "the map would have {} of {} columns: {} values, or about {:.3g} GB. The limits are {} "
        "values and {} columns. {}",
        Counted(rows, "row"), figure(columns), figure(values), values * kBytesPerValue / 1e9,
        figure(kMaxMapValues), figure(kMaxMapColumns),
        options_.map == "gram"
            ? "Use fewer rows"
            : "Lower --degree, choose columns with --feature, or use --map gram");
  }

  absl::Status AddLines(const Examples& part, size_t columns,
                        const std::function<std::vector<double>(size_t row)>& values_of) {
    for (const InputLine& line : InputLines(part)) {
      if (!line.row) {
        text_ += EmptyLine(columns, line);
        continue;
      }
      const std::vector<double> values = values_of(*line.row);
      if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
        return BadInput("{}: the map overflows. Lower --degree or --gamma",
                        LineOf(options_.data_path, part.lines[*line.row]));
      fmt::format_to(std::back_inserter(text_), "{}{}\n", fmt::join(values, ","), KeptCells(line));
    }
    return absl::OkStatus();
  }

  // As in "1", "area" and "area^2*age".
  std::string NameOfMonomial(const std::vector<size_t>& factors) const {
    std::vector<std::string> powers;
    for (auto next = factors.begin(); next != factors.end();) {
      const auto exponent = std::ranges::count(factors, *next);
      powers.push_back(FeatureName(schema_.features(static_cast<int>(*next))) +
                       (exponent > 1 ? fmt::format("^{}", exponent) : ""));
      next += exponent;
    }
    return powers.empty() ? "1" : fmt::to_string(fmt::join(powers, "*"));
  }

  absl::Status WriteMap() {
    if (!options_.kernel.empty() && options_.kernel != options_.map)
      return BadInput("--kernel is for --map gram");
    KGP_ASSIGN_OR_RETURN(const PlainKernel kernel, KernelNamed(options_.map, true));
    const double columns = FeatureMap::SizeOf(features(), kernel.degree);
    KGP_ASSIGN_OR_RETURN(const MappedRows rows, Read(options_.data_path, options_.file,
                                                     options_.kept, kMaxMapValues / columns));
    KGP_RETURN_IF_ERROR(CheckSize(rows.lines, columns));
    const FeatureMap map(kernel, features());
    std::vector<std::string> names(map.size());
    for (size_t index = 0; index < names.size(); ++index)
      names[index] = NameOfMonomial(map.FactorsOf(index));
    text_ = CsvHeader(std::move(names), rows.parts.front().kept);
    // The whole series gives each row a square of 1. By Cauchy and Schwarz, no inner product loses
    // more than the largest part of that which is cut off.
    double remainder = 0;
    for (const Examples& part : rows.parts) {
      KGP_RETURN_IF_ERROR(AddLines(part, map.size(), [&](size_t row) {
        std::vector<double> values = map.Of(RowOf(part, row));
        remainder = std::max(
            remainder, 1 - std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
        return values;
      }));
    }
    if (kernel.kind == PlainKernel::Kind::kRbf) {
      constexpr double kLargestUsefulRemainder = 0.1;
      const std::string bound = fmt::format(
          "the inner products may be up to {:.2g} off the RBF kernel. A higher --degree or --sigma "
          "brings them closer",
          remainder);
      remainder > kLargestUsefulRemainder ? console_.Warn(Diagnose("approximation", bound))
                                          : console_.Note("Remainder: " + bound);
    }
    return absl::OkStatus();
  }

  absl::Status WriteGram() {
    const bool has_own_rows = options_.training_path.empty();
    const double most = has_own_rows ? std::sqrt(kMaxMapValues) : kMaxMapColumns;
    KGP_ASSIGN_OR_RETURN(const MappedRows training,
                         Read(training_path(), TrainingOptions(),
                              has_own_rows ? options_.kept : std::vector<std::string>(), most));
    const auto columns = static_cast<double>(training.count);
    if (static_cast<double>(training.lines) > most)
      return CheckSize(training.lines, static_cast<double>(training.lines));
    KGP_ASSIGN_OR_RETURN(const MappedRows rows, has_own_rows
                                                    ? training
                                                    : Read(options_.data_path, options_.file,
                                                           options_.kept, kMaxMapValues / columns));
    KGP_RETURN_IF_ERROR(CheckSize(rows.lines, columns));
    if (has_own_rows && predictor_)
      console_.Note("The columns are this table's own rows. For another's, pass --training");
    std::vector<std::string> names(training.count);
    for (size_t index = 0; index < names.size(); ++index)
      names[index] = fmt::format("row {}", index + 1);
    text_ = CsvHeader(std::move(names), rows.parts.front().kept);
    if (predictor_ && options_.kernel.empty()) return WriteLearnedGram(*predictor_, rows, training);
    KGP_ASSIGN_OR_RETURN(const PlainKernel kernel,
                         KernelNamed(options_.kernel.empty() ? "rbf" : options_.kernel, false));
    std::vector<double> others;
    for (const Examples& part : training.parts)
      others.insert(others.end(), part.doubles.begin(), part.doubles.end());
    for (const Examples& part : rows.parts) {
      KGP_RETURN_IF_ERROR(AddLines(part, training.count, [&](size_t row) {
        return PlainGramRow(kernel, RowOf(part, row), others);
      }));
    }
    return absl::OkStatus();
  }

  absl::Status WriteLearnedGram(const Predictor& predictor, const MappedRows& rows,
                                const MappedRows& training) {
    if (options_.degree || options_.sigma || options_.gamma)
      return BadInput(
          "the model's kernel has its own hyperparameters. For another kernel, pass --kernel");
    if (!HasKernel(predictor))
      return BadInput("{} has no kernel, as only ridge and svm do. Name one with --kernel",
                      options_.model_path);
    for (const Examples& part : rows.parts) {
      std::vector<std::vector<double>> lines(part.rows.count());
      for (const Examples& others : training.parts) {
        const std::vector<double> block = KernelMatrix(predictor, part.rows, others.rows);
        const size_t width = others.rows.count();
        for (size_t row = 0; row < lines.size(); ++row)
          std::ranges::copy(std::span(block).subspan(row * width, width),
                            std::back_inserter(lines[row]));
      }
      KGP_RETURN_IF_ERROR(
          AddLines(part, training.count, [&](size_t row) { return std::move(lines[row]); }));
    }
    return absl::OkStatus();
  }

  const TransformOptions& options_;
  Console& console_;
  v1::RunSpec spec_;
  v1::Schema schema_;
  std::optional<Predictor> predictor_;
  std::string text_;
};

}  // namespace

absl::Status TransformCommand(const TransformOptions& options, Console& console) {
  const bool has_file = !options.out_path.empty() && options.out_path != "-";
  if (has_file) {
    KGP_RETURN_IF_ERROR(
        CheckOutFile(options.out_path, options.force,
                     {options.data_path, options.training_path, options.model_path}));
  }
  KGP_ASSIGN_OR_RETURN(const std::string text, Transformer(options, console).Run());
  if (!has_file) {
    console.Result(text);
    return absl::OkStatus();
  }
  KGP_RETURN_IF_ERROR(WriteOutFile(options.out_path, options.force, text));
  console.Note("Saved the map to " + options.out_path);
  return absl::OkStatus();
}

}  // namespace kgp
