kgp_library(kgp_table
  SOURCES cells.cc column_builder.cc columns.cc csv.cc doubts.cc encoding.cc examples.cc roles.cc table.cc
  PUBLIC kgp_data
  PRIVATE absl::time FastFloat::fast_float ${CSV_LIBRARY})
