#include "client/table/csv.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include <absl/strings/ascii.h>
#include <csv.h>

#include "common/base/files.h"
#include "common/base/text.h"

namespace kgp {
namespace {

constexpr size_t kMaxCellBytes = size_t{1} << 20;
constexpr size_t kMaxCells = 100'000;

// Turns libcsv's callbacks into records, and counts lines, which libcsv does not.
class CsvParser {
 public:
  CsvParser(const std::string& path, const std::function<absl::Status(const Record&)>& consume)
      : path_(path), consume_(consume) {
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  absl::Status Parse(std::string_view block) {
    if (std::exchange(is_at_start_, false)) block = WithoutByteOrderMark(block);
    if (csv_parse(&parser_, block.data(), block.size(), OnCell, OnRecord, this) < block.size()) {
      Fail(
          "a quote is out of place. kgp reads UTF-8 text with commas between cells, in which a "
          "cell that holds a quote is itself quoted, with the inner quote doubled");
    }
    if (csv_get_buffer_size(&parser_) > kMaxCellBytes) {
      Fail("a cell is over the limit of 1 MiB. Perhaps a quote is never closed");
    }
    return status_;
  }

  absl::Status Finish() {
    if (csv_fini(&parser_, OnCell, OnRecord, this) != 0) Fail("a quote is never closed");
    return status_;
  }

 private:
  static void OnCell(void* bytes, size_t size, void* self) {
    static_cast<CsvParser*>(self)->AddCell({static_cast<const char*>(bytes), size});
  }

  static void OnRecord(int terminator, void* self) {
    static_cast<CsvParser*>(self)->EndRecord(terminator);
  }

  void AddCell(absl::string_view cell) {
    if (record_.cells.size() == kMaxCells) {
      Fail(fmt::format("the row is over the limit of {}", Counted(kMaxCells, "cell")));
      return;
    }
    inner_line_breaks_ += std::ranges::count(cell, '\n');
    record_.cells.emplace_back(absl::StripAsciiWhitespace(cell));
  }

  void EndRecord(int terminator) {
    const bool ends_crlf = last_terminator_ == '\r' && terminator == '\n' && record_.cells.empty();
    last_terminator_ = terminator;
    if (ends_crlf) return;
    if (status_.ok()) status_ = consume_(record_);
    record_.line += 1 + std::exchange(inner_line_breaks_, 0);
    record_.cells.clear();
  }

  void Fail(std::string_view cause) {
    status_.Update(BadInput("{}: {}", LineOf(path_, record_.line), cause));
  }

  const std::string& path_;
  const std::function<absl::Status(const Record&)>& consume_;
  csv_parser parser_{};
  Record record_;
  size_t inner_line_breaks_ = 0;
  int last_terminator_ = 0;
  bool is_at_start_ = true;
  absl::Status status_;
};

}  // namespace

absl::Status ReadCsv(const std::string& path,
                     const std::function<absl::Status(const Record&)>& consume) {
  CsvParser parser(path, consume);
  KGP_RETURN_IF_ERROR(
      ReadBlocks(path, [&](std::string_view block) { return parser.Parse(block); }));
  return parser.Finish();
}

std::string LineOf(const std::string& path, size_t line) {
  return fmt::format("{}, line {}", Printable(path), line);
}

}  // namespace kgp
