#include "server/service/run_reader.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "common/base/text.h"
#include "common/expr/print.h"
#include "server/monitor/dashboard.h"

namespace kgp {
namespace {

constexpr uint32_t kEventsAtOnce = 64;

}  // namespace

v1::RunInfo RunReader::InfoOf(const v1::RunRecord& record) {
  v1::RunInfo info = record.info();
  info.set_dashboard_url(DashboardUrl(dashboards_, record, std::time(nullptr)));
  if (HasEnded(info)) return info;
  if (const std::optional<v1::RunProgress> progress = coordinator_.ProgressOf(info.run()))
    *info.mutable_progress() = *progress;
  if (const std::optional<std::string> lack = coordinator_.WaitingFor(info.run())) {
    info.set_waiting_for(*lack);
  } else if (limits_.active_runs == 0) {
    info.set_waiting_for("kgp-client watch, or a server with --max-active-runs above 0");
  } else if (coordinator_.ActiveRuns().size() >= limits_.active_runs) {
    info.set_waiting_for(fmt::format("its turn: the server works on {} at a time",
                                     Counted(limits_.active_runs, "run")));
  }
  return info;
}

absl::StatusOr<RunReader::News> RunReader::NewsOf(const std::string& id_or_name,
                                                  uint32_t first_event) {
  KGP_ASSIGN_OR_RETURN(const v1::RunRecord record, runs_.Find(id_or_name));
  if (IsDamaged(record)) return absl::DataLossError(record.info().failure());
  const uint32_t begin = std::min(first_event, record.events());
  const uint32_t end = begin + std::min(kEventsAtOnce, record.events() - begin);
  News news{.run = record.info().run(), .is_complete = end == record.events()};
  KGP_ASSIGN_OR_RETURN(news.events, runs_.Events(news.run, begin, end));
  news.has_ended = news.is_complete && HasEnded(record.info());
  const v1::RunInfo info = InfoOf(record);
  news.waiting_for = info.waiting_for();
  news.progress = info.progress();
  return news;
}

absl::StatusOr<v1::GetRunResponse> RunReader::Describe(const std::string& id_or_name,
                                                       bool info_only) {
  KGP_ASSIGN_OR_RETURN(const v1::RunRecord record, runs_.Find(id_or_name));
  const std::string& run = record.info().run();
  v1::GetRunResponse response;
  *response.mutable_info() = InfoOf(record);
  if (info_only) return response;
  KGP_ASSIGN_OR_RETURN(const v1::Submission submission, runs_.Submission(run));
  *response.mutable_spec() = submission.spec();
  if (record.info().state() == v1::RUN_STATE_FINISHED && record.events() > 0) {
    KGP_ASSIGN_OR_RETURN(const auto last, runs_.Events(run, record.events() - 1, record.events()));
    *response.mutable_result() = last.front().result();
  }
  return response;
}

absl::StatusOr<std::vector<v1::RunInfo>> RunReader::List() {
  KGP_ASSIGN_OR_RETURN(const std::vector<v1::RunRecord> records, runs_.List());
  std::vector<v1::RunInfo> infos;
  infos.reserve(records.size());
  for (const v1::RunRecord& record : records) infos.push_back(InfoOf(record));
  return infos;
}

// A resumed run that failed still has the model of its earlier finish.
absl::StatusOr<std::string> RunReader::Model(const std::string& id_or_name) {
  KGP_ASSIGN_OR_RETURN(const v1::RunRecord record, runs_.Find(id_or_name));
  const v1::RunInfo& info = record.info();
  if (HasEnded(info)) {
    KGP_ASSIGN_OR_RETURN(std::string model, runs_.Model(info.run()));
    if (!model.empty()) return model;
  }
  return Error(absl::StatusCode::kFailedPrecondition, "run {} has no model, because it {}",
               info.run(), HasEnded(info) ? "failed" : "has not finished");
}

absl::StatusOr<std::vector<v1::PopulationMember>> RunReader::Population(
    const std::string& id_or_name) {
  KGP_ASSIGN_OR_RETURN(const v1::RunRecord record, runs_.Find(id_or_name));
  KGP_ASSIGN_OR_RETURN(const v1::Checkpoint checkpoint, runs_.Checkpoint(record.info().run()));
  if (checkpoint.generation() == 0) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "run {} has no population, because it has not finished a generation",
                 record.info().run());
  }
  std::vector<v1::PopulationMember> members;
  for (int island = 0; island < checkpoint.islands_size(); ++island) {
    KGP_ASSIGN_OR_RETURN(
        const kgp::Population population,
        PopulationFromProto(checkpoint.islands(island).population(), record.info().features()));
    uint32_t rank = 0;
    for (const Individual& individual : population) {
      v1::PopulationMember& member = members.emplace_back();
      member.set_generation(checkpoint.generation());
      member.set_island(island + 1);
      member.set_rank(++rank);
      member.set_fitness(individual.error);
      member.set_nmse(individual.nmse.value_or(individual.error));
      member.set_size(static_cast<uint32_t>(Size(individual.program)));
      member.set_measure(PrintProgram(individual.program));
    }
  }
  return members;
}

}  // namespace kgp
