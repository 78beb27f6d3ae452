#include "client/report/html.h"

#include <fmt/format.h>

#include "client/output/escapes.h"

namespace kgp {

std::string Element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, XmlText(text));
}

std::string Section(std::string_view id, std::string_view title, const std::string& html) {
  return fmt::format("<section id=\"{}\">\n{}{}</section>\n", id, Element("h2", title), html);
}

std::string HtmlRow(const TextRow& cells, std::string_view tag, const std::string& more) {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += Element(&cell == &cells.front() ? "th" : tag, cell);
  return html + more + "</tr>\n";
}

std::string Captioned(const Chart& chart, std::string_view caption) {
  return fmt::format("<figure>{}{}</figure>\n", ChartSvg(chart),
                     caption.empty() ? "" : Element("figcaption", caption));
}

}  // namespace kgp
