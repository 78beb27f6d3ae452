#include "common/data/shard.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "common/data/limits.h"

namespace kgp {

size_t RowsThatFit(size_t bytes, size_t features) {
  // Room for Protobuf's tags and lengths.
  constexpr size_t kFraming = 64;
  constexpr size_t kWeightAndGroup = 13;
  return std::max<size_t>(1, (bytes - kFraming) / (BytesPerRow(features) + kWeightAndGroup));
}

std::string EncodeShard(const Rows& rows, size_t first_row) {
  v1::Shard message;
  message.set_first_row(static_cast<uint32_t>(first_row));
  *message.mutable_rows() = RowsToProto(rows);
  return message.SerializeAsString();
}

std::vector<std::string> CutIntoShards(const Rows& rows, size_t shard_rows,
                                       const v1::Origins& origins) {
  std::vector<std::string> shards;
  for (const Range& range : Blocks({0, rows.count()}, shard_rows)) {
    v1::Shard message;
    message.set_first_row(static_cast<uint32_t>(range.begin));
    *message.mutable_rows() = RowsToProto(Slice(rows, range));
    for (auto row = static_cast<int>(range.begin); std::cmp_less(row, range.end); ++row) {
      if (row < origins.lines_size()) message.mutable_origins()->add_lines(origins.lines(row));
      if (row < origins.ids_size()) message.mutable_origins()->add_ids(origins.ids(row));
      if (row < origins.group_keys_size())
        message.mutable_origins()->add_group_keys(origins.group_keys(row));
      if (row < origins.times_size()) message.mutable_origins()->add_times(origins.times(row));
    }
    shards.push_back(message.SerializeAsString());
  }
  return shards;
}

absl::Status CheckOrigins(const v1::Origins& origins, size_t rows) {
  for (const int size : {origins.lines_size(), origins.ids_size(), origins.group_keys_size(),
                         origins.times_size()}) {
    if (size > 0 && std::cmp_not_equal(size, rows))
      return BadInput("there are {} origins for {} rows", size, rows);
    if (std::cmp_greater(size, kMaxRowsWithOrigins))
      return BadInput("the origins are over the limit of {} rows", kMaxRowsWithOrigins);
  }
  if (!std::ranges::all_of(origins.times(), [](double time) { return std::isfinite(time); }))
    return BadInput("a row's time is not finite");
  const auto is_long = [](const std::string& id) { return id.size() > kMaxIdBytes; };
  if (std::ranges::none_of(origins.ids(), is_long)) return absl::OkStatus();
  return BadInput("a row's id is over the limit of {} bytes", kMaxIdBytes);
}

absl::StatusOr<Shard> DecodeShard(const std::string& bytes) {
  KGP_ASSIGN_OR_RETURN(Shard shard, DecodeTaskInput(bytes));
  if (shard.rows.count() == 0) return BadInput("the shard has numbers in place of rows");
  return shard;
}

std::string EncodeNumbers(std::span<const double> numbers) {
  v1::Shard message;
  message.mutable_numbers()->Add(numbers.begin(), numbers.end());
  return message.SerializeAsString();
}

absl::StatusOr<Shard> DecodeTaskInput(const std::string& bytes) {
  v1::Shard message;
  if (!message.ParseFromString(bytes)) return BadInput("the bytes are not a shard");
  if (!message.numbers().empty())
    return Shard{.numbers = {message.numbers().begin(), message.numbers().end()}};
  KGP_ASSIGN_OR_RETURN(Rows rows, RowsFromProto(message.rows()));
  KGP_RETURN_IF_ERROR(CheckOrigins(message.origins(), rows.count()));
  return Shard{message.first_row(), std::move(rows), std::move(*message.mutable_origins())};
}

absl::StatusOr<Rows> JoinShards(std::span<const Shard> shards) {
  if (shards.empty()) return BadInput("the dataset has no shards");
  const size_t features = shards.front().rows.features();
  size_t count = 0;
  for (const Shard& shard : shards) {
    if (shard.first_row != count) {
      return BadInput("a shard starts at row {}, where row {} is due", shard.first_row, count);
    }
    if (shard.rows.features() != features) return BadInput("the shards differ in their features");
    if (shard.rows.weights().empty() != shards.front().rows.weights().empty() ||
        shard.rows.groups().empty() != shards.front().rows.groups().empty()) {
      return BadInput("only some shards have weights or groups");
    }
    if (shard.rows.has_ranks() != shards.front().rows.has_ranks())
      return BadInput("only some shards have ranks");
    count += shard.rows.count();
  }
  Rows rows(count, features);
  if (shards.front().rows.has_ranks()) rows.AllocateRanks();
  rows.categories() = shards.front().rows.categories();
  for (const Shard& shard : shards) {
    for (size_t feature = 0; feature < features; ++feature) {
      std::ranges::copy(shard.rows.column(feature), &rows.column(feature)[shard.first_row]);
      if (rows.has_ranks())
        std::ranges::copy(shard.rows.ranks(feature), &rows.ranks(feature)[shard.first_row]);
    }
    std::ranges::copy(shard.rows.targets(), &rows.targets()[shard.first_row]);
    std::ranges::copy(shard.rows.weights(), std::back_inserter(rows.weights()));
    std::ranges::copy(shard.rows.groups(), std::back_inserter(rows.groups()));
  }
  return rows;
}

}  // namespace kgp
