#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "client/io/arrow_abi.h"
#include "client/io/frame.h"

namespace kgp {

// Gathers one field of a stream's batches. It trusts the buffers, as the interface must. It refers
// to the schema for as long as it lives.
class ArrowColumn {
 public:
  explicit ArrowColumn(const ArrowSchema& schema);

  // So many entries, from this one on.
  void Add(const ArrowArray& array, int64_t first, int64_t count);

  FrameColumn Take() &&;

 private:
  // Of an entry that is not null. `place` includes the array's offset.
  double ValueAt(const ArrowArray& array, int64_t place);
  double PlaceOf(std::string_view text);
  void AddDictionary(const ArrowArray& array, int64_t first, int64_t count);

  const ArrowSchema& schema_;
  std::string_view format_;
  FrameColumn column_;
  std::unordered_map<std::string, size_t> places_;
  // By row: whole numbers that a double cannot hold.
  std::unordered_map<size_t, std::string> large_;
};

}  // namespace kgp
