#include "common/data/shard.h"

#include <cmath>

#include "common/base/hash.h"
#include "common/data/limits.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

std::vector<Shard> DecodeAll(const std::vector<std::string>& encoded) {
  std::vector<Shard> shards;
  shards.reserve(encoded.size());
  for (const std::string& bytes : encoded) shards.push_back(DecodeShard(bytes).value());
  return shards;
}

TEST(ShardTest, JoiningUndoesCutting) {
  const Rows rows = RandomRows(100, 3, 1);
  const std::vector<Shard> shards = DecodeAll(CutIntoShards(rows, 15));
  ASSERT_EQ(shards.size(), 7U);
  EXPECT_EQ(shards.back().first_row, 90U);
  EXPECT_TRUE(JoinShards(shards).value() == rows);
}

TEST(ShardTest, ShardsKeepWithinTheirBytes) {
  const Rows rows = RandomRows(2000, 7, 1);
  for (const std::string& bytes : CutIntoShards(rows, RowsThatFit(10'000, 7))) {
    EXPECT_LE(bytes.size(), 10'000U);
  }
}

TEST(ShardTest, AddressesAreSha256) {
  EXPECT_EQ(ContentHash("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(ShardTest, BrokenShardsAreRefused) {
  std::vector<Shard> shards = DecodeAll(CutIntoShards(RandomRows(30, 2, 1), 10));
  shards[1].rows = RandomRows(10, 3, 1);
  EXPECT_THAT(JoinShards(shards), FailsWith("differ in their features"));
  shards.erase(shards.begin() + 1);
  EXPECT_THAT(JoinShards(shards), FailsWith("starts at row 20, where row 10 is due"));
  EXPECT_THAT(DecodeShard("nonsense"), FailsWith("not a shard"));

  v1::Rows message = RowsToProto(RandomRows(4, 2, 1));
  message.set_features(3, NAN);
  EXPECT_THAT(RowsFromProto(message), FailsWith("not finite"));
  message.add_features(1);
  EXPECT_THAT(RowsFromProto(message), FailsWith("do not make 4 rows"));
}

TEST(ShardTest, ATargetMustBeOneThatStandardisingCanGive) {
  v1::Rows message = RowsToProto(RandomRows(4, 2, 1));
  const double farthest = std::sqrt(kMaxDatasetBytes / kLeastWeight);
  message.set_targets(2, farthest);
  EXPECT_EQ(RowsFromProto(message).value().targets()[2], farthest);
  message.set_targets(2, -1e200);
  EXPECT_THAT(RowsFromProto(message), FailsWith("a target is -1e+200, which is too large"));
}

}  // namespace
}  // namespace kgp
