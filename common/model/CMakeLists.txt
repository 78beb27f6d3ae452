kgp_library(kgp_model
  SOURCES cells.cc model_file.cc predictor.cc
  PUBLIC kgp_learn)
