#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/commands/open_model.h"
#include "client/io/frame.h"
#include "common/model/explanation/shapley.h"

namespace kgp {

// Numbers for each row of a table, row after row.
struct Answer {
  size_t rows = 0;
  std::vector<double> values;
  Diagnostics warnings;
};

// Distributions take a while to calibrate.
struct Calibrated {
  Uncertainty uncertainty;
  Diagnostics warnings;
};

using SharedFrame = std::shared_ptr<Frame>;

// A model in Python's process. Messages call a table X, and other rows Y. Thread-safe.
class LoadedModel {
 public:
  // Called between blocks of rows. An error ends the work.
  using CheckIn = std::function<absl::Status()>;

  enum class Pairing : uint8_t { kKernel, kDistance };

  static absl::StatusOr<std::unique_ptr<LoadedModel>> Decode(std::string_view bytes);

  // Each row has its prediction or, for classes, the predicted one's number and each probability.
  // Zero threads means one for each core.
  absl::StatusOr<Answer> Predict(const SharedFrame& table, size_t threads,
                                 const CheckIn& check_in) const;

  absl::StatusOr<Calibrated> Calibrate() const;
  // Each row has its lower end, its upper end, and 1 if it is unusual.
  absl::StatusOr<Answer> Bound(const SharedFrame& table, const Calibrated& calibrated, double level,
                               size_t threads, const CheckIn& check_in) const;
  // Each row has these quantiles.
  absl::StatusOr<Answer> Quantiles(const SharedFrame& table, const Calibrated& calibrated,
                                   const std::vector<double>& probabilities, size_t threads,
                                   const CheckIn& check_in) const;

  Shapley Explainer() const { return {open_.predictor, open_.model.schema()}; }
  // Each row has, for each of its scores: the base, the standard error, and each source column's
  // contribution.
  absl::StatusOr<Answer> Contribute(const SharedFrame& table, const Shapley& shapley,
                                    size_t threads, const CheckIn& check_in) const;

  // A model file's bytes.
  absl::StatusOr<std::string> Compacted(size_t prototypes) const;

  // Each row has a value for each row of `others`.
  absl::StatusOr<Answer> Pair(Pairing pairing, const SharedFrame& table, const SharedFrame& others,
                              const CheckIn& check_in) const;

  // As JSON. The first has what `kgp-client info --json` has, and more.
  std::string Facts() const;
  std::string Formula() const;
  std::string Importances() const;
  // As text.
  std::string Overview() const;

 private:
  explicit LoadedModel(OpenModel open) : open_(std::move(open)) {}

  absl::Status Read(const SharedFrame& table, std::string_view name, Console& console,
                    const std::function<absl::Status(const Examples&)>& consume,
                    const Calibrated* calibrated = nullptr) const;
  absl::StatusOr<std::vector<Rows>> ReadParts(const SharedFrame& table, std::string_view name,
                                              Diagnostics& warnings) const;
  // Without a calibration, it gives the predictions.
  using RowWriter = std::function<void(const RowUncertainty&, std::vector<double>& values)>;
  absl::StatusOr<Answer> AnswerRows(const SharedFrame& table, const Calibrated* calibrated,
                                    const RowWriter& write, size_t threads,
                                    const CheckIn& check_in) const;

  OpenModel open_;
};

}  // namespace kgp
