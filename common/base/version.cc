#include "common/base/version.h"

namespace kgp {

std::string Version() { return KGP_VERSION; }

}  // namespace kgp
