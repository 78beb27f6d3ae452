#include "client/io/parquet_stream.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>

#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

constexpr int64_t kRowsInBatch = 8192;

// A damaged page may decode to places outside its dictionary, or to too few rows.
class CheckedBatches : public arrow::RecordBatchReader {
 public:
  CheckedBatches(std::unique_ptr<parquet::arrow::FileReader> file,
                 std::unique_ptr<arrow::RecordBatchReader> batches)
      : file_(std::move(file)),
        batches_(std::move(batches)),
        rows_left_(file_->parquet_reader()->metadata()->num_rows()) {}

  std::shared_ptr<arrow::Schema> schema() const override { return batches_->schema(); }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    ARROW_RETURN_NOT_OK(batches_->ReadNext(batch));
    if (*batch) rows_left_ -= (*batch)->num_rows();
    if (*batch ? rows_left_ < 0 : rows_left_ != 0)
      return arrow::Status::Invalid("it has another number of rows than its footer says");
    return *batch ? (*batch)->ValidateFull() : arrow::Status::OK();
  }

 private:
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  int64_t rows_left_;
};

// Empty if the file is within the limits.
std::string Excess(const parquet::FileMetaData& footer) {
  if (footer.num_columns() == 0) return "the Parquet file has no columns";
  const auto rows = static_cast<size_t>(footer.num_rows());
  if (rows > kMaxParquetValues / footer.num_columns()) {
    return "with " + Counted(rows, "row") + " and " + Counted(footer.num_columns(), "column") +
           ", the Parquet file is over the limit of " + Grouped(kMaxParquetValues) +
           " values. Write fewer of either";
  }
  size_t bytes = 0;
  for (int group = 0; group < footer.num_row_groups(); ++group)
    bytes += std::min<size_t>(footer.RowGroup(group)->total_byte_size(), kMaxParquetBytes + 1);
  if (bytes <= kMaxParquetBytes) return "";
  return "the Parquet file expands to over " + Mebibytes(kMaxParquetBytes) +
         ". Write fewer rows, or leave out the columns of long texts";
}

arrow::Status OpenStream(int descriptor, ArrowArrayStream& stream, ParquetOpening& opening) {
  // Arrow's own allocator reserves far more than it uses, which a limit on memory would count.
  arrow::MemoryPool* pool = arrow::system_memory_pool();
  parquet::ReaderProperties pages(pool);
  pages.set_page_checksum_verification(true);
  pages.enable_buffered_stream();
  parquet::ArrowReaderProperties columns(/*use_threads=*/false);
  columns.set_pre_buffer(false);
  columns.set_batch_size(kRowsInBatch);

  ARROW_ASSIGN_OR_RAISE(auto input, arrow::io::ReadableFile::Open(descriptor, pool));
  parquet::arrow::FileReaderBuilder builder;
  ARROW_RETURN_NOT_OK(builder.Open(std::move(input), pages));
  const std::shared_ptr<parquet::FileMetaData> footer = builder.raw_reader()->metadata();
  opening.refusal = Excess(*footer);
  if (!opening.refusal.empty()) return arrow::Status::OK();
  if (const auto& notes = footer->key_value_metadata())
    opening.pandas = notes->Get("pandas").ValueOr("");

  ARROW_ASSIGN_OR_RAISE(auto file, builder.memory_pool(pool)->properties(columns)->Build());
  ARROW_ASSIGN_OR_RAISE(auto batches, file->GetRecordBatchReader());
  return arrow::ExportRecordBatchReader(
      std::make_shared<CheckedBatches>(std::move(file), std::move(batches)), &stream);
}

}  // namespace

ParquetOpening OpenParquetStream(int descriptor, ArrowArrayStream& stream) {
  ParquetOpening opening;
  const arrow::Status status = OpenStream(descriptor, stream, opening);
  if (!status.ok()) opening.refusal = DamagedParquet(status.message());
  return opening;
}

std::string DamagedParquet(const std::string& cause) {
  return "the Parquet file is damaged (" +
         cause.substr(0, std::min<size_t>(cause.find('\n'), 300)) +
         "). Get it again, or write it anew";
}

}  // namespace kgp
