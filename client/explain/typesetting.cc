#include "client/explain/typesetting.h"

#include <cmath>
#include <cstdint>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/output/escapes.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"

namespace kgp {
namespace {

// How tightly a part holds together. One that is looser than its place allows gets brackets.
enum class Binding : uint8_t { kPhrase, kSum, kQuotient, kProduct, kPrefix, kAtom };

Binding BindingOf(const Math& math) {
  switch (math.kind) {
    case Math::Kind::kPhrase:
      return math.parts.front().text == "Σ " ? Binding::kQuotient : Binding::kPhrase;
    case Math::Kind::kSum:
    case Math::Kind::kNegative:
      return Binding::kSum;
    case Math::Kind::kQuotient:
      return Binding::kQuotient;
    case Math::Kind::kProduct:
      return Binding::kProduct;
    case Math::Kind::kGap:
    case Math::Kind::kRoot:
    case Math::Kind::kSquare:
    case Math::Kind::kPower:
      return Binding::kPrefix;
    case Math::Kind::kNumber:
      if (math.text.ends_with(" days")) return Binding::kProduct;
      return math.number < 0 && math.text.empty() ? Binding::kSum : Binding::kAtom;
    default:
      return Binding::kAtom;
  }
}

// Words may hold these too, which LaTeX knows only as commands.
std::string LatexWords(const std::string& words) {
  return absl::StrReplaceAll(LatexText(words),
                             {{"Σ", "$\\Sigma$"}, {"Δ", "$\\Delta$"}, {"′", "$'$"}});
}

class Typesetter {
 public:
  explicit Typesetter(bool is_latex) : is_latex_(is_latex) {}

  std::vector<std::string> Pieces(const Equation& equation) const {
    std::vector<std::string> pieces = equation.right.kind == Math::Kind::kSum
                                          ? SignedTerms(equation.right)
                                          : std::vector{Set(equation.right)};
    pieces.front() = fmt::format("{} = {}", Set(equation.left), pieces.front());
    return pieces;
  }

 private:
  std::string Either(std::string_view text, std::string_view latex) const {
    return std::string(is_latex_ ? latex : text);
  }

  std::string Words(const std::string& words) const {
    return is_latex_ ? "\\textrm{" + LatexWords(words) + "}" : Printable(words);
  }

  std::string Set(const Math& math, Binding place = Binding::kPhrase) const {
    return BindingOf(math) < place ? "(" + Bare(math) + ")" : Bare(math);
  }

  std::vector<std::string> SignedTerms(const Math& sum) const {
    std::vector<std::string> terms;
    for (const Math& term : sum.parts) {
      if (terms.empty()) {
        terms.push_back(Set(term, Binding::kSum));
      } else if (term.kind == Math::Kind::kNegative) {
        terms.push_back(Either("− ", "- ") + Set(term.parts.front(), Binding::kQuotient));
      } else {
        terms.push_back("+ " + Set(term, Binding::kQuotient));
      }
    }
    return terms;
  }

  std::string Joined(const Math& math, Binding place, std::string_view gap) const {
    std::vector<std::string> parts;
    parts.reserve(math.parts.size());
    for (const Math& part : math.parts) parts.push_back(Set(part, place));
    return fmt::to_string(fmt::join(parts, gap));
  }

  std::string Number(const Math& math) const {
    if (!math.text.empty()) return Words(math.text);
    if (math.number < 0) return Either("−", "-") + Number(MathNumber(-math.number));
    std::string figure = Figure(math.number);
    const size_t exponent = figure.find('e');
    if (!is_latex_ || exponent == std::string::npos) return figure;
    return fmt::format("({} \\times 10^{{{}}})", figure.substr(0, exponent),
                       std::stoi(figure.substr(exponent + 1)));
  }

  std::string Symbol(const Math& math) const {
    std::string name = is_latex_ ? "\\mathit{" + math.text + "}" : math.text;
    if (math.number == 0) return name;
    if (is_latex_) return fmt::format("{}_{{{}}}", name, std::lround(math.number));
    // The subscript digits follow one another in Unicode, from ₀.
    std::string subscript;
    for (const char digit : std::to_string(std::lround(math.number)))
      subscript += {'\xe2', '\x82', static_cast<char>(0x80 + (digit - '0'))};
    return name + subscript;
  }

  std::string Sign(const std::string& sign) const {
    if (!is_latex_) return sign;
    return absl::StrReplaceAll(sign,
                               {{"Σ", "\\sum"}, {"←", "\\gets"}, {"≥", "\\ge"}, {"π", "\\pi "}});
  }

  std::string Root(const Math& inner) const {
    // LaTeX cannot break a line under the bar.
    constexpr size_t kLongestUnderBar = 12;
    if (is_latex_ && NodesIn(inner) <= kLongestUnderBar) return "\\sqrt{" + Set(inner) + "}";
    return Either("√", "\\surd ") + Set(inner, Binding::kAtom);
  }

  std::string Bare(const Math& math) const {
    switch (math.kind) {
      case Math::Kind::kNumber:
        return Number(math);
      case Math::Kind::kFeature:
      case Math::Kind::kWords:
        return Words(math.text);
      case Math::Kind::kSymbol:
        return Symbol(math);
      case Math::Kind::kSign:
        return Sign(math.text);
      case Math::Kind::kPhrase:
        return Joined(math, Binding::kPhrase, "");
      case Math::Kind::kSum:
        return fmt::to_string(fmt::join(SignedTerms(math), " "));
      case Math::Kind::kProduct:
        return Joined(math, Binding::kProduct, Either("·", " \\cdot "));
      case Math::Kind::kQuotient:
        return Joined(math, Binding::kPrefix, Either("/", " / "));
      case Math::Kind::kNegative:
        return Either("−", "-") + Set(math.parts.front(), Binding::kQuotient);
      case Math::Kind::kSquare:
        return Set(math.parts.front(), Binding::kAtom) + Either("²", "{}^2");
      case Math::Kind::kPower:
        return Set(math.parts.front(), Binding::kAtom) +
               (is_latex_ ? fmt::format("{{}}^{{{}}}", math.number)
                          : fmt::format("^{}", math.number));
      case Math::Kind::kAbsolute:
        return Either("|", "\\mathopen|") + Set(math.parts.front()) + Either("|", "\\mathclose|");
      case Math::Kind::kRoot:
        return Root(math.parts.front());
      case Math::Kind::kCall:
        return fmt::format("{}({})", Words(math.text),
                           Joined(math, Binding::kPhrase, Either(", ", ", \\allowbreak ")));
      case Math::Kind::kGap:
        return Either("Δ", "\\Delta ") + Set(math.parts.front(), Binding::kAtom);
      case Math::Kind::kPrimed:
        return Set(math.parts.front(), Binding::kAtom) + Either("′", "'");
    }
    return "";
  }

  bool is_latex_;
};

}  // namespace

std::vector<std::string> PiecesOf(const Equation& equation) {
  return Typesetter(false).Pieces(equation);
}

std::string EquationsText(const Equations& equations) {
  std::string text = Wrapped({equations.summary}) + '\n';
  for (const Equation& line : equations.lines) text += Wrapped(PiecesOf(line), 2, 6);
  text += '\n';
  for (const std::string& entry : equations.key) text += Wrapped({entry}, 0, 2);
  return text;
}

std::string EquationsAligned(const Equations& equations) {
  std::vector<std::string> lines;
  lines.reserve(equations.lines.size());
  for (const Equation& line : equations.lines) {
    lines.push_back(
        fmt::format("& {}", fmt::join(Typesetter(true).Pieces(line), " \\\\\n& \\qquad ")));
  }
  // MathJax lacks these commands. The signs come from names, and so step out of their \textrm.
  const std::string body = absl::StrReplaceAll(fmt::to_string(fmt::join(lines, " \\\\\n")),
                                               {{"\\allowbreak ", ""},
                                                {"\\textasciicircum{}", "}\\hat{\\ }\\textrm{"},
                                                {"\\textasciigrave{}", "}\\grave{\\ }\\textrm{"},
                                                {"\\textasciitilde{}", "}{\\sim}\\textrm{"},
                                                {"\\textbackslash{}", "}{\\backslash}\\textrm{"},
                                                {"\\textbar{}", "}{\\vert}\\textrm{"},
                                                {"\\textgreater{}", "}{>}\\textrm{"},
                                                {"\\textless{}", "}{<}\\textrm{"}});
  return "\\begin{aligned}\n" + body + "\n\\end{aligned}";
}

std::string EquationsLatex(const Equations& equations) {
  std::string latex = LatexWords(equations.summary) + "\n\\begin{flushleft}\n";
  for (const Equation& line : equations.lines) {
    latex += fmt::format("\\hangindent=2em ${}$\\par\\smallskip\n",
                         fmt::join(Typesetter(true).Pieces(line), "\n  "));
  }
  latex += "\\end{flushleft}\n";
  for (const std::string& entry : equations.key) latex += LatexWords(entry) + '\n';
  return latex;
}

}  // namespace kgp
