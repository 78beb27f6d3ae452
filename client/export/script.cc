#include "client/export/script.h"

#include <span>

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "client/output/json_line.h"
#include "client/output/text_layout.h"
#include "common/data/classes.h"
#include "common/data/cycles.h"
#include "common/data/schema.h"
#include "common/data/target_range.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/measure/head.h"
#include "common/measure/monitor.h"

namespace kgp {

// The build embeds it.
std::string_view PythonPredictor();

namespace {

// The lines of predictor.py that the primitives and the model take the place of.
constexpr std::string_view kArithmeticLine = "ARITHMETIC: dict[str, Callable[..., Any]] = {}\n";
constexpr std::string_view kFormsLine = "FORMS: dict[str, Callable[..., Any]] = {}\n";
constexpr std::string_view kPairingsLine = "PAIRINGS: dict[str, Callable[..., Any]] = {}\n";
constexpr std::string_view kModelLine = "MODEL_JSON = \"\"\n";

template <typename Number>
std::string Base64(std::span<const Number> values) {
  return absl::Base64Escape({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

template <typename Number>
std::string Base64(const google::protobuf::RepeatedField<Number>& values) {
  return Base64(std::span<const Number>(values.data(), values.size()));
}

std::string ArithmeticTable() {
  std::string table(kArithmeticLine.substr(0, kArithmeticLine.rfind('}')));
  for (const Primitive& primitive : kPrimitives) {
    if (primitive.meaning == nullptr) continue;
    table += fmt::format("\n    \"{}\": lambda {}: {},", primitive.name,
                         primitive.signature.arity == 1 ? "u" : "u, v", primitive.numpy);
  }
  return table + "\n}\n";
}

std::string InNumpy(const Expr& formula) {
  if (formula.empty()) return "";
  if (formula.root().fn == Fn::kNumber) return fmt::format("{}", formula.root().number);
  return fmt::format(fmt::runtime(FunctionOf(formula.root().fn).numpy),
                     InNumpy(formula.argument(0)), InNumpy(formula.argument(1)),
                     InNumpy(formula.argument(2)));
}

// A pairing takes its warp's values in two rows. Any other form takes its own arguments.
std::string FormTable(std::string_view line, bool of_pairings) {
  std::string table(line.substr(0, line.rfind('}')));
  for (const Primitive& primitive : kPrimitives) {
    if (!primitive.is_form || primitive.signature.arity == 0) continue;
    const Form& form = *primitive.form;
    if (form.value.empty() || (form.role == Role::kPairing) != of_pairings) continue;
    const bool has_c = HasHyperparameter(primitive.op);
    const bool is_weighted = has_c && form.role == Role::kWarpFunction;
    table += fmt::format("\n    \"{}\": lambda {}u{}: {},", form.name, has_c ? "c, " : "",
                         form.value.Mentions(Fn::kV) ? ", v" : "",
                         is_weighted ? fmt::format("(lambda u: {})(c * u)", InNumpy(form.value))
                                     : InNumpy(form.value));
  }
  return table + "\n}\n";
}

std::string_view NameOf(PredictionRule rule) {
  switch (rule) {
    case PredictionRule::kKernelExpansion:
      return "expansion";
    case PredictionRule::kWarpedExpansion:
      return "warped";
    case PredictionRule::kMargin:
      return "margin";
    case PredictionRule::kLocalAverage:
      return "average";
    case PredictionRule::kLocalLinear:
      return "plane";
    case PredictionRule::kFormula:
    case PredictionRule::kOther:
      break;
  }
  return "formula";
}

// A list: the name, and then the arguments. A leaf's constants or number stand in for those.
Json TreeJson(Subtree tree) {
  const Node& node = tree.front();
  if (node.op == Op::kConstant) return Json::array({"constant", node.value});
  if (node.op == Op::kPerFeature) return Json::array({"per-feature", node.per_feature});
  const Primitive& primitive = PrimitiveOf(node.op);
  Json list = Json::array({primitive.name});
  if (primitive.is_variable || primitive.is_numbered) list.push_back(node.number);
  for (size_t argument = 0; argument < primitive.signature.arity; ++argument)
    list.push_back(TreeJson(Argument(tree, argument)));
  return list;
}

Json ColumnJson(const v1::Column& column) {
  Json json = {{"name", column.name()},
               {"mean", column.mean()},
               {"deviation", column.deviation()},
               {"unit", column.unit()},
               {"form", v1::Column::Form_Name(column.form())},
               {"fill", column.has_fill() ? column.fill() : column.mean()},
               {"marks_missing", column.marks_missing()},
               {"has_rarer_labels", column.has_rarer_labels()},
               {"codes", CodeCount(column)}};
  if (column.has_labels()) json["labels"] = column.labels().texts();
  if (column.has_cycle()) json["cycle"] = CycleName(column.cycle());
  if (column.has_label()) json["label"] = column.label();
  if (column.has_other_label()) json["other_label"] = column.other_label();
  return json;
}

Json MembersJson(const Program& program) {
  Json members = Json::array();
  for (const Member& member : MembersOf(program)) {
    const Program& own = member.program;
    Json tree = IsPredictor(own)
                    ? TreeJson(own)
                    : Json::array({PrimitiveOf(HeadOf(own)).name, TreeJson(WithoutHead(own))});
    members.push_back({{"weight", member.weight},
                       {"rule", NameOf(EstimatorOf(own).traits().rule)},
                       {"program", tree},
                       {"is_monitored", IsMonitored(own)}});
  }
  return members;
}

Json RankKnotsJson(const Ranks& ranks, size_t features) {
  Json all = Json::array();
  for (size_t feature = 0; feature < features; ++feature) {
    Json& own = all.emplace_back(Json::array({Json::array(), Json::array()}));
    for (const Ranks::Knot& knot : ranks.knots(feature)) {
      own[0].push_back(knot.value);
      own[1].push_back(knot.rank);
    }
  }
  return all;
}

Json MachinesJson(const v1::Classifier& classifier) {
  Json machines = Json::array();
  for (int pair = 0; pair < classifier.machines_size(); ++pair) {
    const v1::Machine& machine = classifier.machines(pair);
    const v1::Calibration& curves = classifier.calibrations(pair);
    machines.push_back({{"rows", Base64(machine.rows())},
                        {"coefficients", Base64(machine.coefficients())},
                        {"bias", machine.bias()},
                        {"prior", curves.prior()},
                        {"slopes", {curves.first().slope(), curves.second().slope()}},
                        {"powers", {curves.first().power(), curves.second().power()}}});
  }
  return machines;
}

Json RetransformationJson(const v1::Fit& fit) {
  if (!fit.has_retransformation()) return {1, 0};
  return {fit.retransformation().scale(), fit.retransformation().offset()};
}

// One that is infinite is written as null.
Json BoundsJson(const v1::Column& target) {
  const Bounds bounds = target.range() == v1::TARGET_RANGE_ANY ? Bounds() : BoundsOf(target);
  return {bounds.lower, bounds.upper};
}

Json ModelJson(const v1::Model& model, const Predictor& predictor) {
  const v1::Column& target = model.schema().target();
  Json json = {{"target", ColumnJson(target)},
               {"transform", v1::Transform::Kind_Name(target.transform().kind())},

               {"retransformation", RetransformationJson(predictor.summary())},
               {"bounds", BoundsJson(target)},
               {"exposure", model.schema().weight_is_exposure() ? model.schema().weight() : ""},
               {"class_weights", Json::array()},
               {"header", model.schema().columns()},
               {"na", model.spec().table().na()},
               {"decimal_mark", model.schema().notation().decimal_mark()},
               {"features", Json::array()},
               {"members", MembersJson(predictor.program())},
               {"is_predictor", IsPredictor(predictor.program())},
               {"classes", LabelsOf(target)},
               {"cuts", Json::array()},
               {"cells", Json::array()}};
  for (const v1::Class& each : target.classes()) json["class_weights"].push_back(each.weight());
  for (const v1::Column& feature : model.schema().features())
    json["features"].push_back(ColumnJson(feature));
  if (IsDirect(predictor.program())) return json;
  json["rows"] = Base64(model.rows().features());
  json["targets"] = Base64(model.rows().targets());
  json["weights"] = Base64(model.rows().weights());
  if (!IsPredictor(predictor.program())) return json;
  json["rank_knots"] = RankKnotsJson(predictor.ranks(), predictor.training().features());
  if (HasClasses(target)) {
    for (size_t member = 0; member < json["members"].size(); ++member)
      json["members"][member]["machines"] = MachinesJson(predictor.solution(member).classifier());
    return json;
  }
  for (const v1::Cut& cut : model.cuts()) json["cuts"].push_back({cut.feature(), cut.threshold()});
  for (const v1::Cell& cell : model.cells()) {
    Json coefficients = Json::array();
    while (coefficients.size() < json["members"].size())
      coefficients.push_back(
          Base64(predictor.solution(coefficients.size(), json["cells"].size()).coefficients()));
    json["cells"].push_back({{"rows", Base64(cell.rows())}, {"coefficients", coefficients}});
  }
  return json;
}

}  // namespace

std::string PythonScript(const v1::Model& model, const Predictor& predictor,
                         const std::optional<std::string>& warning) {
  // Printable ASCII, in which JSON and Python escape just the quote and the backslash, and alike.
  const std::string json = ModelJson(model, predictor).dump(-1, ' ', /*ensure_ascii=*/true);
  constexpr size_t kLineLength = 4000;
  std::string literal = "MODEL_JSON = (\n";
  for (const Range& line : Blocks({0, json.size()}, kLineLength))
    literal += "    " + Json(json.substr(line.begin, line.size())).dump() + '\n';
  std::string script(PythonPredictor());
  script.replace(script.find(kArithmeticLine), kArithmeticLine.size(), ArithmeticTable());
  script.replace(script.find(kFormsLine), kFormsLine.size(), FormTable(kFormsLine, false));
  script.replace(script.find(kPairingsLine), kPairingsLine.size(), FormTable(kPairingsLine, true));
  script.replace(script.find(kModelLine), kModelLine.size(), literal + ")\n");
  if (!warning) return script;
  std::string comment;
  for (const char letter : Wrapped({"Warning: " + *warning + "."}))
    comment += (comment.empty() || comment.ends_with('\n') ? "# " : "") + std::string(1, letter);
  return comment + script;
}

}  // namespace kgp
