// Moves bytes of any length as a stream of messages well under gRPC's limit of 4 MiB.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <grpcpp/client_context.h>

#include "common/base/text.h"
#include "common/rpc/status.h"
#include "kgp/v1/data.pb.h"

namespace kgp {

inline constexpr size_t kChunkBytes = size_t{1} << 20;

// Stops early if the stream breaks. The call's final status then says why.
template <typename Writer>
void WriteChunks(std::string_view bytes, Writer& writer) {
  v1::Chunk chunk;
  for (size_t start = 0; start < bytes.size(); start += kChunkBytes) {
    chunk.mutable_data()->assign(bytes.substr(start, kChunkBytes));
    if (!writer.Write(chunk)) return;
  }
}

// Reads until the stream ends or breaks.
template <typename Reader>
absl::StatusOr<std::string> ReadChunks(Reader& reader, size_t max_bytes) {
  std::string bytes;
  v1::Chunk chunk;
  while (reader.Read(&chunk)) {
    if (bytes.size() + chunk.data().size() > max_bytes) {
      return BadInput("the transfer is over the limit of {} bytes", Grouped(max_bytes));
    }
    bytes += chunk.data();
  }
  return bytes;
}

// Reads a server's whole answer, and finishes the call.
template <typename Reader>
absl::StatusOr<std::string> Download(grpc::ClientContext& context, Reader& reader,
                                     size_t max_bytes) {
  absl::StatusOr<std::string> bytes = ReadChunks(reader, max_bytes);
  if (!bytes.ok()) context.TryCancel();
  absl::Status outcome = FromGrpc(reader.Finish());
  if (bytes.ok() && !outcome.ok()) return outcome;
  return bytes;
}

}  // namespace kgp
