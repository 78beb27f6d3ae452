kgp_library(kgp_export
  SOURCES distributions.cc errors.cc graph.cc inputs.cc kernels.cc measures.cc model_graph.cc
          numerics.cc onnx_file.cc onnx_nodes.cc operations.cc predictors.cc reference_rows.cc
          rounding.cc script.cc variances.cc
  PUBLIC kgp_model
  PRIVATE kgp_io kgp_output Eigen3::Eigen ONNX::onnx_proto)
kgp_embed_text(kgp_export predictor.py PythonPredictor)
