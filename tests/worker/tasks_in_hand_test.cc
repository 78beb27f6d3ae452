#include "worker/tasks_in_hand.h"

#include <future>

#include <gmock/gmock.h>

#include "tests/support/processes.h"

namespace kgp {
namespace {

TEST(TasksInHandTest, ATaskWaitsForRoomAndIsRenewedMeanwhile) {
  TasksInHand tasks(100);
  tasks.PickUp(1, 60);
  tasks.PickUp(2, 40);
  const std::future<void> large = std::async(std::launch::async, [&] { tasks.PickUp(1, 500); });
  Await([&] { return tasks.Ids().size() == 3; });
  tasks.PutDown(1, 60);
  EXPECT_EQ(large.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  tasks.PutDown(2, 40);
  large.wait();
  EXPECT_THAT(tasks.Ids(), testing::ElementsAre(1));
}

}  // namespace
}  // namespace kgp
