#include "server/search/migration.h"

#include <set>

#include <gmock/gmock.h>

#include "tests/support/fixtures.h"

namespace kgp {
namespace {

using testing::ElementsAre;

std::vector<double> ErrorsAfterSettling(const std::string& replacement,
                                        const std::vector<double>& arriving, uint32_t seed) {
  Population natives = {{{}, 1}, {{}, 2}, {{}, 3}, {{}, 4}};
  Population immigrants;
  for (const double error : arriving) immigrants.push_back({{}, error});
  Random random = TestRandom(seed);
  Settle(immigrants, natives, SpecWith(R"({"migration": {"replacement": ")" + replacement + "\"}}"),
         random);
  std::vector<double> errors;
  for (const Individual& individual : natives) errors.push_back(individual.error);
  return errors;
}

TEST(MigrationTest, TopologiesNameTheSenders) {
  const auto senders = [](size_t island, int islands, const char* topology) {
    return SendersTo(island,
                     SpecWith(fmt::format(R"({{"islands": {}, "migration": {{"topology": "{}"}}}})",
                                          islands, topology)));
  };
  EXPECT_THAT(senders(0, 4, "ring"), ElementsAre(3));
  EXPECT_THAT(senders(2, 4, "ring"), ElementsAre(1));
  EXPECT_THAT(senders(2, 4, "complete"), ElementsAre(0, 1, 3));
  EXPECT_THAT(senders(2, 4, "none"), ElementsAre());
  EXPECT_THAT(senders(0, 1, "ring"), ElementsAre());
}

TEST(MigrationTest, ImmigrantsReplaceTheWorstButNeverTheElite) {
  EXPECT_THAT(ErrorsAfterSettling("worst", {9, 0}, 1), ElementsAre(0, 1, 2, 9));
  EXPECT_THAT(ErrorsAfterSettling("worst", {9, 8, 7, 6, 5}, 1), ElementsAre(1, 5, 6, 7));
}

TEST(MigrationTest, RandomReplacementTakesAnyPlaceButTheElites) {
  std::set<std::vector<double>> outcomes;
  for (uint32_t seed = 0; seed < 40; ++seed)
    outcomes.insert(ErrorsAfterSettling("random", {9}, seed));
  EXPECT_THAT(outcomes, ElementsAre(ElementsAre(1, 2, 3, 9), ElementsAre(1, 2, 4, 9),
                                    ElementsAre(1, 3, 4, 9)));
}

}  // namespace
}  // namespace kgp
