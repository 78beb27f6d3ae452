# What `cmake --install` and the Debian package hold.
include(GNUInstallDirs)

# A local run looks for the server and the worker beside the client.
install(TARGETS kgp-client kgp-server kgp-worker)
# They keep their path to the threaded OpenBLAS, for the reason in Dependencies.cmake.
set_target_properties(kgp-client kgp-server kgp-worker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET kgp-parquet)
  kgp_install_parquet(.)
endif()

install(PROGRAMS deploy/kgp-state.sh TYPE BIN RENAME kgp-state)

set(share ${CMAKE_INSTALL_DATADIR})
set(completion ${PROJECT_BINARY_DIR}/client/completion)
install(FILES ${completion}.bash DESTINATION ${share}/bash-completion/completions RENAME kgp-client)
install(FILES ${completion}.fish DESTINATION ${share}/fish/vendor_completions.d
        RENAME kgp-client.fish)
# Debian's zsh reads the first under /usr, and the second under /usr/local.
set(KGP_ZSH_DIR site-functions CACHE STRING "Under share/zsh: vendor-completions or site-functions")
install(FILES client/completion.zsh DESTINATION ${share}/zsh/${KGP_ZSH_DIR} RENAME _kgp-client)

install(DIRECTORY proto/kgp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY deploy/systemd/ DESTINATION lib/systemd/system)
install(DIRECTORY deploy/grafana/dashboards DESTINATION ${share}/kgp)
install(FILES deploy/prometheus/alerts.yml DESTINATION ${share}/kgp)
foreach(table customers houses rides)
  install(FILES examples/${table}.csv examples/new-${table}.csv DESTINATION ${share}/kgp/examples)
endforeach()
install(FILES examples/rides.xlsx DESTINATION ${share}/kgp/examples)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The kgp developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "regression and classification on tables, with evolved kernels")
set(CPACK_PACKAGE_DESCRIPTION
    "Genetic programming designs the kernel of a Gaussian process or a support vector\n\
machine. This package has the client, the server and the worker.")
# Otherwise the builder's umask decides who may enter /usr/share/kgp.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the libraries' own records leave out. The certificates are for --tls, passwd has useradd,
# and kgp-state runs sqlite3.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, libopenblas0-pthread, passwd, sqlite3")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${PROJECT_SOURCE_DIR}/deploy/debian/postinst ${PROJECT_SOURCE_DIR}/deploy/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
