if(NOT KGP_PYTHON)
  return()
endif()

pybind11_add_module(_native NO_EXTRAS frames.cc loaded_model.cc module.cc)
kgp_configure(_native)
target_link_libraries(_native PRIVATE kgp_commands)
# It shares its process with other modules, and so exports only its entry.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
