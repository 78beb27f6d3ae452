// What each of the report's charts shows.
#pragma once

#include <vector>

#include "client/explain/effect_words.h"
#include "client/report/chart.h"
#include "common/model/explanation/effects.h"
#include "common/model/out_of_sample.h"
#include "common/selection/metrics.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

// An axis in the column's units.
ChartSide SideFor(const std::string& prefix, const v1::Column& column);
// One from 0% to 100%.
ChartSide ShareSide(std::string title);

Chart FitChart(const Outcomes& outcomes, const v1::Column& target);
Chart ResidualChart(const Outcomes& outcomes, const v1::Column& target);

// The share of rows that have a class, against the probability that the model gave it.
Chart CalibrationChart(const ClassOutcomes& outcomes, const v1::Column& target);

// On one scale of predictions, so that a weak effect looks weak. The margins are two standard
// errors.
std::vector<Chart> EffectCharts(const std::vector<Effect>& effects, const v1::Schema& schema);

// A line of the first column's effect for each level of the second.
Chart InteractionChart(const JointEffect& joint, const v1::Schema& schema);

Chart ProgressChart(const v1::Progress& progress);
Chart FrontChart(const v1::Summary& summary);

}  // namespace kgp
