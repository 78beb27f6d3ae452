// Office Open XML, as ECMA-376 has it.
#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include "client/io/dates.h"
#include "client/io/numbers.h"
#include "client/io/workbook_formats.h"
#include "client/io/workbook_styles.h"
#include "common/base/text.h"

namespace kgp {
namespace {

constexpr size_t kMostLinks = 100'000;
constexpr size_t kLongestLink = 1000;

// What the sheets share.
struct XlsxContext {
  std::vector<BookCell> strings;
  std::vector<BookCell::Kind> styles;
  bool counts_from_1904 = false;
  // The writer asks for every formula to be computed on opening.
  bool awaits_computing = false;
};

// The parts that one part refers to.
class Links : public XmlReader {
 public:
  explicit Links(std::filesystem::path folder) : folder_(std::move(folder)) {}

  absl::Status Open(const XmlTag& tag) override {
    if (tag.name() != "Relationship") return absl::OkStatus();
    const std::string_view type = tag.Get("Type");
    const std::string_view target = tag.Get("Target");
    const std::string_view id = tag.Get("Id");
    if (++count_ > kMostLinks || type.size() + target.size() + id.size() > kLongestLink)
      return DamagedWorkbook("its links are too many or too long");
    const std::string part = (folder_ / target).lexically_normal().relative_path();
    parts_[std::string(id)] = parts_[std::string(type.substr(type.rfind('/') + 1))] = part;
    return absl::OkStatus();
  }

  // By the link's id, or the last word of its type. Empty if there is none.
  std::string Part(const std::string& key) const {
    return parts_.contains(key) ? parts_.at(key) : "";
  }

 private:
  std::filesystem::path folder_;
  std::map<std::string, std::string> parts_;
  size_t count_ = 0;
};

class SheetList : public XmlReader {
 public:
  SheetList(Workbook& book, const Links& links, XlsxContext& context)
      : book_(book), links_(links), context_(context) {}

  absl::Status Open(const XmlTag& tag) override {
    if (tag.name() == "workbookPr") context_.counts_from_1904 |= tag.IsTrue("date1904");
    if (tag.name() == "calcPr") context_.awaits_computing = tag.IsTrue("fullCalcOnLoad");
    if (tag.name() != "sheet") return absl::OkStatus();
    const std::string_view state = tag.Get("state");
    KGP_ASSIGN_OR_RETURN(BookSheet * sheet,
                         book_.AddSheet(tag.Get("name"), !state.empty() && state != "visible"));
    parts_.emplace_back(sheet, links_.Part(std::string(tag.Get("id"))));
    return absl::OkStatus();
  }

  const std::vector<std::pair<BookSheet*, std::string>>& parts() const { return parts_; }

 private:
  Workbook& book_;
  const Links& links_;
  XlsxContext& context_;
  std::vector<std::pair<BookSheet*, std::string>> parts_;
};

// Gathers a text from its runs, without the phonetic guides beside them.
class RichText : public XmlReader {
 public:
  absl::Status Open(const XmlTag& tag) override {
    is_guide_ |= tag.name() == "rPh";
    is_open_ = tag.name() == "t" && !is_guide_;
    return absl::OkStatus();
  }

  absl::Status Close(std::string_view name) override {
    is_guide_ &= name != "rPh";
    is_open_ = false;
    return absl::OkStatus();
  }

  absl::Status Text(std::string_view piece) override {
    return is_open_ ? AppendToCell(text_, piece) : absl::OkStatus();
  }

  std::string Take() {
    return absl::StrReplaceAll(
        std::exchange(text_, {}),
        {{"_x000D_", "\r"}, {"_x000A_", "\n"}, {"_x0009_", "\t"}, {"_x005F_", "_"}});
  }

 private:
  std::string text_;
  bool is_open_ = false;
  bool is_guide_ = false;
};

class SharedStrings : public RichText {
 public:
  SharedStrings(Workbook& book, XlsxContext& context) : book_(book), context_(context) {}

  absl::Status Close(std::string_view name) override {
    if (name != "si") return RichText::Close(name);
    KGP_ASSIGN_OR_RETURN(context_.strings.emplace_back(), book_.AddText(Take()));
    return absl::OkStatus();
  }

 private:
  Workbook& book_;
  XlsxContext& context_;
};

// The row and the column, from 0, of a name such as "C5".
std::optional<std::pair<size_t, size_t>> PlaceOf(std::string_view name) {
  size_t column = 0;
  for (; !name.empty() && absl::ascii_isupper(name[0]) && column <= kSheetColumns;
       name.remove_prefix(1)) {
    column = (26 * column) + (name[0] - 'A' + 1);
  }
  size_t row = 0;
  if (column == 0 || !absl::SimpleAtoi({name.data(), name.size()}, &row) || row == 0)
    return std::nullopt;
  return std::pair(row - 1, column - 1);
}

class XlsxSheet : public RichText {
 public:
  XlsxSheet(Workbook& book, BookSheet& sheet, const XlsxContext& context)
      : book_(book), sheet_(sheet), context_(context) {}

  absl::Status Open(const XmlTag& tag) override {
    const std::string_view name = tag.name();
    if (name == "c") return OpenCell(tag);
    if (name == "v") target_ = &value_;
    if (name == "f") target_ = &formula_;
    has_value_ |= name == "v";
    has_formula_ |= name == "f";
    if (name == "row" || name == "col") sheet_.has_hidden_cells |= tag.IsTrue("hidden");
    if (name == "row") {
      // A row or a cell that does not say where it is follows the last.
      row_ = tag.Count("r").value_or(row_ + 2) - 1;
      column_ = SIZE_MAX;
    }
    return name == "mergeCell" ? Merge(tag.Get("ref")) : RichText::Open(tag);
  }

  absl::Status Text(std::string_view piece) override {
    return target_ == nullptr ? RichText::Text(piece) : AppendToCell(*target_, piece);
  }

  absl::Status Close(std::string_view name) override {
    target_ = nullptr;
    if (name != "c") return RichText::Close(name);
    KGP_ASSIGN_OR_RETURN(BookCell cell, Cell());
    cell.is_total = has_formula_ && IsTotalFormula(formula_, row_, column_);
    KGP_RETURN_IF_ERROR(book_.AddCell(sheet_, row_, column_, cell));
    if (has_formula_ && cell.kind != BookCell::Kind::kUncomputed) {
      has_computed_ |= value_ != "0";
      if (!has_computed_ && cell.kind != BookCell::Kind::kEmpty)
        zeros_.push_back(&sheet_.cells.back());
    }
    return absl::OkStatus();
  }

  // Some libraries store 0 for every formula, and leave the rest to a spreadsheet.
  void Finish() {
    if (!context_.awaits_computing || has_computed_) return;
    for (BookCell* cell : zeros_) cell->kind = BookCell::Kind::kUncomputed;
  }

 private:
  absl::Status OpenCell(const XmlTag& tag) {
    ++column_;
    if (const std::string_view name = tag.Get("r"); !name.empty()) {
      const auto place = PlaceOf(name);
      if (!place) return DamagedWorkbook(fmt::format("no cell is named {}", Quoted(name)));
      std::tie(row_, column_) = *place;
    }
    type_ = tag.Get("t");
    style_ = tag.Count("s").value_or(0);
    value_.clear();
    formula_.clear();
    has_value_ = has_formula_ = false;
    return absl::OkStatus();
  }

  absl::Status Merge(std::string_view range) {
    const size_t colon = range.find(':');
    const auto first = PlaceOf(range.substr(0, colon));
    const auto last = PlaceOf(range.substr(colon + 1));
    if (!first || !last) return DamagedWorkbook(fmt::format("{} is no range", Quoted(range)));
    return book_.AddTallCell(sheet_, {first->first, first->second, last->first});
  }

  absl::StatusOr<BookCell> Cell() {
    if (type_ == "inlineStr") return book_.AddText(Take() + value_);
    if (type_ == "str" && has_value_) return book_.AddText(value_);
    if (value_.empty())
      return BookCell{.kind = has_formula_ ? BookCell::Kind::kUncomputed : BookCell::Kind::kEmpty};
    if (type_ == "e") {
      KGP_ASSIGN_OR_RETURN(BookCell cell, book_.AddText(value_));
      if (cell.kind == BookCell::Kind::kText) cell.kind = BookCell::Kind::kError;
      return cell;
    }
    // LibreOffice writes a boolean as a formula.
    if (type_ == "b" || formula_ == "TRUE()" || formula_ == "FALSE()") {
      return BookCell{.value = value_ == "1" || value_ == "true" ? 1.0 : 0.0,
                      .kind = BookCell::Kind::kBoolean};
    }
    if (type_ == "d") {
      const std::optional<double> days = ParseDate(value_, DateOrder::kYearFirst);
      if (!days) return book_.AddText(value_);
      return BookCell{.value = *days, .kind = BookCell::Kind::kDate};
    }
    if (size_t place = 0; type_ == "s") {
      if (absl::SimpleAtoi(value_, &place) && place < context_.strings.size())
        return context_.strings[place];
      return DamagedWorkbook(fmt::format("the text of cell {} is lost", CellName(row_, column_)));
    }
    const std::optional<double> number = ParseNumber(value_);
    if (!number) return book_.AddText(value_);
    const bool has_style = style_ < context_.styles.size();
    return StyledCell(*number, has_style ? context_.styles[style_] : BookCell::Kind::kNumber,
                      context_.counts_from_1904);
  }

  Workbook& book_;
  BookSheet& sheet_;
  const XlsxContext& context_;
  // Each starts one before the first.
  size_t row_ = SIZE_MAX;
  size_t column_ = SIZE_MAX;
  std::string type_;
  size_t style_ = 0;
  std::string value_;
  std::string formula_;
  std::string* target_ = nullptr;
  bool has_value_ = false;
  bool has_formula_ = false;
  // Some formula has stored another value than 0.
  bool has_computed_ = false;
  std::vector<BookCell*> zeros_;
};

}  // namespace

absl::StatusOr<Workbook> ReadXlsx(WorkbookArchive& archive, const std::string& wanted) {
  Links package("/");
  KGP_RETURN_IF_ERROR(archive.Read("_rels/.rels", package));
  const std::filesystem::path main = package.Part("officeDocument");
  if (main.extension() != ".xml")
    return BadInput("it is a binary workbook, such as .xlsb. Save it as .xlsx");
  Links links("/" / main.parent_path());
  KGP_RETURN_IF_ERROR(
      archive.Read(main.parent_path() / "_rels" / (main.filename() += ".rels"), links));

  Workbook book;
  XlsxContext context;
  SheetList list(book, links, context);
  KGP_RETURN_IF_ERROR(archive.Read(main, list));
  if (const std::string part = links.Part("styles"); !part.empty()) {
    KGP_ASSIGN_OR_RETURN(context.styles, ReadStyles(archive, part));
  }
  if (const std::string part = links.Part("sharedStrings"); archive.Has(part)) {
    SharedStrings strings(book, context);
    KGP_RETURN_IF_ERROR(archive.Read(part, strings));
  }
  for (const auto& [sheet, part] : list.parts()) {
    if (!IsWanted(*sheet, wanted)) continue;
    XlsxSheet reader(book, *sheet, context);
    KGP_RETURN_IF_ERROR(archive.Read(part, reader));
    reader.Finish();
  }
  return book;
}

}  // namespace kgp
