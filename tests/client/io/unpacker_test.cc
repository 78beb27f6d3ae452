#include "client/io/unpacker.h"

#include <array>

#include <archive.h>
#include <unistd.h>

#include "tests/client/io/archives.h"
#include "tests/client/io/read_table.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

constexpr std::array kFilters = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ,
                                 ARCHIVE_FILTER_ZSTD};

std::string Compressed(int filter, const std::string& text) {
  return Packed(ARCHIVE_FORMAT_RAW, filter, {{"t", text}});
}

// The bytes must fit in a pipe's buffer.
absl::StatusOr<std::string> ThroughAPipe(const std::string& bytes) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe(ends.data()), 0);
  EXPECT_EQ(write(ends[1], bytes.data(), bytes.size()), std::ssize(bytes));
  close(ends[1]);
  absl::StatusOr<std::string> text = Unpacker(ends[0]).Read(1000);
  close(ends[0]);
  return text;
}

TEST(UnpackerTest, EachFormatGivesTheTextFromAFileOrAPipe) {
  const std::string text = "a,y\n1,2\n3,4\n";
  std::vector<std::string> files = {
      Zipped({{"t.csv", text}}),
      Zipped({{"d/", ""}, {"d/t.csv", text}, {"__MACOSX/d/._t.csv", "junk"}})};
  for (const int filter : kFilters) {
    files.push_back(Compressed(filter, text));
    files.push_back(Compressed(filter, "a,y\n1,") + Compressed(filter, "2\n3,4\n"));
  }
  for (const std::string& bytes : files) {
    EXPECT_EQ(Shown(Read(bytes)), "a: 1 3; y: 2 4");
    EXPECT_EQ(ThroughAPipe(bytes).value_or("failed"), text);
  }
}

TEST(UnpackerTest, AZippedSeveralFilesOrOfNoneIsRefused) {
  const std::string two = Zipped({{"a.csv", "a,y\n1,2\n"}, {"b.csv", "a,y\n3,4\n"}});
  EXPECT_THAT(Read(two), FailsWith("a zip archive of several files"));
  EXPECT_THAT(ThroughAPipe(two), FailsWith("a zip archive of several files"));
  EXPECT_THAT(Read(Zipped({{"d/", ""}})), FailsWith("holds no table"));
}

TEST(UnpackerTest, DamageIsNeverReadAsAShorterOrOtherTable) {
  std::string text = "a,y\n";
  for (int row = 0; row < 2000; ++row) text += fmt::format("{},{}\n", row, row * row);
  std::vector<std::string> files = {Zipped({{"t.csv", text}})};
  for (const int filter : kFilters) files.push_back(Compressed(filter, text));
  for (const std::string& bytes : files)
    EXPECT_THAT(Read(bytes.substr(0, bytes.size() / 2)), FailsWith("damaged or cut short"));
  std::string gzip = Compressed(ARCHIVE_FILTER_GZIP, text);
  // The checksum lies before the last four bytes.
  gzip[gzip.size() - 5] ^= 1;
  EXPECT_THAT(Read(gzip), FailsWith("damaged or cut short"));
}

TEST(UnpackerTest, WhatExpandsTooFarIsRefused) {
  const std::string blank(size_t{1} << 20, ' ');
  const std::string more = Compressed(ARCHIVE_FILTER_ZSTD, blank + "\n");
  std::string bytes = Compressed(ARCHIVE_FILTER_ZSTD, "a,y\n1,2\n");
  for (int count = 0; count < 1000; ++count) bytes += more;
  EXPECT_THAT(Read(bytes), FailsWith("expands over the limit of 500 times"));
}

}  // namespace
}  // namespace kgp
