# What the Python wheel holds, beside the package in client/python/kgp.
install(TARGETS _native DESTINATION kgp)
install(TARGETS kgp-client kgp-server kgp-worker DESTINATION kgp/bin)
if(TARGET kgp-parquet)
  kgp_install_parquet(kgp)
endif()
install(FILES client/python/_kgp_programs.py DESTINATION .)
# They keep their path to the threaded OpenBLAS, for the reason in Dependencies.cmake.
set_target_properties(kgp-client kgp-server kgp-worker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
