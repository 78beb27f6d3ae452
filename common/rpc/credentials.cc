#include "common/rpc/credentials.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/pem.h>
#include <openssl/rand.h>

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/logging.h"
#include "common/base/state_home.h"
#include "common/base/text.h"
#include "common/rpc/transport.h"

namespace kgp {
namespace {

// gRPC allows 8 KiB for all of a call's metadata.
constexpr size_t kMaxTokenBytes = 4096;
constexpr const char* kOwnTokenName = "token";
constexpr size_t kMaxPemBytes = size_t{4} << 20;

template <typename Object, auto Read, auto Free>
std::shared_ptr<Object> FromPem(const std::string& pem) {
  const std::shared_ptr<BIO> source(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                    BIO_free);
  // OpenSSL would otherwise ask the terminal for an encrypted key's passphrase.
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  return {Read(source.get(), nullptr, no_passphrase, nullptr), Free};
}

constexpr auto kCertificateFrom = FromPem<X509, PEM_read_bio_X509, X509_free>;
constexpr auto kKeyFrom = FromPem<EVP_PKEY, PEM_read_bio_PrivateKey, EVP_PKEY_free>;

absl::StatusOr<std::string> ReadCertificate(const std::string& path) {
  if (path.empty()) return std::string();
  KGP_ASSIGN_OR_RETURN(std::string pem, ReadFile(path, kMaxPemBytes));
  if (!kCertificateFrom(pem)) return BadInput("{} holds no certificate in PEM", Printable(path));
  return pem;
}

absl::StatusOr<std::string> ReadKey(const std::string& path, const std::string& certificate) {
  if (path.empty()) return std::string();
  KGP_ASSIGN_OR_RETURN(std::string pem, ReadFile(path, kMaxPemBytes));
  const std::shared_ptr<EVP_PKEY> key = kKeyFrom(pem);
  if (!key) return BadInput("{} holds no unencrypted private key in PEM", Printable(path));
  if (X509_check_private_key(kCertificateFrom(certificate).get(), key.get()) != 1) {
    return BadInput("{} is not the key of the certificate in --tls-cert", Printable(path));
  }
  return pem;
}

}  // namespace

absl::StatusOr<std::string> ReadToken(const std::string& path, const char* variable) {
  std::string token;
  if (!path.empty()) {
    KGP_ASSIGN_OR_RETURN(token, ReadFile(path, kMaxTokenBytes));
  } else if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') {
    token = value;
  } else {
    return token;
  }
  token = std::string(WithoutByteOrderMark(token));
  absl::StripAsciiWhitespace(&token);
  if (token.empty() || token.size() > kMaxTokenBytes ||
      !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return BadInput("the token in {} must be 1 to {} ASCII characters, on one line with no spaces",
                    path.empty() ? variable : Printable(path), Grouped(kMaxTokenBytes));
  }
  return token;
}

absl::Status CreateTokenIfAbsent(const std::string& path, Readers readers) {
  if (std::error_code unknown; std::filesystem::exists(path, unknown)) return absl::OkStatus();
  KGP_RETURN_IF_ERROR(CheckWritable(path));
  std::array<unsigned char, 32> secret{};
  if (RAND_bytes(secret.data(), secret.size()) != 1) {
    return absl::InternalError("the system has no random numbers for a token");
  }
  absl::Status status = WriteFileAtomically(path, fmt::format("{:02x}\n", fmt::join(secret, "")),
                                            Existing::kKeep, readers);
  // Another server may have been quicker.
  if (std::error_code unknown; !status.ok())
    return std::filesystem::exists(path, unknown) ? absl::OkStatus() : status;
  Log(LogLevel::kInfo, "token_created", "wrote a new token to {file}", {{"file", path}});
  return absl::OkStatus();
}

absl::StatusOr<Credentials> ReadCredentials(const CredentialFiles& files,
                                            const char* own_variable) {
  if (files.certificate.empty() != files.key.empty()) {
    return BadInput("--tls-cert and --tls-key go together");
  }
  Credentials credentials{.uses_tls = files.wants_tls || !files.certificate.empty() ||
                                      !files.authority.empty()};
  KGP_ASSIGN_OR_RETURN(credentials.token, ReadToken(files.token, own_variable));
  if (credentials.token.empty()) {
    const char* path = std::getenv("KGP_TOKEN_FILE");
    KGP_ASSIGN_OR_RETURN(credentials.token, ReadToken(path == nullptr ? "" : path, "KGP_TOKEN"));
  }
  KGP_ASSIGN_OR_RETURN(credentials.certificate, ReadCertificate(files.certificate));
  KGP_ASSIGN_OR_RETURN(credentials.key, ReadKey(files.key, credentials.certificate));
  KGP_ASSIGN_OR_RETURN(credentials.authority, ReadCertificate(files.authority));
  return credentials;
}

absl::StatusOr<std::string> OwnToken() {
  KGP_ASSIGN_OR_RETURN(const std::filesystem::path home, StateHome());
  KGP_RETURN_IF_ERROR(At("cannot make " + Printable(home.string()), MakePrivateFolder(home)));
  KGP_RETURN_IF_ERROR(CreateTokenIfAbsent(home / kOwnTokenName, Readers::kOwner));
  return ReadToken(home / kOwnTokenName, "");
}

absl::StatusOr<Credentials> CredentialsFor(const std::string& address, const CredentialFiles& files,
                                           const char* own_variable) {
  KGP_ASSIGN_OR_RETURN(Credentials credentials, ReadCredentials(files, own_variable));
  if (const auto home = StateHome(); home.ok() && IsLocalAddress(address))
    credentials.own_token_file = *home / kOwnTokenName;
  return credentials;
}

std::string TokenToSend(const Credentials& credentials) {
  if (!credentials.token.empty() || credentials.own_token_file.empty()) return credentials.token;
  return ReadToken(credentials.own_token_file, "").value_or("");
}

// Hashes are of one length, so the secret's own length does not decide the answer early.
bool IsSameSecret(const std::string& first, const std::string& second) {
  return CRYPTO_memcmp(ContentHash(first).data(), ContentHash(second).data(), kHashLength) == 0;
}

}  // namespace kgp
