#include "client/binding/frames.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "client/io/arrow_stream.h"
#include "client/io/frame_cells.h"
#include "client/io/frame_stream.h"

namespace kgp {
namespace {

namespace py = pybind11;
using Kind = FrameColumn::Kind;

template <typename Number>
using Array = py::array_t<Number, py::array::forcecast>;

FrameColumn& AddColumn(Frame& frame, Kind kind, py::ssize_t rows) {
  if (std::cmp_not_equal(rows, frame.lines.size()))
    throw py::value_error("a column does not have an entry for each row");
  FrameColumn& column = frame.columns.emplace_back(FrameColumn{kind});
  column.values.reserve(frame.lines.size());
  return column;
}

void AddNumbers(Frame& frame, const Array<double>& matrix, bool are_booleans) {
  const auto cells = matrix.unchecked<2>();
  const size_t first = frame.columns.size();
  for (py::ssize_t column = 0; column < cells.shape(1); ++column)
    AddColumn(frame, are_booleans ? Kind::kBooleans : Kind::kNumbers, cells.shape(0));
  for (py::ssize_t row = 0; row < cells.shape(0); ++row) {
    for (py::ssize_t column = 0; column < cells.shape(1); ++column)
      frame.columns[first + column].values.push_back(cells(row, column));
  }
}

// The least number is NumPy's NaT.
void AddTimes(Frame& frame, const Array<int64_t>& array, int64_t ticks_in_second, bool are_spans) {
  const auto ticks = array.unchecked<1>();
  FrameColumn& column = AddColumn(frame, are_spans ? Kind::kNumbers : Kind::kDates, ticks.shape(0));
  if (are_spans) column.unit = "s";
  for (py::ssize_t row = 0; row < ticks.shape(0); ++row) {
    double& value = column.values.emplace_back(NAN);
    if (ticks(row) == INT64_MIN) continue;
    value = are_spans ? static_cast<double>(ticks(row)) / static_cast<double>(ticks_in_second)
                      : DaysOf(ticks(row), ticks_in_second);
  }
}

// One column of an array of objects.
class ObjectColumn {
 public:
  ObjectColumn(const py::array& matrix, py::ssize_t column, const py::tuple& gaps)
      : matrix_(matrix), column_(column), gaps_(gaps) {}

  // Absent if a cell is of none of Python's plain types.
  std::optional<Kind> FindKind() const {
    size_t booleans = 0;
    size_t numbers = 0;
    size_t strings = 0;
    bool has_large = false;
    for (py::ssize_t row = 0; row < matrix_.shape(0); ++row) {
      PyObject* cell = At(row);
      if (IsGap(cell)) continue;
      if (PyUnicode_Check(cell)) {
        ++strings;
      } else if (PyBool_Check(cell)) {
        ++booleans;
      } else if (PyFloat_Check(cell) || PyLong_Check(cell)) {
        ++numbers;
        has_large |= PyLong_Check(cell) && !IsExact(cell);
      } else {
        return std::nullopt;
      }
    }
    if (has_large || (strings > 0 && numbers + booleans > 0)) return Kind::kTyped;
    if (strings > 0) return Kind::kStrings;
    return booleans > 0 && numbers == 0 ? Kind::kBooleans : Kind::kNumbers;
  }

  void Fill(FrameColumn& column) const {
    std::unordered_map<std::string, size_t> places;
    for (py::ssize_t row = 0; row < matrix_.shape(0); ++row) {
      PyObject* cell = At(row);
      double& value = column.values.emplace_back(NAN);
      if (IsGap(cell)) continue;
      if (column.kind < Kind::kStrings) {
        value = PyFloat_AsDouble(cell);
        continue;
      }
      const auto [entry, is_new] = places.try_emplace(TextOf(cell), places.size());
      if (is_new) column.texts.push_back(entry->first);
      value = static_cast<double>(entry->second);
    }
  }

 private:
  PyObject* At(py::ssize_t row) const {
    return *static_cast<PyObject* const*>(matrix_.data(row, column_));
  }

  bool IsGap(PyObject* cell) const {
    if (cell == nullptr) return true;
    if (PyFloat_Check(cell)) return std::isnan(PyFloat_AS_DOUBLE(cell));
    const std::span gaps(PySequence_Fast_ITEMS(gaps_.ptr()), gaps_.size());
    return std::ranges::count(gaps, cell) > 0;
  }

  static bool IsExact(PyObject* whole) {
    int overflow = 0;
    const int64_t value = PyLong_AsLongLongAndOverflow(whole, &overflow);
    return overflow == 0 && value >= -kMostExactInteger && value <= kMostExactInteger;
  }

  // 1.0 is "1".
  static std::string TextOf(PyObject* cell) {
    if (PyFloat_Check(cell)) return fmt::to_string(PyFloat_AS_DOUBLE(cell) + 0.0);
    return py::str(py::handle(cell));
  }

  const py::array& matrix_;
  py::ssize_t column_;
  const py::tuple& gaps_;
};

void AddObjects(Frame& frame, const py::array& matrix, const py::tuple& gaps, bool were_typed,
                const std::function<void(py::ssize_t)>& add_other) {
  if (matrix.ndim() != 2 || matrix.dtype().kind() != 'O')
    throw py::type_error("a matrix of objects is needed");
  for (py::ssize_t place = 0; place < matrix.shape(1); ++place) {
    const ObjectColumn column(matrix, place, gaps);
    if (const std::optional<Kind> kind = column.FindKind()) {
      column.Fill(AddColumn(frame, were_typed && kind == Kind::kStrings ? Kind::kTyped : *kind,
                            matrix.shape(0)));
    } else {
      add_other(place);
    }
  }
}

std::shared_ptr<Frame> FrameOfCapsule(const py::capsule& capsule) {
  auto* stream =
      static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (stream == nullptr) throw py::error_already_set();
  if (stream->release == nullptr) throw py::value_error("its Arrow stream has been read already");
  absl::StatusOr<Frame> frame;
  {
    // The producer's own threads may need the lock.
    const py::gil_scoped_release release;
    frame = FrameOfArrowStream(*stream);
  }
  if (!frame.ok()) throw py::value_error(MessageOf(frame.status()));
  return std::make_shared<Frame>(*std::move(frame));
}

// Numbers as they are, and all else as text.
py::list CellsOf(const Frame& frame, size_t place) {
  const FrameCells cells(frame.columns.at(place), {});
  py::list list;
  for (size_t row = 0; row < frame.lines.size(); ++row) {
    const bool is_number = cells.column().kind == Kind::kNumbers || std::isnan(cells.ValueAt(row));
    list.append(is_number ? py::cast(cells.ValueAt(row)) : py::cast(cells.TextAt(row)));
  }
  return list;
}

}  // namespace

void DefineFrame(py::module_& module) {
  module.attr("frame_folder") = kFrameFolder;
  module.attr("first_line_of_frame") = kFirstLineOfFrame;
  py::class_<Frame, std::shared_ptr<Frame>> frame(module, "Frame");
  frame.def(py::init([](size_t rows) { return FrameWith({}, rows, "a data frame"); }));
  frame.def_static("of_arrow", FrameOfCapsule);
  frame.def("__len__", [](const Frame& self) { return self.lines.size(); });
  frame.def_property(
      "names", [](const Frame& self) { return self.layout.names; },
      [](Frame& self, std::vector<std::string> names) {
        if (names.size() != self.columns.size()) throw py::value_error("each column needs a name");
        self.layout.names = std::move(names);
      });
  frame.def("is_category", [](const Frame& self, size_t place) {
    return self.columns.at(place).kind == Kind::kLabels;
  });
  frame.def("cells", CellsOf);
  frame.def("add_numbers", AddNumbers);
  frame.def("add_times", AddTimes);
  frame.def("add_objects", AddObjects);
  frame.def("write", [](const Frame& self, int descriptor) {
    const py::gil_scoped_release release;
    if (const absl::Status status = WriteFrame(self, descriptor); !status.ok())
      throw std::runtime_error(MessageOf(status));
  });
}

}  // namespace kgp
