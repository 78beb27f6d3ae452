#pragma once

#include <cmath>
#include <string>

#include <fmt/format.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {

// sales.csv and new.csv have planted prices. An area adds $100 a unit, or $200 with a garden, and
// an age takes off $50. Ash and Elm are $4,000 dearer than Oak and Yew, and luck does nothing.
class SalesFixture : public ClientFixture {
 protected:
  SalesFixture() {
    folder.Write("sales.csv", Sales(400, 1));
    folder.Write("new.csv", Sales(200, 2));
  }

  static std::string Sales(size_t count, uint32_t seed) {
    const Words towns = {"Ash", "Elm", "Oak", "Yew"};
    Random random = TestRandom(seed);
    std::string text = "ref,area,age,garden,town,luck,price\n";
    for (size_t row = 0; row < count; ++row) {
      const size_t area = 50 + random.Below(100);
      const size_t age = random.Below(80);
      const bool has_garden = random.Chance(0.5);
      const size_t town = random.Below(towns.size());
      const size_t luck = random.Below(1000);
      const size_t price = 10'000 + ((has_garden ? 200 : 100) * area) - (50 * age) +
                           (town < 2 ? 4000 : 0) + random.Below(400);
      text += fmt::format("sale-{}-{},{},{},{},{},{},${}\n", seed, row, area, age, has_garden,
                          towns[town], luck, price);
    }
    return text;
  }

  const Words fit = {"submit", "sales.csv", "--id",  "ref",    "--effort",
                     "quick",  "--out",     "m.kgp", "--force"};
};

}  // namespace kgp
