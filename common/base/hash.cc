#include "common/base/hash.h"

#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

namespace kgp {

std::string ContentHash(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

uint64_t ShortHash(std::string_view bytes) {
  return std::stoull(ContentHash(bytes).substr(0, 16), nullptr, 16);
}

}  // namespace kgp
