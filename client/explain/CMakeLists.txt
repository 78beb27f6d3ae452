kgp_library(kgp_explain
  SOURCES account.cc equations.cc kernel_math.cc math.cc measure_math.cc model_facts.cc own_units.cc
          row_account.cc typesetting.cc
  PUBLIC kgp_model kgp_output)
