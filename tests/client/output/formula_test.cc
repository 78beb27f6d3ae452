#include "client/output/formula.h"

#include <gmock/gmock.h>

#include "tests/support/fixtures.h"

namespace kgp {
namespace {

TEST(FormulaTest, PerFeatureConstantsStandBesideTheColumnsNames) {
  v1::Schema schema;
  schema.add_features()->set_name("area");
  schema.add_features()->set_name("town");
  schema.mutable_features(1)->set_label("[Ayr]\x1b");
  const Program program = Parsed("(ridge 1 (each (gain [2 0.5] (dot (squash [3 4] rank)))))");
  EXPECT_EQ(Formula(program, schema, 80),
            "  (ridge 1 (each (gain w1 (dot (squash w2 rank)))))\n"
            "\n"
            "                                 w1         w2\n"
            "  area                            2          3\n"
            "  town = [Ayr]\\x1b              0.5          4");
  EXPECT_THAT(Formula(program, {}, 80), testing::HasSubstr("[2 0.5]"));
}

TEST(FormulaTest, FeaturesWithNoWeightAreOnlyNamed) {
  v1::Schema schema;
  for (const char* name : {"id", "area", "age"}) schema.add_features()->set_name(name);
  EXPECT_THAT(
      Formula(Parsed("(ridge 1 (each (gain [0 2 0] same)))"), schema, 80),
      testing::EndsWith("w1\n  area                            2\n\n  0 in every w: id, age"));
}

}  // namespace
}  // namespace kgp
