kgp_library(kgp_io
  SOURCES cells.cc target_labels.cc target_numbers.cc column_builder.cc columns.cc csv.cc dates.cc table_diagnostics.cc
          examples.cc extreme_targets.cc header.cc inference.cc layout.cc leaks.cc line_sorter.cc notation.cc numbers.cc
          roles.cc header_detector.cc sample.cc sheet.cc sparse.cc spool.cc summary.cc table.cc text_source.cc
          training_data.cc value_reader.cc
          arrow_column.cc arrow_stream.cc frame.cc frame_cells.cc frame_source.cc frame_stream.cc
          table_source.cc text_table.cc
          annotations.cc arff.cc clock.cc labels.cc unpacker.cc
          parquet.cc workbook.cc workbook_archive.cc workbook_cells.cc workbook_column.cc
          workbook_ods.cc workbook_styles.cc workbook_table.cc workbook_xlsx.cc
  PUBLIC kgp_data
  PRIVATE absl::time FastFloat::fast_float LibArchive::LibArchive ZLIB::ZLIB ${UTF8PROC_LIBRARY}
          EXPAT::EXPAT Iconv::Iconv)
