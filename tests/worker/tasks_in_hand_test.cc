#include "worker/tasks_in_hand.h"

#include <array>
#include <future>

#include <gmock/gmock.h>

#include "tests/support/processes.h"

namespace kgp {
namespace {

TEST(TasksInHandTest, ATaskWaitsForRoomAndIsRenewedMeanwhile) {
  TasksInHand tasks(100);
  std::array<std::atomic<bool>, 3> flags{};
  tasks.PickUp(1, 60, flags[0]);
  tasks.PickUp(2, 40, flags[1]);
  const std::future<void> large =
      std::async(std::launch::async, [&] { tasks.PickUp(1, 500, flags[2]); });
  Await([&] { return tasks.Ids().size() == 3; });
  tasks.Cancel(2);
  EXPECT_TRUE(flags[1] && !flags[0] && !flags[2]);
  tasks.PutDown(flags[0], 60);
  EXPECT_EQ(large.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  tasks.PutDown(flags[1], 40);
  large.wait();
  EXPECT_THAT(tasks.Ids(), testing::ElementsAre(1));
}

}  // namespace
}  // namespace kgp
