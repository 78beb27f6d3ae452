#include <gmock/gmock.h>

#include "client/io/examples.h"
#include "common/data/classes.h"
#include "tests/client/io/read_table.h"

namespace kgp {
namespace {

constexpr std::string_view kDeclarations =
    "% A note, with commas\r\n@RELATION 'my data'\r\n\r\n@attribute 'tree age' REAL\r\n"
    "@attribute kind\t{oak, 'red elm', \"it's\"}\r\n@attribute y numeric\r\n@data\r\n";

std::string ShownArff(const std::string& rows) {
  return Shown(Read(std::string(kDeclarations) + rows));
}

TEST(ArffTest, RowsMayBeDenseOrSparse) {
  EXPECT_EQ(ShownArff("1.5, 'red elm', 2 % note\n% line\n?,'it\\'s',3\n4\toak\t5"),
            "tree age: 1.5 nan 4; kind: red elm it's oak; y: 2 3 5");
  EXPECT_EQ(ShownArff("{1 'red elm', 2 7}\n{0 3}\n{}\n"),
            "tree age: 0 3 0; kind: red elm oak oak; y: 7 0 0");
}

TEST(ArffTest, NominalNumbersAreLabels) {
  const ScratchFolder folder;
  const std::string text =
      "@relation r\n@attribute c {1,2,3}\n@attribute y {0,1}\n@data\n1,0\n2,1\n3,0\n1,1\n2,0\n";
  const TrainingData data =
      ReadTrainingData(folder.Write("t.arff", text), {}, {}, Reading::kAnyTarget).value();
  EXPECT_EQ(data.columns.at(0).kind, "category");
  EXPECT_THAT(LabelsOf(data.schema.target()), testing::ElementsAre("0", "1"));
}

TEST(ArffTest, AFlawIsNamedWithItsLine) {
  for (const auto& [rows, message] : {
           std::pair{"1,oak\n", "line 8: the row has 2 cells, but the file declares 3"},
           {"1,'oak,2\n", "line 8: a quote is never closed"},
           {"1,'oak\\", "line 8: a quote is never closed"},
           {"{3 1}\n", "\"3\" is no attribute's index"},
           {"{0 1\n", "a brace is never closed"},
           {"1,oak,2,{5}\n", "--weight"},
           {"{0 1}, {5}\n", "--weight"},
       }) {
    EXPECT_THAT(ShownArff(rows), testing::HasSubstr(message));
  }
  EXPECT_THAT(Shown(Read("@relation r\n@attribute a real\n")), testing::HasSubstr("has no @data"));
  EXPECT_THAT(Shown(Read("@relation r\n@attribute a relational\n")), testing::HasSubstr("Flatten"));
}

}  // namespace
}  // namespace kgp
