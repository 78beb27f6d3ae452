kgp_library(kgp_data
  SOURCES classes.cc cycles.cc label_effects.cc duplicates.cc partition.cc preprocessing.cc ranks.cc rows.cc sampling.cc
          schema.cc shard.cc target_range.cc
  PUBLIC kgp_base kgp_messages
  PRIVATE absl::flat_hash_map absl::flat_hash_set absl::hash Eigen3::Eigen)
