#pragma once

#include "stance/graph/detail/terms/term_kind.hpp"

// `in Fight`

namespace stance::detail {

class InStateTerm final : public TermOf<InStateTerm> {
 public:
  InStateTerm(const Tables& tables, Target state) : tables_{tables}, state_{state} {}

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    return tables_.Current(input.Instance()).IsWithin(tables_.Resolve(state_, input.Instance()));
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {IdentityOf("in", {static_cast<std::uint64_t>(state_.kind), state_.state})};
  }

 private:
  const Tables& tables_;
  Target state_;
};

inline bool InStateStartsAt(LineReader ahead) { return ahead.TakeKeyword("in") && ahead.AtName(); }

inline bool ReadInState(TokenParser& in, WrittenTerm& term) {
  in.TakeWord();
  return in.ReadPath(term.state, "a state after 'in'");
}

inline std::unique_ptr<Term> LinkInState(const WrittenTerm& /*written*/, TermSite& site) {
  return MakeTerm<InStateTerm>(site.tables, site.namedState);
}

inline constexpr TermKind kInStateKind{InStateStartsAt, ReadInState, LinkInState};

}  // namespace stance::detail
