kgp_library(kgp_model
  SOURCES cross_fits.cc deviations.cc distribution.cc distribution_scores.cc error_bands.cc
          error_basis.cc error_model.cc interval_calibration.cc model_file.cc out_of_sample.cc
          pair_matrix.cc penalised_glm.cc predictor.cc references.cc stored_fit.cc uncertainty.cc
          used_features.cc
          compaction/compaction.cc compaction/distillation.cc compaction/lesson.cc
          compaction/prototypes.cc compaction/rare_cells.cc compaction/trial.cc
          explanation/background.cc explanation/effects.cc explanation/games.cc
          explanation/hybrids.cc explanation/importance.cc explanation/interactions.cc
          explanation/scores.cc explanation/shapley.cc explanation/similarity.cc
          explanation/support.cc
  PUBLIC kgp_selection
  PRIVATE Eigen3::Eigen)
