#pragma once

#include "client/output/json_line.h"
#include "client/output/reporter.h"

namespace kgp {

inline Json ScoresJson(const Scores& scores) {
  return {{"rows", scores.rows}, {"nmse", JsonOrNull(scores.nmse)}, {"rmse", scores.rmse},
          {"mae", scores.mae},   {"r2", JsonOrNull(scores.r2)},     {"bias", scores.bias}};
}

inline Json FitJson(const v1::Summary& summary, const v1::Fit& fit) {
  return {{"measure", fit.measure()},
          {ErrorKindName(summary.error_kind()),
           {{"rows", summary.scored_rows()}, {"nmse", fit.nmse()}}}};
}

}  // namespace kgp
