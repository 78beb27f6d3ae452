#include "common/rpc/transport.h"

#include <gmock/gmock.h>

namespace kgp {
namespace {

TEST(TransportTest, OnlyLoopbackAndUnixAddressesAreLocal) {
  for (const char* address : {"127.0.0.1:1", "127.8.0.1:1", "localhost:1", "[::1]:1", "unix:/s"}) {
    EXPECT_TRUE(IsLocalAddress(address)) << address;
  }
  for (const char* address :
       {"0.0.0.0:1", "[::]:1", ":1", "127.example.org:1", "192.0.2.1:1", ""}) {
    EXPECT_FALSE(IsLocalAddress(address)) << address;
  }
}

}  // namespace
}  // namespace kgp
