#include "client/io/unpacker.h"

#include <array>

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include "tests/client/io/read_table.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

constexpr std::array kFilters = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ,
                                 ARCHIVE_FILTER_ZSTD};

std::string Packed(int format, int filter, const Entries& entries) {
  std::string bytes(size_t{1} << 20, '\0');
  size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_set_format(writer, format);
  archive_write_add_filter(writer, filter);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  for (const auto& [name, text] : entries) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, name.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, size);
}

std::string Compressed(int filter, const std::string& text) {
  return Packed(ARCHIVE_FORMAT_RAW, filter, {{"t", text}});
}

std::string Zipped(const Entries& entries) {
  return Packed(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, entries);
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

TEST(UnpackerTest, AZipOfSeveralFilesOrOfNoneIsRefused) {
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
