kgp_library(kgp_model
  SOURCES cells.cc exam.cc intervals.cc model_file.cc predictor.cc sensitivity.cc spread.cc
          support.cc trials.cc
  PUBLIC kgp_learn)
