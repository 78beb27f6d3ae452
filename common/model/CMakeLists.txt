kgp_library(kgp_model
  SOURCES model_file.cc predictor.cc
  PUBLIC kgp_learn)
