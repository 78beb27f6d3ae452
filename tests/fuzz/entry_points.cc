// What libFuzzer calls.
//
//   kgp-fuzz                         lists the targets
//   kgp-fuzz TARGET FOLDER [FLAGS]   adds the seeds to the folder, and fuzzes from there
//   kgp-fuzz TARGET FILE             runs one input again
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>

#include <google/protobuf/message.h>

#include "common/base/hash.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/target.h"

namespace kgp::fuzz {
namespace {

Target chosen_target;

void WriteSeeds(const std::filesystem::path& folder) {
  for (const std::string& seed : chosen_target.seeds()) {
    std::ofstream file(folder / ContentHash(seed), std::ios::binary);
    Require(file.write(seed.data(), std::ssize(seed)).flush().good(), "the seeds can be written");
  }
}

std::string MutatedInput(const std::string& input, size_t max_size, Random& random) {
  if (chosen_target.prototype == nullptr) return MutatedText(input, max_size, random);
  const std::unique_ptr<google::protobuf::Message> message(chosen_target.prototype->New());
  if (random.Chance(0.2) || !message->ParseFromString(input)) return MutatedBytes(input, max_size);
  Mutate(*message, random);
  return message->SerializeAsString();
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::vector targets = {TableTarget(),   WorkbookTarget(), FrameTarget(),
                               ProgramTarget(), ModelTarget(),    SpecTarget(),
                               DatasetTarget(), TaskTarget(),     ResultTarget()};
  if (*count == 1) {
    for (const Target& target : targets) fmt::print("{}\n", target.name);
    std::exit(0);
  }
  char** words = *arguments;
  const auto named = std::ranges::find(targets, std::string_view(words[1]), &Target::name);
  if (named == targets.end() || *count < 3) {
    fmt::print(stderr, "usage: kgp-fuzz [TARGET FOLDER|FILE [LIBFUZZER FLAGS]]\n");
    std::exit(2);
  }
  chosen_target = *named;
  if (std::filesystem::is_directory(words[2])) WriteSeeds(words[2]);
#if GOOGLE_PROTOBUF_VERSION < 4022000
  // Protobuf would log each text that is not UTF-8. Later ones log through Abseil.
  google::protobuf::SetLogHandler(nullptr);
#endif

  // libFuzzer would take the target's name for a folder.
  words[1] = words[0];
  ++*arguments;
  --*count;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  chosen_target.run({data, size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t max_size, uint32_t seed) {
  Random random(seed, Purpose::kBreeding);
  return MutatedInput({data, size}, max_size, random).copy(data, max_size);
}

}  // namespace kgp::fuzz
