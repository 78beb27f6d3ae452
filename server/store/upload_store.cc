#include "server/store/upload_store.h"

#include <optional>
#include <utility>

#include "common/base/hash.h"
#include "common/base/text.h"

namespace kgp {

absl::Status NoSuchShard(const std::string& address) {
  return Error(absl::StatusCode::kNotFound, "the server has no shard {}", Quoted(address));
}

absl::StatusOr<std::string> UploadStore::Put(const std::string& bytes, int64_t now) {
  std::string address = ContentHash(bytes);
  KGP_RETURN_IF_ERROR(
      database_.Execute("INSERT INTO shards VALUES (?1, ?2, ?3) "
                        "ON CONFLICT (address) DO UPDATE SET uploaded_at = ?2, bytes = ?3",
                        {address, now, Database::Blob{bytes}}));
  return address;
}

absl::StatusOr<std::string> UploadStore::Get(const std::string& address) {
  std::optional<std::string> bytes;
  KGP_RETURN_IF_ERROR(database_.Execute("SELECT bytes FROM shards WHERE address = ?", {address},
                                        [&bytes](const Database::Row& row) {
                                          bytes = row.Bytes(0);
                                          return absl::OkStatus();
                                        }));
  if (!bytes) return NoSuchShard(address);
  if (ContentHash(*bytes) != address) {
    return Error(absl::StatusCode::kDataLoss,
                 "the server's copy of shard {} is corrupt. Submitting the table again repairs it",
                 address);
  }
  return *std::move(bytes);
}

absl::Status UploadStore::DeleteUnused(int64_t uploaded_before) {
  const std::string unused =
      "FROM shards WHERE uploaded_at < ? AND address NOT IN (SELECT address FROM run_shards)";
  KGP_ASSIGN_OR_RETURN(const int64_t count,
                       database_.Number("SELECT count(*) " + unused, {uploaded_before}));
  if (count == 0) return absl::OkStatus();
  return database_.TransactToFree(
      [&] { return database_.Execute("DELETE " + unused, {uploaded_before}); });
}

}  // namespace kgp
