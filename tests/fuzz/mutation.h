// Changes to bytes seldom leave a message or a program whole, so they stop at the first check.
// These changes keep the structure, and reach the code behind the checks.
#pragma once

#include <string>

#include <google/protobuf/message.h>

#include "common/base/random.h"

namespace kgp::fuzz {

// libFuzzer's own changes, which know the values that the code has compared.
std::string MutatedBytes(std::string bytes, size_t max_size);

// Varies the tree if the text is a program.
std::string MutatedText(const std::string& text, size_t max_size, Random& random);

// Changes a field, or a few, at any depth.
void Mutate(google::protobuf::Message& message, Random& random);

}  // namespace kgp::fuzz
