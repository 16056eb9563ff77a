#pragma once

#include "stance/graph/detail/terms/term_kind.hpp"

// `after 2s` and `after Windup`

namespace stance::detail {

class FixedWaitTerm final : public TermOf<FixedWaitTerm> {
 public:
  explicit FixedWaitTerm(Duration wait) : wait_{wait} {}

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    return input.TimeInState() >= wait_;
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {.identity = IdentityOf("after", {wait_}), .readsClock = true, .fixedWait = wait_};
  }

 private:
  Duration wait_;
};

class ValueWaitTerm final : public TermOf<ValueWaitTerm> {
 public:
  explicit ValueWaitTerm(const BoundNumber& value) : value_{value} {}

  /// A value that is not a time is misuse, and the wait is then not over.
  [[nodiscard]] bool Holds(const TermInput& input) const override {
    const auto seconds = static_cast<float>(value_(input.context));
    return HasElapsed(input.TimeInState(), seconds);
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {.identity = IdentityOf("after value", {AddressOf(&value_)}), .readsClock = true};
  }

 private:
  const BoundNumber& value_;
};

inline bool WaitStartsAt(LineReader ahead) { return ahead.TakeKeyword("after"); }

inline bool ReadWait(TokenParser& in, WrittenTerm& term) {
  in.TakeWord();
  return in.ReadTime(term.operands.emplace_back(),
                     "a time after 'after', such as 2s, 500ms or a value's name");
}

inline std::unique_ptr<Term> LinkWait(const WrittenTerm& written, NameBinder& names) {
  const Operand& time = written.operands[0];
  if (const BoundNumber* value = names.Value(time)) return std::make_unique<ValueWaitTerm>(*value);
  return std::make_unique<FixedWaitTerm>(ToDuration(time.number));
}

inline constexpr TermKind kWaitKind{WaitStartsAt, ReadWait, LinkWait};

}  // namespace stance::detail
