#pragma once

#include <memory>
#include <string_view>

#include "common/spec/spec.h"
#include "server/methods/training.h"
#include "tests/support/fixtures.h"
#include "tests/support/schemas.h"

namespace kgp {

inline std::shared_ptr<Training> TrainingOf(const v1::RunSpec& spec, const Rows& rows,
                                            SavedProgress saved = {}) {
  return Training::Create(spec, {SchemaOf(rows, Classifies(spec)), "", rows}, std::move(saved))
      .value();
}

// What a run has saved, after each step that saves a stage.
struct History {
  void operator()(Progress& progress) {
    if (progress.snapshot) saved.checkpoint = std::move(*progress.snapshot).ToCheckpoint();
    saved.archives.insert(saved.archives.end(), progress.archives.begin(), progress.archives.end());
    for (const v1::Stage& stage : progress.stages) {
      saved.stages.push_back(stage);
      names.push_back(stage.name());
      points.push_back(saved);
    }
  }
  SavedProgress saved;
  std::vector<std::string> names;
  std::vector<SavedProgress> points;
};

}  // namespace kgp
