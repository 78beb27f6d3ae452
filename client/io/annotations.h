// Lines that people add to a table: comments, rules and units.
#pragma once

#include <string_view>

#include "client/io/csv.h"

namespace kgp {

// Its first cell starts with #, and is not #N/A.
bool StartsWithHash(const Record& record);

// It starts with a # that a space or more of them follow, as a name or a label seldom does.
bool IsMarkedComment(const Record& record, char delimiter);

// The names in a header such as "# temp load yield". "# of rooms" and a lone "#" stay names.
Record WithoutHash(Record header, char delimiter);

// Such as "-----", "=== ===" or "|---|:--:|".
bool IsRule(const Record& record);

// Such as "kg", "degC", "m/s", "%" or "(years)".
bool LooksLikeUnit(std::string_view cell);

}  // namespace kgp
