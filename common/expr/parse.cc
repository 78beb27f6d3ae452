#include "common/expr/parse.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <system_error>

#include <fast_float/fast_float.h>

#include "common/base/text.h"

namespace kgp {
namespace {

constexpr size_t kMaxTextBytes = size_t{1} << 21;
constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kWordEnds = " \t\r\n()[]";

std::string KnownNames() {
  std::string names;
  for (const Primitive& primitive : kPrimitives) {
    if (!primitive.name.empty()) names += ' ' + NameOf({.op = primitive.op, .number = 1});
  }
  return names;
}

std::optional<Node> NodeNamed(std::string_view word) {
  for (const Primitive& primitive : kPrimitives) {
    if (primitive.name.empty() || !word.starts_with(primitive.name)) continue;
    Node node{primitive.op};
    if (primitive.is_numbered) {
      std::from_chars(word.data() + primitive.name.size(), word.data() + word.size(), node.number);
    }
    if (NameOf(node) == word) return node;
  }
  return std::nullopt;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) { Advance(); }

  absl::StatusOr<Program> Parse() {
    KGP_RETURN_IF_ERROR(ParseTree(0));
    if (!token_.empty()) return Fault(fmt::format("{} follows the program's end", Quoted(token_)));
    return std::move(program_);
  }

 private:
  // Moves to the next bracket or word. The token is empty at the end of the text.
  void Advance() {
    start_ = std::min(text_.find_first_not_of(kSpaces, start_ + token_.size()), text_.size());
    const size_t end = std::min(text_.find_first_of(kWordEnds, start_), text_.size());
    token_ = text_.substr(start_, std::max<size_t>(end - start_, 1));
  }

  absl::Status Fault(std::string_view cause) const {
    return BadInput("character {}: {}", start_ + 1, cause);
  }

  absl::StatusOr<float> NumberOfToken() const {
    if (token_.empty()) return Fault("the program ends too early");
    if (kWordEnds.find(token_) != std::string_view::npos)
      return Fault(fmt::format("unexpected {}", Quoted(token_)));
    float value = 0;
    const auto parsed = fast_float::from_chars(token_.begin(), token_.end(), value);
    if (token_ == "w1")
      return Fault(
          "w1 names a column of a printed table. Put its numbers in brackets, or take the "
          "`measure` that --json gives");
    if (parsed.ec == std::errc::invalid_argument || parsed.ptr != token_.end()) {
      return Fault(fmt::format("{} is not a number, nor one of:{}", Quoted(token_), KnownNames()));
    }
    if (!std::isfinite(value)) {
      return Fault(fmt::format("{} is outside the range of a float", Quoted(token_)));
    }
    return value;
  }

  // Stops on the node's last token.
  absl::StatusOr<Node> ParseNode() {
    if (const std::optional<Node> named = NodeNamed(token_)) return *named;
    Node node{token_ == "[" ? Op::kPerFeature : Op::kConstant};
    if (node.op == Op::kConstant) {
      KGP_ASSIGN_OR_RETURN(node.value, NumberOfToken());
      return node;
    }
    for (Advance(); token_ != "]"; Advance()) {
      KGP_ASSIGN_OR_RETURN(node.per_feature.emplace_back(), NumberOfToken());
    }
    return node;
  }

  absl::Status ParseTree(size_t depth) {
    if (depth > kMaxProgramDepth) {
      return Fault(fmt::format("the program is deeper than the limit of {}", kMaxProgramDepth));
    }
    const bool is_call = token_ == "(";
    if (is_call) Advance();
    KGP_ASSIGN_OR_RETURN(const Node node, ParseNode());
    if (is_call != (SignatureOf(node.op).arity > 0)) {
      return Fault(is_call ? fmt::format("{} is not a function", Quoted(token_))
                           : fmt::format("a function needs brackets: ({} ...)", token_));
    }
    program_.push_back(node);
    Advance();
    return is_call ? ParseArguments(PrimitiveOf(node.op), depth) : absl::OkStatus();
  }

  absl::Status ParseArguments(const Primitive& function, size_t depth) {
    size_t count = 0;
    for (; count < function.signature.arity && token_ != ")"; ++count) {
      KGP_RETURN_IF_ERROR(ParseTree(depth + 1));
    }
    if (token_.empty()) return Fault("a closing bracket is missing");
    if (count < function.signature.arity || token_ != ")") {
      return Fault(fmt::format("{} takes {}", Quoted(function.name),
                               Counted(function.signature.arity, "argument")));
    }
    Advance();
    return absl::OkStatus();
  }

  std::string_view text_;
  std::string_view token_;
  size_t start_ = 0;
  Program program_;
};

}  // namespace

absl::StatusOr<Program> ParseProgram(std::string_view text) {
  KGP_ASSIGN_OR_RETURN(Program program, ParseSubtree(text));
  KGP_RETURN_IF_ERROR(CheckProgram(program));
  return program;
}

absl::StatusOr<Program> ParseSubtree(std::string_view text) {
  if (text.size() > kMaxTextBytes) {
    return BadInput("the program is over the limit of {} bytes", Grouped(kMaxTextBytes));
  }
  return Parser(text).Parse();
}

}  // namespace kgp
