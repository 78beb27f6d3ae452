#include "worker/shard_cache.h"

#include <atomic>
#include <thread>

#include "common/base/hash.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

class ShardCacheTest : public testing::Test {
 protected:
  // Returns whether it had to fetch.
  bool Get(size_t index) {
    const int before = fetches;
    const auto shard = cache.Get(ContentHash(shards[index]), [&](const std::string&) {
      ++fetches;
      return shards[index];
    });
    EXPECT_EQ(shard.value()->first_row, 10 * index);
    return fetches > before;
  }

  std::vector<std::string> shards = CutIntoShards(RandomRows(30, 2, 1), 10);
  ShardCache cache{2 * shards.back().size()};
  std::atomic<int> fetches = 0;
};

TEST_F(ShardCacheTest, DropsTheShardUnusedForLongest) {
  const std::vector<bool> fetched = {Get(0), Get(1), Get(0), Get(2), Get(0), Get(1)};
  EXPECT_THAT(fetched, testing::ElementsAre(true, true, false, true, false, true));
  EXPECT_THAT(cache.TakeDropped(), testing::ElementsAre(ContentHash(shards[2])));
  EXPECT_THAT(cache.TakeDropped(), testing::IsEmpty());
}

TEST_F(ShardCacheTest, ThreadsShareOneFetch) {
  {
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) thread = std::jthread([this] { Get(0); });
  }
  EXPECT_EQ(fetches, 1);
}

TEST_F(ShardCacheTest, WrongBytesAreRefusedAndNotKept) {
  EXPECT_THAT(cache.Get(ContentHash(shards[0]), [&](const std::string&) { return shards[1]; }),
              FailsWith("is corrupt"));
  const auto no_memory = [](const std::string&) -> std::string { throw std::bad_alloc(); };
  EXPECT_THAT(cache.Get(ContentHash(shards[0]), no_memory), FailsWith("no memory"));
  EXPECT_TRUE(Get(0));
}

}  // namespace
}  // namespace kgp
