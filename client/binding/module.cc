// kgp._native. client/python/kgp/_native.pyi has its types.
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "client/binding/frames.h"
#include "client/binding/loaded_model.h"
#include "client/io/cells.h"
#include "client/io/labels.h"
#include "client/output/diagnostics.h"
#include "common/base/files.h"
#include "common/base/version.h"
#include "common/linalg/blas.h"

namespace kgp {
namespace {

namespace py = pybind11;

// Lets Python's handlers run, so that Ctrl-C ends a long call. Their exception stays pending.
absl::Status CheckSignals() {
  const py::gil_scoped_acquire acquire;
  return PyErr_CheckSignals() == 0 ? absl::OkStatus() : absl::CancelledError();
}

// Other Python threads go on meanwhile.
auto Unlocked(const auto& work) {
  const py::gil_scoped_release release;
  return work();
}

template <typename Value>
Value OrRaise(absl::StatusOr<Value> result) {
  if (result.ok()) return *std::move(result);
  if (PyErr_Occurred() != nullptr) throw py::error_already_set();
  const std::string diagnostic = DiagnosticJson(DiagnosticOf(result.status()))
                                     .dump(-1, ' ', false, Json::error_handler_t::replace);
  py::set_error(py::module_::import("kgp._native").attr("Refusal"), diagnostic.c_str());
  throw py::error_already_set();
}

// A matrix, which takes over the values, and the diagnostics as JSON.
py::tuple AnswerOf(const auto& work) {
  Answer answer = OrRaise(Unlocked(work));
  using Values = std::vector<double>;
  auto owner = std::make_unique<Values>(std::move(answer.values));
  const Values& values = *owner;
  const py::capsule base(owner.release(), [](void* held) { delete static_cast<Values*>(held); });
  const size_t width = answer.rows == 0 ? 0 : values.size() / answer.rows;
  return py::make_tuple(py::array_t<double>({answer.rows, width}, values.data(), base),
                        DiagnosticsJson(answer.warnings)["diagnostics"].dump(
                            -1, ' ', false, Json::error_handler_t::replace));
}

void DefineModel(py::module_& module) {
  const py::class_<Calibrated> calibrated(module, "Calibrated");
  py::class_<LoadedModel> model(module, "Model");
  model.def(py::init([](std::string_view bytes) {
    return OrRaise(Unlocked([&] { return LoadedModel::Decode(bytes); }));
  }));
  model.def("predict", [](const LoadedModel& self, const SharedFrame& table, size_t threads) {
    return AnswerOf([&] { return self.Predict(table, threads, CheckSignals); });
  });
  model.def("calibrate", [](const LoadedModel& self) {
    return OrRaise(Unlocked([&] { return self.Calibrate(); }));
  });
  model.def("bound", [](const LoadedModel& self, const SharedFrame& table, const Calibrated& by,
                        double level, size_t threads) {
    return AnswerOf([&] { return self.Bound(table, by, level, threads, CheckSignals); });
  });
  model.def("quantiles", [](const LoadedModel& self, const SharedFrame& table, const Calibrated& by,
                            const std::vector<double>& probabilities, size_t threads) {
    return AnswerOf(
        [&] { return self.Quantiles(table, by, probabilities, threads, CheckSignals); });
  });
  const py::class_<Shapley> explainer(module, "Explainer");
  model.def("explainer",
            [](const LoadedModel& self) { return Unlocked([&] { return self.Explainer(); }); });
  model.def("contribute", [](const LoadedModel& self, const SharedFrame& table, const Shapley& by,
                             size_t threads) {
    return AnswerOf([&] { return self.Contribute(table, by, threads, CheckSignals); });
  });
  model.def("compact", [](const LoadedModel& self, size_t prototypes) {
    return py::bytes(OrRaise(Unlocked([&] { return self.Compacted(prototypes); })));
  });
  for (const auto& [name, pairing] : {std::pair{"kernel", LoadedModel::Pairing::kKernel},
                                      {"distance", LoadedModel::Pairing::kDistance}}) {
    model.def(name, [how = pairing](const LoadedModel& self, const SharedFrame& table,
                                    const SharedFrame& others) {
      return AnswerOf([&] { return self.Pair(how, table, others, CheckSignals); });
    });
  }
  for (const auto& [name, method] : {std::pair{"facts", &LoadedModel::Facts},
                                     {"formula", &LoadedModel::Formula},
                                     {"importances", &LoadedModel::Importances},
                                     {"overview", &LoadedModel::Overview}}) {
    model.def(name, [describe = method](const LoadedModel& self) {
      return Unlocked([&] { return (self.*describe)(); });
    });
  }
}

void WriteForPython(const std::string& path, std::string_view bytes, bool is_private) {
  const Readers readers = is_private ? Readers::kOwner : Readers::kAll;
  const absl::Status status =
      Unlocked([&] { return WriteFileAtomically(path, bytes, Existing::kReplace, readers); });
  if (status.ok()) return;
  py::set_error(PyExc_OSError, MessageOf(status).c_str());
  throw py::error_already_set();
}

}  // namespace
}  // namespace kgp

PYBIND11_MODULE(_native, module) {
  kgp::PrepareBlas();
  module.attr("version") = kgp::Version();
  pybind11::dict is_info;
  for (const kgp::DiagnosticKind& kind : kgp::kDiagnosticKinds)
    is_info[pybind11::str(kind.code)] = kind.is_info;
  module.attr("diagnostic_is_info") = is_info;
  module.attr("usual_prototypes") = kgp::kUsualPrototypes;
  module.def("is_missing", &kgp::IsMissing);
  module.def("is_na_a_label_among", [](const std::vector<std::string>& labels) {
    return kgp::NaAsClass(labels) != nullptr;
  });
  module.def("write_file", &kgp::WriteForPython, pybind11::arg("path"), pybind11::arg("data"),
             pybind11::arg("is_private"));
  // Its message is a diagnostic, as JSON.
  module.attr("Refusal") = pybind11::reinterpret_steal<pybind11::object>(
      PyErr_NewException("kgp._native.Refusal", nullptr, nullptr));
  kgp::DefineFrame(module);
  kgp::DefineModel(module);
}
