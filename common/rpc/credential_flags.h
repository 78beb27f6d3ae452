// Like command_line.h, this is for the programs' main files only.
#pragma once

#include <cstdint>
#include <string>

#include "common/base/command_line.h"
#include "common/rpc/credentials.h"

namespace kgp {

enum class Side : uint8_t { kServer, kCaller };

// The variables are those of kgp-client. ReadFlagsFromEnvironment gives the others their own.
inline void AddCredentialFlags(CLI::App& app, Side side, CredentialFiles& files) {
  const auto add = [&app](const char* flag, std::string& path, const char* variable,
                          const char* help) {
    app.add_option(flag, path, help)
        ->type_name("FILE")
        ->envname(variable)
        ->check(RefuseEmpty)
        ->group("Access");
  };
  add("--token-file", files.token, "KGP_TOKEN_FILE", "Holds the token; or set KGP_TOKEN");
  add("--tls-cert", files.certificate, "KGP_TLS_CERT", "This side's certificate, as PEM");
  add("--tls-key", files.key, "KGP_TLS_KEY", "Its private key");
  add("--tls-ca", files.authority, "KGP_TLS_CA",
      side == Side::kServer ? "Require of each caller a certificate from this authority"
                            : "Use TLS, and trust this authority");
  if (side == Side::kServer) return;
  app.add_flag("--tls", files.wants_tls, "Use TLS, and trust the system's authorities")
      ->envname("KGP_TLS")
      ->group("Access");
}

}  // namespace kgp
