#include "common/base/files.h"

#include "tests/support/matchers.h"
#include "tests/support/scratch_folder.h"

namespace kgp {
namespace {

TEST(FilesTest, AWriteReplacesAFileOnlyIfAskedAndLeavesNoDraft) {
  const ScratchFolder folder;
  const std::string path = folder.Write("file", "old");
  const std::string bytes(1'000'000, 'x');
  EXPECT_THAT(WriteFileAtomically(path, bytes, Existing::kKeep), FailsWith("File exists"));
  EXPECT_EQ(folder.Read("file"), "old");
  ASSERT_THAT(WriteFileAtomically(path, bytes, Existing::kReplace), IsOk());
  EXPECT_EQ(ReadFile(path, bytes.size()).value(), bytes);
  EXPECT_THAT(folder.Names(), testing::ElementsAre("file"));
  EXPECT_THAT(ReadFile(path, 1000), FailsWith("over the limit of 1,000 bytes"));
}

TEST(FilesTest, AFailedWriteLeavesNothingBehind) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.Path("taken"));
  EXPECT_THAT(WriteFileAtomically(folder.Path("taken"), "x", Existing::kReplace),
              FailsWith("Is a directory"));
  EXPECT_THAT(folder.Names(), testing::ElementsAre("taken"));
}

TEST(FilesTest, TroubleIsFoundBeforeWriting) {
  const ScratchFolder folder;
  EXPECT_THAT(CheckWritable(folder.Path("new")), IsOk());
  EXPECT_THAT(CheckWritable(folder.Path("no/file")), FailsWith("No such file"));
  EXPECT_THAT(CheckWritable(folder.Path()), FailsWith("ordinary file"));
  EXPECT_THAT(CheckWritable(folder.Path(std::string(300, 'n'))), FailsWith("too long"));
  EXPECT_THAT(folder.Names(), testing::IsEmpty());
}

}  // namespace
}  // namespace kgp
