// OpenDocument spreadsheets. Each cell states its own type, and equal rows and cells are stored
// once.
#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>

#include "client/io/dates.h"
#include "client/io/numbers.h"
#include "client/io/workbook_formats.h"
#include "common/base/text.h"

namespace kgp {
namespace {

// For an ISO 8601 duration, such as PT12H30M00S or -P1DT2H.
std::optional<double> SecondsOf(std::string_view text) {
  constexpr std::array<std::pair<char, double>, 4> kDesignators = {
      {{'D', 86'400}, {'H', 3600}, {'M', 60}, {'S', 1}}};
  const double sign = text.starts_with('-') ? -1 : 1;
  if (sign < 0) text.remove_prefix(1);
  if (!text.starts_with('P')) return std::nullopt;
  text.remove_prefix(1);
  double seconds = 0;
  for (const auto& [letter, length] : kDesignators) {
    if (text.starts_with('T')) text.remove_prefix(1);
    const size_t end = text.find(letter);
    if (end == std::string_view::npos) continue;
    const std::optional<double> count = ParseNumber(text.substr(0, end));
    if (!count) return std::nullopt;
    seconds += *count * length;
    text.remove_prefix(end + 1);
  }
  return text.empty() ? std::optional(sign * seconds) : std::nullopt;
}

// Nothing for a text, or for a value that is not of its type.
std::optional<BookCell> TypedCell(const XmlTag& tag) {
  const auto as = [](BookCell::Kind kind, std::optional<double> value) {
    return value ? std::optional(BookCell{.value = *value, .kind = kind}) : std::nullopt;
  };
  const std::string_view type = tag.Get("value-type", ":office:");
  if (type == "float" || type == "currency")
    return as(BookCell::Kind::kNumber, ParseNumber(tag.Get("value")));
  if (type == "percentage") return as(BookCell::Kind::kPercent, ParseNumber(tag.Get("value")));
  if (type == "date")
    return as(BookCell::Kind::kDate, ParseDate(tag.Get("date-value"), DateOrder::kYearFirst));
  if (type == "time") return as(BookCell::Kind::kSeconds, SecondsOf(tag.Get("time-value")));
  if (type == "boolean") return as(BookCell::Kind::kBoolean, tag.IsTrue("boolean-value") ? 1 : 0);
  return std::nullopt;
}

// Any more would lie outside the sheet, and sums of these cannot overflow.
size_t Repeats(const XmlTag& tag, std::string_view attribute) {
  return std::clamp<size_t>(tag.Count(attribute).value_or(1), 1, kSheetRows + 1);
}

class OdsContent : public XmlReader {
 public:
  OdsContent(Workbook& book, const std::string& wanted) : book_(book), wanted_(wanted) {}

  absl::Status Open(const XmlTag& tag) override {
    const std::string_view name = tag.name();
    if (skipped_ > 0) {
      ++skipped_;
    } else if (cell_) {
      return OpenInCell(tag, *cell_);
    } else if (sheet_ != nullptr) {
      OpenInSheet(tag);
    } else if (name == "style") {
      style_ = tag.Get("name");
    } else if (name == "table-properties" && tag.Get("display") == "false") {
      KGP_RETURN_IF_ERROR(book_.AddText(style_).status());
      hidden_styles_.insert(style_);
    } else if (name == "dde-links") {
      skipped_ = 1;
    } else if (name == "table") {
      return OpenSheet(tag);
    }
    return absl::OkStatus();
  }

  absl::Status Text(std::string_view piece) override {
    return skipped_ == 0 && cell_ && cell_->is_in_paragraph ? AppendToCell(cell_->shown, piece)
                                                            : absl::OkStatus();
  }

  absl::Status Close(std::string_view name) override {
    if (skipped_ > 0) {
      --skipped_;
    } else if (cell_) {
      if (name == "p") cell_->is_in_paragraph = false;
      if (!IsCell(name)) return absl::OkStatus();
      const OpenCell closed = std::move(*cell_);
      cell_.reset();
      return CloseCell(closed);
    } else if (sheet_ != nullptr && name == "table-row") {
      return CloseRow();
    } else if (name == "table") {
      sheet_ = nullptr;
    }
    return absl::OkStatus();
  }

 private:
  struct OpenCell {
    std::optional<BookCell> typed;
    size_t repeats = 1;
    size_t height = 1;
    bool has_type = false;
    bool has_formula = false;
    bool is_total = false;
    bool is_error = false;
    std::string stated;
    std::string shown;
    bool has_paragraph = false;
    bool is_in_paragraph = false;
  };

  static bool IsCell(std::string_view name) {
    return name == "table-cell" || name == "covered-table-cell";
  }

  absl::Status OpenSheet(const XmlTag& tag) {
    const bool is_hidden = hidden_styles_.contains(std::string(tag.Get("style-name")));
    KGP_ASSIGN_OR_RETURN(BookSheet * sheet, book_.AddSheet(tag.Get("name"), is_hidden));
    sheet_ = IsWanted(*sheet, wanted_) ? sheet : nullptr;
    skipped_ = sheet_ == nullptr ? 1 : 0;
    row_ = 0;
    return absl::OkStatus();
  }

  void OpenInSheet(const XmlTag& tag) {
    const std::string_view name = tag.name();
    if (IsCell(name)) {
      const std::string_view formula = tag.Get("formula");
      cell_ = OpenCell{.typed = TypedCell(tag),
                       .repeats = Repeats(tag, "number-columns-repeated"),
                       .height = Repeats(tag, "number-rows-spanned"),
                       .has_type = !tag.Get("value-type").empty(),
                       .has_formula = !formula.empty(),
                       .is_total = IsTotalFormula(formula, row_, column_),
                       .is_error = tag.Get("value-type", ":calcext:") == "error",
                       .stated = std::string(tag.Get("string-value"))};
      return;
    }
    // A chart among the shapes has a table of its own.
    if (name == "shapes") skipped_ = 1;
    const std::string_view visibility = tag.Get("visibility");
    sheet_->has_hidden_cells |= visibility == "collapse" || visibility == "filter";
    if (name == "table-row") {
      row_repeats_ = Repeats(tag, "number-rows-repeated");
      column_ = 0;
    }
  }

  absl::Status OpenInCell(const XmlTag& tag, OpenCell& cell) {
    const std::string_view name = tag.name();
    std::string& shown = cell.shown;
    if (!cell.is_in_paragraph) {
      // Comments and drawings are not the cell's text.
      cell.is_in_paragraph = name == "p";
      cell.has_paragraph |= name == "p";
      skipped_ = name == "p" ? 0 : 1;
      return AppendToCell(shown, name == "p" && !shown.empty() ? "\n" : "");
    }
    if (name == "s")
      return AppendToCell(shown, std::string(std::min(Repeats(tag, "c"), kSheetColumns), ' '));
    if (name == "tab") return AppendToCell(shown, "\t");
    return AppendToCell(shown, name == "line-break" ? "\n" : "");
  }

  absl::StatusOr<BookCell> ValueOf(const OpenCell& open) {
    // Some programs store an error as the number 0, and only show it. A narrow cell shows ###.
    const bool shows_error =
        open.shown.starts_with("Err:") ||
        (open.shown.size() > 1 && open.shown[0] == '#' && absl::ascii_isupper(open.shown[1]));
    const bool is_error = open.is_error || (open.has_formula && shows_error);
    if (open.typed && !is_error) {
      // LibreOffice stores a boolean of an unformatted cell as a number.
      const bool shows_truth = open.shown == (open.typed->value != 0 ? "TRUE" : "FALSE");
      if (!shows_truth) return *open.typed;
      return BookCell{.value = open.typed->value != 0 ? 1.0 : 0.0,
                      .kind = BookCell::Kind::kBoolean};
    }
    // An empty text as a result still has its paragraph or its type.
    if (open.has_formula && !open.has_type && !open.has_paragraph)
      return BookCell{.kind = BookCell::Kind::kUncomputed};
    KGP_ASSIGN_OR_RETURN(BookCell cell,
                         book_.AddText(open.stated.empty() ? open.shown : open.stated));
    if (is_error && cell.kind == BookCell::Kind::kText) cell.kind = BookCell::Kind::kError;
    return cell;
  }

  absl::Status CloseCell(const OpenCell& open) {
    const size_t first = std::exchange(column_, column_ + open.repeats);
    BookCell cell;
    if (open.has_type || open.has_formula || open.has_paragraph) {
      KGP_ASSIGN_OR_RETURN(cell, ValueOf(open));
    }
    if (cell.kind == BookCell::Kind::kEmpty) return absl::OkStatus();
    if (column_ > kSheetColumns)
      return DamagedWorkbook(fmt::format("a cell lies outside the sheet {}", Quoted(sheet_->name)));
    cell.is_total = open.is_total;
    for (size_t column = first; column < column_; ++column) {
      cell.column = static_cast<uint16_t>(column);
      cells_.push_back(cell);
    }
    return book_.AddTallCell(*sheet_, {row_, first, row_ + open.height - 1});
  }

  absl::Status CloseRow() {
    const size_t first = std::exchange(row_, row_ + row_repeats_);
    KGP_RETURN_IF_ERROR(book_.CheckRoomFor(row_repeats_ * cells_.size()));
    for (size_t row = first; row < row_ && !cells_.empty(); ++row) {
      for (const BookCell& cell : cells_)
        KGP_RETURN_IF_ERROR(book_.AddCell(*sheet_, row, cell.column, cell));
    }
    cells_.clear();
    return absl::OkStatus();
  }

  Workbook& book_;
  const std::string& wanted_;
  std::string style_;
  std::set<std::string> hidden_styles_;
  // The open tags of what is being passed over.
  size_t skipped_ = 0;
  BookSheet* sheet_ = nullptr;
  size_t row_ = 0;
  size_t row_repeats_ = 1;
  size_t column_ = 0;
  // Of the open row.
  std::vector<BookCell> cells_;
  std::optional<OpenCell> cell_;
};

// With a password, the archive is whole and its parts are encrypted.
class PasswordCheck : public XmlReader {
 public:
  absl::Status Open(const XmlTag& tag) override {
    has_password_ |= tag.name() == "encryption-data";
    return absl::OkStatus();
  }

  bool has_password() const { return has_password_; }

 private:
  bool has_password_ = false;
};

}  // namespace

absl::StatusOr<Workbook> ReadOds(WorkbookArchive& archive, const std::string& wanted) {
  Workbook book;
  OdsContent content(book, wanted);
  absl::Status status = archive.Read("content.xml", content);
  if (status.ok()) return book;
  PasswordCheck check;
  archive.Read("META-INF/manifest.xml", check).IgnoreError();
  if (check.has_password()) return BadInput("the workbook has a password. Save a copy without one");
  return status;
}

}  // namespace kgp
