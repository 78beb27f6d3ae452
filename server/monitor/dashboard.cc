#include "server/monitor/dashboard.h"

#include <algorithm>
#include <cstdint>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "common/base/text.h"
#include "server/store/run_store.h"

namespace kgp {

std::string RefuseBadGrafanaUrl(const std::string& url) {
  const size_t host = url.find("//") + 2;
  const bool is_sound = (url.starts_with("http://") || url.starts_with("https://")) &&
                        host < url.size() && url[host] != '/' && url[host] != ':' &&
                        url.find_first_of("?#") == std::string::npos &&
                        std::ranges::all_of(url, absl::ascii_isgraph);
  return is_sound ? ""
                  : Quoted(url) + " is not Grafana's home address, as http://localhost:3000 is";
}

std::string DashboardUrl(const Dashboards& dashboards, const v1::RunRecord& record, int64_t now) {
  constexpr int64_t kMarginSeconds = 10;
  std::string grafana_url = dashboards.grafana_url;
  if (grafana_url.ends_with('/')) grafana_url.pop_back();
  const v1::RunInfo& run = record.info();
  const int64_t oldest = now - (int64_t{86'400} * dashboards.retention_days);
  if (grafana_url.empty() ||
      (HasEnded(run) && std::max(record.ended_at(), run.submitted_at()) < oldest))
    return "";
  const bool has_end = HasEnded(run) && record.ended_at() > 0;
  return fmt::format("{}/d/kgp-run?var-run={}&from={}000&to={}", grafana_url, run.run(),
                     std::max(run.submitted_at() - kMarginSeconds, oldest),
                     has_end ? fmt::format("{}000", record.ended_at() + kMarginSeconds) : "now");
}

}  // namespace kgp
