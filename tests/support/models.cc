#include "tests/support/models.h"

#include "common/learn/ridge.h"
#include "common/program/print.h"
#include "tests/support/fixtures.h"

namespace kgp {

v1::Model ModelOf(const Program& program, const Rows& rows) {
  v1::Model model;
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    v1::Column& column = *model.mutable_schema()->add_features();
    column.set_name(fmt::format("f{}", feature + 1));
    column.set_deviation(1);
  }
  model.mutable_schema()->mutable_target()->set_name("y");
  model.mutable_schema()->mutable_target()->set_deviation(1);
  *model.mutable_rows() = RowsToProto(rows);
  model.mutable_summary()->mutable_fit()->set_measure(PrintProgram(program));
  if (!IsPredictor(program)) return model;
  std::vector<double> coefficients;
  for (const Member& member : MembersOf(program)) {
    if (!IsRidge(member.program)) continue;
    const std::vector<double> own = FitRidge(member.program, WithRanks(rows)).value();
    coefficients.insert(coefficients.end(), own.begin(), own.end());
  }
  StoreCells({.cells = {IndicesIn({0, rows.count()})}}, {coefficients}, model);
  return model;
}

}  // namespace kgp
