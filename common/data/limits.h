// What one dataset may hold. docs/usage.md lists these.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kgp {

// With fewer, too little is left to predict a row from once some rows are held out.
inline constexpr size_t kMinTrainingRows = 5;
// A block of query rows must fit in one gRPC message.
inline constexpr size_t kMaxFeatures = 2000;
// A model file holds the training rows, and Protobuf cannot write 2 GiB.
inline constexpr size_t kMaxDatasetBytes = size_t{1} << 30;

// The different labels, groups and ids of a table, which its reader holds.
inline constexpr size_t kMaxLabelTextBytes = size_t{256} << 20;
// A workbook's parts may expand to so many times its file's size. Any may reach the first of these
// sizes, and none the second.
inline constexpr size_t kMaxWorkbookExpansion = 500;
inline constexpr size_t kSmallWorkbookBytes = size_t{64} << 20;
inline constexpr size_t kMaxWorkbookBytes = size_t{2} << 30;
// Its reader holds about 32 bytes for each.
inline constexpr size_t kMaxWorkbookCells = 20'000'000;
// A Parquet file's reader holds 8 bytes for each value. Then come the most that its pages may
// expand to, and the most memory that the reader may take.
inline constexpr size_t kMaxParquetValues = 250'000'000;
inline constexpr size_t kMaxParquetBytes = size_t{4} << 30;
inline constexpr size_t kMaxParquetReaderBytes = size_t{6} << 30;

// A predictor program's model lists each partition's rows and coefficients, and must stay under
// that too.
inline constexpr size_t kMaxPredictorRows = 2'000'000;

// For the same reason, only up to this many rows have origins, and an id is cut short.
inline constexpr size_t kMaxRowsWithOrigins = 2'000'000;
inline constexpr size_t kMaxIdBytes = 64;

// The most rows on which the baseline's width is tuned, and on which the final scores are taken.
inline constexpr size_t kSampleRows = 2000;

// The most rows on which the preset euclidean tries its widths, at a cost of their number squared.
inline constexpr size_t kWidthSearchRows = 6000;

// What a spec may ask of one tuning, and so what a worker accepts.
inline constexpr uint32_t kMaxEvaluations = 10'000;
inline constexpr uint32_t kMaxTuningRows = 4000;
inline constexpr double kMaxComplexityPenalty = 1000;

// The triangle of a matrix for this many rows takes 0.9 GiB.
inline constexpr size_t kMaxExactRows = 15'000;

// Of Nyström's approximation. Their triangle travels as one shard.
inline constexpr size_t kMaxLandmarks = 3000;

// Each two classes need an SVM of their own.
inline constexpr size_t kMaxClasses = 100;
// The labels travel with the schema, in one message.
inline constexpr size_t kMaxClassLabelBytes = 1000;
// An SVM's time grows with the square of its rows.
inline constexpr size_t kMaxSvmRows = 200'000;
// The most rows that one task classifies. It holds a score for each of them and each pair of
// classes.
inline constexpr size_t kMaxClassifiedRows = 4000;
inline constexpr double kLeastTolerance = 1e-10;
inline constexpr uint32_t kMaxCacheMib = 16'384;
inline constexpr uint32_t kMaxSolverSteps = 20'000'000;

// Relative to the mean weight. Ridge divides by it.
inline constexpr double kLeastWeight = 1e-9;

inline constexpr size_t kDefaultShardBytes = size_t{2} << 20;
inline constexpr size_t kMaxShardBytes = size_t{64} << 20;
inline constexpr size_t kMaxShards = 10'000;

constexpr size_t BytesPerRow(size_t features) {
  return (features * sizeof(float)) + sizeof(double);
}

}  // namespace kgp
