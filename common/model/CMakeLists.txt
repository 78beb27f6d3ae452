kgp_library(kgp_model
  SOURCES contributions.cc cross_fits.cc deviations.cc distribution.cc distribution_scores.cc error_bands.cc
          error_basis.cc error_model.cc model_file.cc out_of_sample.cc pair_matrix.cc penalised_glm.cc predictor.cc sensitivity.cc
          interval_calibration.cc references.cc stored_fit.cc uncertainty.cc used_features.cc
  PUBLIC kgp_selection
  PRIVATE Eigen3::Eigen)
