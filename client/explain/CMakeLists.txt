kgp_library(kgp_explain
  SOURCES account.cc effect_words.cc equations.cc kernel_math.cc math.cc measure_math.cc
          model_facts.cc overview.cc own_units.cc reason_words.cc row_account.cc similarity_words.cc
          typesetting.cc
  PUBLIC kgp_model kgp_output)
