kgp_library(kgp_research
  SOURCES comparison.cc comparison_table.cc journal.cc methods.cc plan.cc walk_plot.cc walks.cc
  PUBLIC kgp_model kgp_output)
