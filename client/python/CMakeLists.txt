kgp_library(kgp_python
  SOURCES rounding.cc script.cc
  PUBLIC kgp_model
  PRIVATE kgp_output)
kgp_embed_text(kgp_python predictor.py PythonPredictor)
