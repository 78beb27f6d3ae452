# Each folder uses only the ones above it.
add_subdirectory(table)
add_subdirectory(cluster)
add_subdirectory(output)
add_subdirectory(research)
add_subdirectory(commands)

kgp_executable(kgp-client SOURCES flags.cc main.cc PRIVATE kgp_commands CLI11::CLI11)
# A local run starts these two.
add_dependencies(kgp-client kgp-server kgp-worker)
