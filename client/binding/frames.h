// Fills a frame from Python's objects.
#pragma once

#include <pybind11/pybind11.h>

namespace kgp {

// The class _native.Frame.
void DefineFrame(pybind11::module_& module);

}  // namespace kgp
