#include "client/io/notation.h"

#include <algorithm>
#include <bitset>

#include "client/io/cells.h"
#include "client/io/dates.h"
#include "client/io/numbers.h"

namespace kgp {
namespace {

// Enough for a majority to outvote a slip.
constexpr size_t kRowsPerVerdict = 1000;

constexpr std::array<std::string_view, kDateOrders.size()> kOrderNames = {"dmy", "mdy", "ymd"};

using Orders = std::bitset<kDateOrders.size()>;

// What some cells say.
struct Evidence {
  // The training file's, which is plausible for any date.
  std::optional<DateOrder> usual_order;
  // Numbers that have just one reading, such as 1.5 and 1.234,5.
  size_t points = 0;
  size_t commas = 0;
  // Such as 1,234 and 1.234.
  bool has_doubtful_comma = false;
  bool has_doubtful_point = false;
  // Those under which every date is one.
  Orders orders = Orders().set();
  bool has_doubtful_date = false;
  size_t values = 0;
  size_t texts = 0;

  void Add(const std::string& cell) {
    if (IsMissingValue(cell)) return;
    ++(HasDigit(cell) && (AddNumber(cell) || AddDate(cell)) ? values : texts);
  }

  bool AddNumber(const std::string& cell) {
    const std::optional<Amount> with_point = ParseAmount(cell, '.');
    if (cell.find_first_of(".,") == std::string::npos) return with_point.has_value();
    const std::optional<Amount> with_comma = ParseAmount(cell, ',');
    if (with_point && with_comma) {
      (cell.find(',') != std::string::npos ? has_doubtful_comma : has_doubtful_point) |=
          with_point != with_comma;
    } else if (with_point || with_comma) {
      ++(with_point ? points : commas);
    }
    return with_point || with_comma;
  }

  bool AddDate(const std::string& cell) {
    Orders own;
    std::optional<double> first;
    for (size_t index = 0; index < kDateOrders.size(); ++index) {
      const DateOrder order = kDateOrders.at(index);
      const std::optional<double> date =
          order == usual_order || IsPlausible(cell, order) ? ParseDate(cell, order) : std::nullopt;
      own[index] = date.has_value();
      if (!first) first = date;
      has_doubtful_date |= date && date != first;
    }
    Narrow(own);
    return own.any();
  }

  // A date that contradicts the earlier ones is an error when its turn comes.
  void Narrow(Orders others) {
    if ((orders & others).any()) orders &= others;
  }

  void Merge(const Evidence& column) {
    if (column.values <= column.texts) return;
    points += column.points;
    commas += column.commas;
    has_doubtful_comma |= column.has_doubtful_comma;
    has_doubtful_point |= column.has_doubtful_point;
    has_doubtful_date |= column.has_doubtful_date;
    Narrow(column.orders);
  }
};

class Survey {
 public:
  Survey(const Layout& layout, const std::vector<Choice>& choices, const FileOptions& options)
      : layout_(layout),
        options_(options),
        columns_(layout.names.size(), {options.precedent.notation.date_order}),
        is_chosen_(columns_.size()) {
    for (const Choice& choice : choices) {
      if (HoldsValues(choice.reading)) is_chosen_[choice.column] = true;
    }
  }

  absl::Status Add(const Record& row) {
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (!IsAmong(row.cells[column], options_.missing)) columns_[column].Add(row.cells[column]);
    }
    return ++rows_ % kRowsPerVerdict == 0 && IsSettled() ? SeenEnough() : absl::OkStatus();
  }

  Notation Verdict() const {
    const Evidence chosen = Merged(true);
    const Evidence others = Merged(false);
    Notation notation{options_.decimal_mark, options_.date_order};
    if (!notation.decimal_mark && chosen.points + chosen.commas > 0)
      notation.decimal_mark = chosen.points >= chosen.commas ? '.' : ',';
    if (!notation.decimal_mark) GuessMark(chosen, others, notation);
    if (!notation.date_order) notation.date_order = OrderOf(chosen, others);
    return notation;
  }

 private:
  Evidence Merged(bool are_chosen) const {
    Evidence merged;
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (is_chosen_[column] == are_chosen) merged.Merge(columns_[column]);
    }
    return merged;
  }

  bool IsSettled() const {
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (is_chosen_[column] && columns_[column].values + columns_[column].texts == 0) return false;
    }
    const Evidence chosen = Merged(true);
    return (options_.decimal_mark || chosen.points != chosen.commas) &&
           (options_.date_order || !chosen.has_doubtful_date || chosen.orders.count() == 1);
  }

  std::optional<DateOrder> OrderOf(const Evidence& chosen, const Evidence& others) const {
    Evidence all = chosen;
    all.Narrow(others.orders);
    if (const std::optional<DateOrder> usual = options_.precedent.notation.date_order) {
      if (all.orders[static_cast<size_t>(*usual)]) return usual;
      // Unused columns alone speak against the training file, so a doubtful date needs the flag.
      if (chosen.orders[static_cast<size_t>(*usual)] && chosen.has_doubtful_date)
        return std::nullopt;
    }
    for (size_t index = 0; index < kDateOrders.size(); ++index) {
      if (all.orders == Orders().set(index)) return kDateOrders.at(index);
    }
    return std::nullopt;
  }

  void GuessMark(const Evidence& chosen, const Evidence& others, Notation& notation) const {
    std::optional<char> of_others;
    if ((others.points > 0) != (others.commas > 0)) of_others = others.points > 0 ? '.' : ',';
    // Where 1.234 may mean a thousand and more, spreadsheets write semicolons or tabs.
    const bool may_have_commas = layout_.delimiter == ';' || layout_.delimiter == '\t';
    notation.decimal_mark = options_.precedent.notation.decimal_mark;
    if (notation.decimal_mark) {
      const bool is_disputed =
          of_others ? of_others != notation.decimal_mark
                    : layout_.delimiter == (notation.decimal_mark == '.' ? ';' : ',');
      notation.is_mark_in_doubt =
          is_disputed && (chosen.has_doubtful_comma || chosen.has_doubtful_point);
    } else if (of_others) {
      notation.decimal_mark = of_others;
    } else if (!chosen.has_doubtful_comma && !may_have_commas) {
      notation.decimal_mark = '.';
      notation.is_mark_assumed = true;
    }
  }

  const Layout& layout_;
  const FileOptions& options_;
  std::vector<Evidence> columns_;
  std::vector<bool> is_chosen_;
  size_t rows_ = 0;
};

}  // namespace

absl::StatusOr<Notation> FindNotation(Sheet& sheet, const std::vector<Choice>& choices,
                                      const FileOptions& options, size_t most_rows) {
  if (sheet.layout().delimiter == kSparse)
    return Notation{.decimal_mark = '.', .is_mark_assumed = true};
  return FindNotation(sheet.layout(), choices, options, [&](const RecordReader& survey) {
    const auto add = [&](const Record& row) {
      return most_rows-- > 0 ? survey(row) : SeenEnough();
    };
    return sheet.ForEachRow(Pass::kMoreFollow, add).status();
  });
}

absl::StatusOr<Notation> FindNotation(
    const Layout& layout, const std::vector<Choice>& choices, const FileOptions& options,
    const std::function<absl::Status(const RecordReader&)>& for_each_row) {
  Survey survey(layout, choices, options);
  KGP_RETURN_IF_ERROR(for_each_row([&survey](const Record& row) { return survey.Add(row); }));
  return survey.Verdict();
}

v1::Notation NotationToProto(const Notation& notation) {
  v1::Notation message;
  if (notation.decimal_mark && !notation.is_mark_assumed)
    message.set_decimal_mark(std::string(1, *notation.decimal_mark));
  if (notation.date_order)
    message.set_date_order(std::string(kOrderNames.at(static_cast<size_t>(*notation.date_order))));
  return message;
}

Notation NotationFromProto(const v1::Notation& message) {
  Notation notation;
  if (message.decimal_mark() == "." || message.decimal_mark() == ",")
    notation.decimal_mark = message.decimal_mark().front();
  for (const DateOrder order : kDateOrders) {
    if (message.date_order() == kOrderNames.at(static_cast<size_t>(order)))
      notation.date_order = order;
  }
  return notation;
}

}  // namespace kgp
