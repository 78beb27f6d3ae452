#pragma once

#include <fstream>

#include <nlohmann/json.hpp>

namespace kgp {

// What statsmodels and SciPy answered to tests/samples/make_peer_values.py.
inline nlohmann::json PeerValues() {
  return nlohmann::json::parse(std::ifstream(KGP_SOURCE_DIR "/tests/samples/peer-values.json"));
}

}  // namespace kgp
