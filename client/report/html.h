#pragma once

#include <string>
#include <string_view>

#include "client/output/text_layout.h"
#include "client/report/chart.h"

// The pieces of a page. Users' text goes only through these, so that no section can forget to
// escape it.

namespace kgp {

std::string Element(std::string_view tag, std::string_view text);

std::string Section(std::string_view id, std::string_view title, const std::string& html);

// The first cell is a heading. `more` is HTML, for the row's end.
std::string HtmlRow(const TextRow& cells, std::string_view tag = "td",
                    const std::string& more = "");

std::string Captioned(const Chart& chart, std::string_view caption);

}  // namespace kgp
