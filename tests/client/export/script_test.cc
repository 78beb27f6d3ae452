#include "client/export/script.h"

#include <ranges>

#include <gmock/gmock.h>

#include "client/export/rounding.h"
#include "client/io/examples.h"
#include "common/expr/print.h"
#include "common/measure/euclidean.h"
#include "common/measure/head.h"
#include "tests/support/fixtures.h"
#include "tests/support/models.h"
#include "tests/support/processes.h"

namespace kgp {
namespace {

// Returns how many of the exports promised to match. Debian's own Python has Debian's NumPy.
size_t ExpectExportsToMatch(const std::vector<Program>& programs, size_t features,
                            bool heeds_warnings = true) {
  const Rows rows = RandomRows(25, features, 1);
  Rows queries = RandomRows(12, features, 2);
  for (size_t feature = 0; feature < features; ++feature)
    queries.column(feature)[0] = rows.column(feature)[3];
  const ScratchFolder folder;
  folder.Write("new.csv", AsCsv(queries));
  std::vector<Predictor> predictors;
  for (const Program& program : programs) {
    const v1::Model model = ModelOf(program, rows);
    if (heeds_warnings && RoundingWarning(PredictorOf(model))) continue;
    const ModelGraph graph =
        ModelGraph::Create(model.schema(), PredictorOf(model), nullptr).value();
    folder.Write(fmt::format("m{}.py", predictors.size()),
                 PythonScript(model, graph, std::nullopt));
    predictors.push_back(PredictorOf(model));
  }
  const Ending ending = Process(folder, {KGP_TEST_PYTHON, "-B", "-W", "error", "-c", R"(
import importlib, json, sys, warnings
warnings.filterwarnings("ignore", "the model has no prediction for some rows")
for number in range(int(sys.argv[1])):
    model = importlib.import_module(f"m{number}")
    values = [repr(value) for value in model.predict(model.read_csv("new.csv")).tolist()]
    print(json.dumps({"type": "model", "values": values}))
)",
                                         std::to_string(predictors.size())})
                            .Wait();
  EXPECT_EQ(ending.err, "");
  const std::vector<nlohmann::json> lines = ending.Lines("model");
  for (size_t number = 0; number < predictors.size(); ++number) {
    std::vector<double> values;
    for (const nlohmann::json& value : lines.at(number)["values"])
      values.push_back(std::stod(value.get<std::string>()));
    EXPECT_THAT(values, testing::Pointwise(testing::NanSensitiveDoubleNear(1e-5),
                                           predictors[number].Predict(queries).values))
        << PrintProgram(predictors[number].program());
  }
  return predictors.size();
}

TEST(PythonScriptTest, EveryFormOfKernelAndEveryPredictorMatches) {
  std::vector<Program> programs = RandomRidgePrograms(80, 3, 1);
  for (const Op kernel : kSmoothingKernels) programs.push_back(EuclideanMeasure(1.2, kernel));
  for (const char* text :
       {"(blend 0.4 (warped-ridge 0.1 0.7 (each (tent rank))) (ridge 0.1 (each (dot value))))",
        "(robust-ridge 0.1 0.2 (each (tent rank)))", "(tweedie-ridge 0.1 0.2 (each (tent rank)))",
        "(average (sum (gap rank)))", "(local-linear 0.01 (sum (sqrgap value)))",
        "(local-linear 0.1 (reduce (zip x0 x) (add acc (mul [1 2 3] (absdiff a b)))))",
        "(direct (mul f0 (sub f2 1)))"}) {
    programs.push_back(Parsed(text));
  }
  EXPECT_EQ(ExpectExportsToMatch(programs, 3), programs.size());
}

TEST(PythonScriptTest, EveryArithmeticPrimitiveMatches) {
  std::vector<Program> programs;
  for (const Primitive& primitive : kPrimitives) {
    if (!IsArithmetic(primitive.op)) continue;
    programs.push_back(Parsed(fmt::format("(direct ({} f0{}))", primitive.name,
                                          primitive.signature.arity == 2 ? " f1" : "")));
  }
  EXPECT_EQ(ExpectExportsToMatch(programs, 2, false), programs.size());
}

TEST(PythonScriptTest, RandomMeasuresMatchUnlessTheirExportWarns) {
  std::vector<Program> programs = RandomNestedMeasures(150, 3, 1);
  for (const Program& program : RandomMeasures(50, 1)) programs.push_back(program);
  for (Node& node : programs | std::views::join) {
    if (node.op == Op::kExp || node.op == Op::kLog || node.op == Op::kSin) node.op = Op::kSqrt;
  }
  EXPECT_EQ(ExpectExportsToMatch(programs, 3), programs.size());
  EXPECT_EQ(ExpectExportsToMatch({Parsed("(reduce (zip x0 x) (sin (exp (mul 9 (sub a b)))))")}, 3),
            0U);
}

TEST(PythonScriptTest, TheIterationMonitorCutsOffTheSamePairs) {
  // About 22 * 22 * 20 bodies, give or take what the filter passes.
  const Program program = Parsed(
      "(reduce (filter (zip x0 x) (lt a (add b 2))) (add (mul 0.1 (absdiff a b)) (reduce x (reduce "
      "x acc))))");
  EXPECT_EQ(ExpectExportsToMatch({program}, 22), 1U);
}

TEST(PythonScriptTest, ReadsNearMissesAndTimesAsPredictDoes) {
  const ScratchFolder folder;
  v1::RunSpec::Table spec;
  spec.add_categorical("c");
  const std::string training =
      "c,r,t,y\nCaf\u00E9,NA,9:00,1\n2.0,EU,10:30,5\n02134,,11:00,2\nred oak,AS,14:30,9\n"
      "2.0,NA,16:00,4\n,EU,20:00,7\n";
  const TrainingData data = ReadTrainingData(folder.Write("t.csv", training), spec).value();
  v1::Model model = ModelOf(Parsed("(average (sum (sqrgap value)))"), data.training);
  *model.mutable_schema() = data.schema;
  const Predictor predictor = PredictorOf(model);
  folder.Write("m.py",
               PythonScript(model, ModelGraph::Create(data.schema, predictor, nullptr).value(),
                            std::nullopt));
  const std::string queries =
      "c,r,t,y\nCAFE\u0301,NA,9:30,0\n2,eu,2:15 PM,0\n2134,null,10:00:30.5,0\n"
      "Red\u00A0oak\u00A0,NA\u00A0,0 days 12:00:00,0\nNA,na,12:10 a.m.,0\nteal,AS,-0:30,0\n";
  const Examples examples = ReadExamples({folder.Write("new.csv", queries)}, data.schema).value();
  EXPECT_THAT(examples.rows_with_new_labels, testing::ElementsAre(5));
  const Ending ending = Process(folder, {KGP_TEST_PYTHON, "-B", "-c", R"(
import json, m
print(json.dumps({"type": "model", "values": m.predict(m.read_csv("new.csv")).tolist()}))
)"})
                            .Wait();
  EXPECT_THAT(
      ending.Lines("model").at(0)["values"].get<std::vector<double>>(),
      testing::Pointwise(testing::DoubleNear(1e-5), predictor.Predict(examples.rows).values));
}

TEST(ModelGraphTest, RefusesLoopsThatAreTooLongToWriteOut) {
  const v1::Model model = ModelOf(
      Parsed("(reduce (filter x (lt 1.9 a)) (reduce (filter x (lt 1.9 a)) (reduce x acc)))"),
      RandomRows(5, 130, 1));
  EXPECT_THAT(
      std::string(
          ModelGraph::Create(model.schema(), PredictorOf(model), nullptr).status().message()),
      testing::HasSubstr("loops over 130 features are too long to export"));
}

}  // namespace
}  // namespace kgp
