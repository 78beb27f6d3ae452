kgp_library(kgp_tasks
  SOURCES execution.cc system_execution.cc
  PUBLIC kgp_selection)
