#include "server/methods/blob_store.h"

#include <gtest/gtest.h>

namespace kgp {
namespace {

TEST(BlobStoreTest, BytesPastItsLimitAreMadeAgainAndNotKept) {
  BlobStore store;
  int made = 0;
  const auto maker = [&made](char filling) {
    return [&made, filling] {
      ++made;
      return std::string(BlobStore::kKeptBytes, filling);
    };
  };
  const std::string kept = store.Put(maker('a'));
  const std::string remade = store.Put(maker('b'));
  EXPECT_EQ(store.SizeOf(remade), BlobStore::kKeptBytes);
  EXPECT_EQ(store.Find(kept)->front(), 'a');
  EXPECT_EQ(made, 2);
  EXPECT_EQ(store.Find(remade)->front(), 'b');
  EXPECT_EQ(made, 3);
}

TEST(BlobStoreTest, HeldBytesGoWithTheirLastHolder) {
  BlobStore store;
  auto first = store.Hold("factor");
  auto second = store.Hold("factor");
  const std::string address = *first;
  first.reset();
  EXPECT_EQ(*store.Find(address), "factor");
  second.reset();
  EXPECT_EQ(store.Find(address), nullptr);
}

}  // namespace
}  // namespace kgp
