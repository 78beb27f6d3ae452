#include "client/io/csv.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include <absl/strings/ascii.h>
#include <csv.h>

#include "client/io/file_options.h"
#include "common/base/text.h"

namespace kgp {
namespace {

constexpr size_t kMaxCellBytes = size_t{1} << 20;
constexpr size_t kMaxCells = 100'000;
constexpr size_t kMaxRowBytes = size_t{16} << 20;

// Turns libcsv's callbacks into records, and counts lines, which libcsv does not.
class CsvParser {
 public:
  CsvParser(const std::string& path, const Dialect& dialect, const RecordReader& consume)
      : path_(path), dialect_(dialect), consume_(consume) {
    csv_init(&parser_, Options());
    csv_set_delim(&parser_, dialect.delimiter);
    // No UTF-8 text has this byte.
    if (!dialect.has_quotes) csv_set_quote(&parser_, 0xFF);
  }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  absl::Status Parse(std::string_view block) {
    std::string spaced;
    if (dialect_.delimiter == kSpaces) {
      spaced = block;
      std::ranges::replace(spaced, '\t', kSpaces);
      block = spaced;
    }
    while (!block.empty() && status_.ok()) block.remove_prefix(ParseSome(block));
    // That is how much there is of a cell that goes on in the next block.
    CheckCellSize(parser_.entry_pos);
    return status_;
  }

  absl::Status Finish() {
    if (status_.ok() && csv_fini(&parser_, OnCell, OnRecord, this) != 0)
      Fail("a quote is never closed");
    return status_ == SeenEnough() ? absl::OkStatus() : status_;
  }

 private:
  // Takes a line, or what the block has of it.
  size_t ParseSome(std::string_view block) {
    if (is_between_rows_) {
      if (const size_t taken = SplitPlainLine(block); taken > 0) return taken;
      is_in_comment_ = block.starts_with("# ") || block.starts_with("##");
      csv_set_opts(&parser_, Options());
    }
    is_between_rows_ = false;
    const auto is_break = [](char byte) { return byte == '\n' || byte == '\r'; };
    const size_t end = std::ranges::find_if(block, is_break) - block.begin();
    Feed(block.substr(0, end));
    if (end == block.size()) return end;
    // A comment ends with its line, whatever quotes it has.
    if (is_in_comment_) csv_fini(&parser_, OnCell, nullptr, this);
    Feed(block.substr(end, 1));
    return end + 1;
  }

  // Most lines have no quote, and are cut several times faster here than byte by byte in libcsv.
  size_t SplitPlainLine(std::string_view block) {
    // A file whose lines end in CR alone must not be searched to the block's end for each.
    if (last_terminator_ == '\r') return 0;
    const size_t end = block.find('\n');
    if (end == std::string_view::npos) return 0;
    std::string_view line = block.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.find('"') != std::string_view::npos || line.find('\r') != std::string_view::npos)
      return 0;
    const auto is_padding = [this](char byte) {
      return byte == ' ' || (byte == '\t' && dialect_.delimiter != '\t');
    };
    for (bool has_more = !std::ranges::all_of(line, is_padding); has_more && status_.ok();) {
      const size_t size = std::min(line.find(dialect_.delimiter), line.size());
      if (size > 0 || dialect_.delimiter != kSpaces)
        AddCell(absl::string_view(line.data(), line.size()).substr(0, size));
      has_more = size < line.size();
      line.remove_prefix(has_more ? size + 1 : size);
    }
    EndRecord('\n');
    return end + 1;
  }

  void Feed(std::string_view text) {
    while (!text.empty()) {
      text.remove_prefix(csv_parse(&parser_, text.data(), text.size(), OnCell, OnRecord, this));
      if (text.empty()) return;
      if (parser_.quoted != 0) {
        Fail("a quote is out of place. Inside a quoted cell, a quote must be doubled");
        return;
      }
      // In a cell that did not start with one, a quote is text, as the inch mark in 12" pipe is.
      csv_set_opts(&parser_, Options() & ~CSV_STRICT);
      csv_parse(&parser_, &text.front(), 1, OnCell, OnRecord, this);
      csv_set_opts(&parser_, Options());
      text.remove_prefix(1);
    }
  }

  unsigned char Options() const {
    const int strictness = record_.line >= dialect_.strict_from_line && !is_in_comment_
                               ? CSV_STRICT | CSV_STRICT_FINI
                               : 0;
    return static_cast<unsigned char>(strictness | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  }

  // Between two spaces, libcsv sees a cell that is empty and has no quotes.
  static void OnCell(void* bytes, size_t size, void* self) {
    auto& parser = *static_cast<CsvParser*>(self);
    if (bytes == nullptr && parser.dialect_.delimiter == kSpaces) return;
    const absl::string_view cell(bytes == nullptr ? "" : static_cast<const char*>(bytes), size);
    parser.AddCell(cell);
    parser.inner_line_breaks_ += std::ranges::count(cell, '\n');
  }

  static void OnRecord(int terminator, void* self) {
    static_cast<CsvParser*>(self)->EndRecord(terminator);
  }

  void CheckCellSize(size_t bytes) {
    if (bytes > kMaxCellBytes)
      Fail("a cell is over the limit of 1 MiB. Perhaps a quote is never closed",
           inner_line_breaks_);
  }

  void AddCell(absl::string_view cell) {
    CheckCellSize(cell.size());
    row_bytes_ += cell.size();
    if (row_bytes_ > kMaxRowBytes) Fail("the row is over the limit of " + Mebibytes(kMaxRowBytes));
    if (cell_count_ == kMaxCells) {
      Fail(fmt::format("the row is over the limit of {}", Counted(kMaxCells, "cell")));
      return;
    }
    if (!cell.empty() && (cell.front() <= ' ' || cell.back() <= ' '))
      cell = absl::StripAsciiWhitespace(cell);
    // The last record's strings keep their memory.
    if (cell_count_ == record_.cells.size()) record_.cells.emplace_back();
    std::string& own = record_.cells[cell_count_++];
    own.clear();
    own.append(cell.data(), cell.size());
  }

  void EndRecord(int terminator) {
    const bool ends_crlf = last_terminator_ == '\r' && terminator == '\n' && cell_count_ == 0;
    last_terminator_ = terminator;
    is_between_rows_ = true;
    if (ends_crlf) return;
    record_.cells.resize(std::exchange(cell_count_, 0));
    if (status_.ok()) status_ = consume_(record_);
    record_.line += 1 + std::exchange(inner_line_breaks_, 0);
    // Or each column would keep the room of its longest cell.
    if (std::exchange(row_bytes_, 0) > kMaxCellBytes / 16) record_.cells.clear();
  }

  void Fail(std::string_view cause, size_t lines_further = 0) {
    status_.Update(BadInput("{}: {}", LineOf(path_, record_.line + lines_further), cause));
  }

  const std::string& path_;
  Dialect dialect_;
  const RecordReader& consume_;
  csv_parser parser_{};
  Record record_;
  size_t cell_count_ = 0;
  size_t row_bytes_ = 0;
  size_t inner_line_breaks_ = 0;
  int last_terminator_ = 0;
  bool is_between_rows_ = true;
  bool is_in_comment_ = false;
  absl::Status status_;
};

}  // namespace

bool Record::IsEmpty() const { return std::ranges::all_of(cells, &std::string::empty); }

absl::Status ReadCsv(TextSource& source, Pass pass, const Dialect& dialect,
                     const RecordReader& consume) {
  CsvParser parser(source.path(), dialect, consume);
  KGP_RETURN_IF_ERROR(
      source.Read(pass, [&](std::string_view block) { return parser.Parse(block); }));
  return parser.Finish();
}

}  // namespace kgp
