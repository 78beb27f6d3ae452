#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "common/model/compaction/rare_cells.h"
#include "common/model/predictor.h"

namespace kgp {

// Each prototype is the mean of this many similar rows, if the table has so many.
inline constexpr size_t kRowsInPrototype = 3;

// Prototypes of a model's training rows. No two share a row, and none equals one in the features
// that the model uses, unless many rows have just those common cells. It refers to its arguments
// for as long as it lives.
class Prototypes {
 public:
  // `training` has all of the model's rows as a table would give them, and `rows` says which to
  // use.
  Prototypes(const Predictor& predictor, const v1::Schema& schema, const Rows& training,
             std::span<const uint32_t> rows);

  // Those of the rows that differ from all earlier ones.
  const std::vector<uint32_t>& pool() const { return pool_; }
  // How many the pool is enough for.
  size_t Capacity() const;
  size_t count() const { return rows_behind_.size(); }
  const std::vector<std::vector<uint32_t>>& rows_behind() const { return rows_behind_; }

  // Starts one from each of these places in the pool that is still free, until there are `count`.
  void Grow(std::span<const uint32_t> seeds, size_t count);

  // With ranks, and with 0 in each unused feature.
  Rows AsRows() const;

  // For each of these training rows, the prototype that is nearest to it.
  std::vector<uint32_t> NearestTo(const std::vector<uint32_t>& rows) const;

 private:
  struct Prototype {
    std::vector<float> values;
    std::vector<float> ranks;
  };

  std::vector<double> Distances(const Rows& rows, const Rows& others) const;
  // The seed and its nearest free rows, as places in the pool. Empty if there are too few.
  std::vector<uint32_t> PlacesAround(uint32_t seed, std::span<const double> distances) const;
  void Start(uint32_t seed, std::span<const double> distances);
  Prototype MeanOf(const std::vector<uint32_t>& places) const;
  // False if it cannot be made to differ from every training row.
  bool MoveOffRows(const std::vector<uint32_t>& places, Prototype& prototype) const;

  const Predictor& predictor_;
  const v1::Schema& schema_;
  const Rows used_;
  const RareCells rare_cells_;
  // The rows that have each set of features.
  std::map<std::vector<float>, std::vector<uint32_t>> training_rows_;
  std::vector<uint32_t> pool_;
  // Its rows, with ranks.
  Rows pooled_;
  // Such a row is its own prototype.
  std::vector<bool> is_common_;
  std::vector<bool> is_taken_;
  std::vector<Prototype> prototypes_;
  std::vector<std::vector<uint32_t>> rows_behind_;
};

}  // namespace kgp
