#include "client/output/run_csv.h"

#include <fmt/format.h>

#include "client/output/escapes.h"

namespace kgp {

std::string HistoryCsv(const std::vector<v1::GenerationReport>& reports) {
  std::string csv =
      "generation,island,best_nmse,median_nmse,mean_size,failures,immigrants,best_measure\n";
  for (const v1::GenerationReport& report : reports) {
    int number = 0;
    for (const v1::IslandReport& island : report.islands()) {
      csv += fmt::format("{},{},{},{},{},{},{},{}\n", report.generation(), ++number,
                         island.best_error(), island.median_error(), island.mean_size(),
                         island.failures(), island.immigrants(), CsvProgram(island.best_measure()));
    }
  }
  return csv;
}

std::string FrontCsv(const v1::Summary& summary) {
  std::string csv = "size,nmse,measure\n";
  for (const v1::FrontEntry& entry : summary.front()) {
    csv += fmt::format("{},{},{}\n", entry.size(), entry.fit().nmse(),
                       CsvProgram(entry.fit().measure()));
  }
  return csv;
}

std::string PopulationCsv(const std::vector<v1::PopulationMember>& members) {
  std::string csv = "generation,island,rank,fitness,nmse,size,measure\n";
  for (const v1::PopulationMember& member : members) {
    csv +=
        fmt::format("{},{},{},{},{},{},{}\n", member.generation(), member.island(), member.rank(),
                    member.fitness(), member.nmse(), member.size(), CsvProgram(member.measure()));
  }
  return csv;
}

}  // namespace kgp
