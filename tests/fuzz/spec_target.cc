// A resolved spec resolves to itself, also by way of its JSON form, as a replay needs.
#include <google/protobuf/util/message_differencer.h>

#include "common/data/limits.h"
#include "common/spec/spec.h"
#include "common/spec/spec_json.h"
#include "tests/fuzz/target.h"
#include "tests/support/fixtures.h"

namespace kgp::fuzz {
namespace {

void RequireSameSpec(const v1::RunSpec& copy, const v1::RunSpec& spec) {
  const absl::StatusOr<v1::RunSpec> again = ResolveSpec(copy);
  RequireOk(again.status());
  Require(google::protobuf::util::MessageDifferencer::Equals(*again, spec),
          "a resolved spec resolves to itself");
}

void RequireFewShards(const v1::RunSpec& spec, size_t rows, size_t features) {
  if (!CheckSpecFitsData(spec, rows, features).ok()) return;
  Require(ShardRows(spec, features) * kMaxShards >= rows, "the shards are not too many");
}

void ResolveAndReplay(v1::RunSpec partial) {
  // JSON has no place for these.
  partial.DiscardUnknownFields();
  const absl::StatusOr<v1::RunSpec> spec = ResolveSpec(partial);
  if (!spec.ok()) return;
  const absl::StatusOr<v1::RunSpec> copy = SpecFromJson(SpecToJson(*spec));
  RequireOk(copy.status());
  RequireSameSpec(*copy, *spec);
  RequireFewShards(*spec, kMinTrainingRows, kMaxFeatures);
  RequireFewShards(*spec, kMaxPredictorRows + 1, kSeedFeatures);
}

// A spec comes as JSON from a file, and as a message from a client.
void RunSpecInput(const std::string& input) {
  if (const absl::StatusOr<v1::RunSpec> spec = SpecFromJson(input); spec.ok())
    ResolveAndReplay(*spec);
  if (v1::RunSpec spec; spec.ParseFromString(input)) ResolveAndReplay(spec);
}

std::vector<std::string> SpecSeeds() {
  std::vector<std::string> seeds;
  for (const char* json : {
           R"({"preset": "kernelgp1", "table": {"ignore": ["id"]}})",
           R"j({"preset": "kernelgp2", "primitives": ["add"], "initial": ["(reduce x a)"]})j",
           R"({"preset": "stdgp-all", "simplify": 0.1})",
           R"({"preset": "euclidean", "kernel": "cosine", "width": 2})",
           R"({"preset": "mahalanobis", "matrix": "full"})",
           R"({"preset": "auto", "effort": "quick"})",
           R"({"preset": "auto", "effort": "thorough", "predictor": "local-linear"})",
           R"j({"preset": "auto", "measure": "(ridge 1 (each (gain [1 2] same)))"})j",
       }) {
    const v1::RunSpec whole = SpecWith(json);
    seeds.insert(seeds.end(), {json, SpecFromJson(json).value().SerializeAsString(),
                               SpecToJson(whole), whole.SerializeAsString()});
  }
  return seeds;
}

}  // namespace

Target SpecTarget() { return {"spec", SpecSeeds, RunSpecInput, &v1::RunSpec::default_instance()}; }

}  // namespace kgp::fuzz
