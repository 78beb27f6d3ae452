// The tables of the state. docs/state-format.md describes them.
#pragma once

#include <span>
#include <string_view>

#include "server/store/database.h"

namespace kgp {

// The script at place N takes a database from schema version N to N + 1. A released script never
// changes: a new release appends one.
std::span<const std::string_view> Migrations();

// Makes a connection durable, and brings its tables up to date in one transaction. Leaves a
// database untouched if it is newer, or is not kgp's.
absl::Status PrepareDatabase(Database& database,
                             std::span<const std::string_view> migrations = Migrations());

}  // namespace kgp
