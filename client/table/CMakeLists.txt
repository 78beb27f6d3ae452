kgp_library(kgp_table
  SOURCES columns.cc csv.cc examples.cc table.cc
  PUBLIC kgp_data
  PRIVATE FastFloat::fast_float ${CSV_LIBRARY})
