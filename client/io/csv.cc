#include "client/io/csv.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include <absl/strings/ascii.h>

#include "client/io/file_options.h"
#include "common/base/text.h"

namespace kgp {
namespace {

constexpr size_t kMaxCellBytes = size_t{1} << 20;
constexpr size_t kMaxCells = 100'000;
constexpr size_t kMaxRowBytes = size_t{16} << 20;

// Cuts text into records as RFC 4180 has them, and allows padding around a cell. In a cell that did
// not start with one, a quote is text, as the inch mark in 12" pipe is.
class CsvParser {
 public:
  CsvParser(const std::string& path, const Dialect& dialect, const RecordReader& consume)
      : path_(path), dialect_(dialect), consume_(consume) {}

  absl::Status Parse(std::string_view block) {
    std::string spaced;
    if (dialect_.delimiter == kSpaces) {
      spaced = block;
      std::ranges::replace(spaced, '\t', kSpaces);
      block = spaced;
    }
    while (!block.empty() && status_.ok()) {
      const size_t taken = opening_.empty() ? SplitPlainLine(block) : 0;
      if (taken == 0) Take(block.front());
      block.remove_prefix(std::max<size_t>(taken, 1));
    }
    // That is how much there is of a cell that goes on in the next block.
    CheckCellSize(cell_.size());
    return status_;
  }

  absl::Status Finish() {
    if (place_ == Place::kInQuotes && IsStrict()) Fail("a quote is never closed");
    if (status_.ok() && (place_ != Place::kBeforeCell || cell_count_ > 0)) EndCell('\n');
    return status_ == SeenEnough() ? absl::OkStatus() : status_;
  }

 private:
  enum class Place : uint8_t { kBeforeCell, kInBareCell, kInQuotes, kAfterQuote };

  static bool IsBreak(char byte) { return byte == '\n' || byte == '\r'; }
  bool EndsCell(char byte) const { return byte == dialect_.delimiter || IsBreak(byte); }
  bool IsPadding(char byte) const { return byte == ' ' || (byte == '\t' && !EndsCell(byte)); }
  bool IsComment() const { return opening_ == "# " || opening_ == "##"; }
  bool IsStrict() const { return record_.line >= dialect_.strict_from_line && !IsComment(); }

  void Take(char byte) {
    if (opening_.size() < 2) opening_ += byte;
    // A comment ends with its line, whatever quotes it has.
    if (place_ == Place::kInQuotes ? IsBreak(byte) && IsComment() : EndsCell(byte)) {
      EndCell(byte);
      return;
    }
    if (place_ == Place::kBeforeCell) {
      if (IsPadding(byte)) return;
      place_ = byte == '"' && dialect_.has_quotes ? Place::kInQuotes : Place::kInBareCell;
      if (place_ == Place::kInQuotes) return;
    } else if (place_ == Place::kInQuotes && byte == '"') {
      place_ = Place::kAfterQuote;
      last_quote_ = cell_.size();
    } else if (place_ == Place::kAfterQuote && !IsPadding(byte)) {
      if (byte == '"' && cell_.size() == last_quote_ + 1) {
        place_ = Place::kInQuotes;
        return;
      }
      if (IsStrict())
        Fail("a quote is out of place. Inside a quoted cell, a quote must be doubled");
      place_ = Place::kInBareCell;
    }
    cell_ += byte;
  }

  void EndCell(char terminator) {
    if (place_ == Place::kAfterQuote) cell_.resize(last_quote_);
    // Nothing lies between two spaces, or on a blank line.
    const bool is_absent =
        place_ == Place::kBeforeCell &&
        (dialect_.delimiter == kSpaces || (IsBreak(terminator) && cell_count_ == 0));
    if (!is_absent) AddCell(cell_);
    inner_line_breaks_ += std::ranges::count(cell_, '\n');
    cell_.clear();
    place_ = Place::kBeforeCell;
    if (IsBreak(terminator)) EndRecord(terminator);
  }

  // Most lines have no quote, and are cut several times faster here than byte by byte.
  size_t SplitPlainLine(std::string_view block) {
    // A file whose lines end in CR alone must not be searched to the block's end for each.
    if (last_terminator_ == '\r') return 0;
    const size_t end = block.find('\n');
    if (end == std::string_view::npos) return 0;
    std::string_view line = block.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.find('"') != std::string_view::npos || line.find('\r') != std::string_view::npos)
      return 0;
    const bool is_blank = std::ranges::all_of(line, [this](char byte) { return IsPadding(byte); });
    for (bool has_more = !is_blank; has_more && status_.ok();) {
      const size_t size = std::min(line.find(dialect_.delimiter), line.size());
      if (size > 0 || dialect_.delimiter != kSpaces)
        AddCell(absl::string_view(line.data(), line.size()).substr(0, size));
      has_more = size < line.size();
      line.remove_prefix(has_more ? size + 1 : size);
    }
    EndRecord('\n');
    return end + 1;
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

  void EndRecord(char terminator) {
    const bool ends_crlf = last_terminator_ == '\r' && terminator == '\n' && cell_count_ == 0;
    last_terminator_ = terminator;
    opening_.clear();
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
  Place place_ = Place::kBeforeCell;
  // The record's first two bytes, as far as they have come.
  std::string opening_;
  std::string cell_;
  // Where in `cell_` the quote stands that may be the closing one.
  size_t last_quote_ = 0;
  Record record_;
  size_t cell_count_ = 0;
  size_t row_bytes_ = 0;
  size_t inner_line_breaks_ = 0;
  char last_terminator_ = 0;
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
