#pragma once

#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/support/fixtures.h"
#include "tests/support/processes.h"

namespace kgp {

MATCHER_P(ExitsWith, status, "") { return arg.status == status; }

MATCHER_P2(ExitsWith, status, words, "") {
  return arg.status == status && arg.err.find(words) != std::string::npos;
}

// A folder that holds t.csv, in which to run kgp-client.
class ClientFixture : public testing::Test {
 protected:
  ClientFixture() { folder.Write("t.csv", AsCsv(rows)); }

  Ending Client(const Words& arguments) const { return RunClientIn(folder, arguments); }

  // The numbers that `predict` writes.
  std::vector<double> Predict(const std::string& model, const std::string& data) const {
    const Ending ending = Client({"predict", model, data});
    EXPECT_THAT(ending, ExitsWith(0));
    std::istringstream lines(ending.out);
    std::string line;
    std::getline(lines, line);
    EXPECT_EQ(line, "prediction");
    std::vector<double> values;
    while (std::getline(lines, line)) values.push_back(std::stod(line));
    return values;
  }

  const Rows rows = RandomRows(140, 3, 1);
  const ScratchFolder folder;
  const Words submit = {"submit", "t.csv", "--json", "--preset", "kernelgp1", "--population", "40"};
  // A run that lasts until it is stopped.
  const Words endless = Words{"kgp-client"} + submit + Words{"--generations", "100000"};
};

}  // namespace kgp
