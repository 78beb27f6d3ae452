kgp_highway_sources(row_operations.cc tile_operations.cc)
kgp_library(kgp_kernel
  SOURCES expansion.cc feature_maps.cc flat_kernel.cc gram.cc kernel_rows.cc kernel_tiles.cc kernel_variation.cc
          kernel_walk.cc mutation_templates.cc plain_kernel.cc rescaling.cc row_operations.cc seeds.cc
          starting_values.cc tile_operations.cc warps.cc
  PUBLIC kgp_data kgp_expr kgp_linalg
  PRIVATE absl::hash Eigen3::Eigen)
