kgp_library(kgp_report
  SOURCES axis.cc chart.cc classifier_sections.cc coverage_section.cc explanation_sections.cc html.cc
          page.cc reasons_section.cc report_charts.cc threshold_section.cc
  PUBLIC kgp_explain)
kgp_embed_text(kgp_report style.css ReportStyle)
