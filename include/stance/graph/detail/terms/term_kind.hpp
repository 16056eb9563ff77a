#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <utility>

#include "stance/core/detail/hash.hpp"
#include "stance/graph/detail/model/term.hpp"
#include "stance/graph/detail/syntax/token_parser.hpp"
#include "stance/graph/detail/terms/memory_needs.hpp"
#include "stance/graph/detail/terms/name_binder.hpp"

namespace stance::detail {

/// The rule that a term is being linked into, and all that the term may ask for.
struct TermSite {
  /// Memory of the rule's own. It is named after the rule's text, so it survives a reload or a save
  /// for as long as the rule is unchanged.
  const MemorySlot& AddSlot(Span span, const char* what, SlotKind kind,
                            SlotSize size = SlotSize::Word) const {
    return memory.AddSlot(span, rule.owner, what + (" of " + WithSingleSpaces(written.text)), kind,
                          size);
  }

  /// The same for a term's timer. Null, after an error, if the rule has too many.
  const MemorySlot* AddTimer(Span span, const char* what, SlotKind kind) {
    if (++timerCount <= kMaxTimersInRule) return &AddSlot(span, what, kind);
    if (timerCount == kMaxTimersInRule + 1) {
      names.diagnostics.Error(span, "the rule has more ranges and 'for's than the limit of " +
                                        std::to_string(kMaxTimersInRule));
    }
    return nullptr;
  }

  const Tables& tables;
  NameBinder& names;
  MemoryNeeds& memory;
  const WrittenRule& written;
  Rule& rule;           ///< It has the terms before this one.
  Target namedState{};  ///< What the term's `state` means.
  std::size_t timerCount = 0;
};

/// How one kind of term is read and linked. What it means is in the `Term` that `link` makes.
struct TermKind {
  enum class Position : std::uint8_t {
    Alone,        ///< First in the condition, or after `&`.
    AfterOthers,  ///< Straight after another term.
  };

  /// Whether a term of this kind comes next. The reader is a copy, to look ahead with.
  bool (*startsAt)(LineReader ahead);
  /// False after an error.
  bool (*read)(TokenParser& in, WrittenTerm& term);
  /// It may be null after an error.
  std::unique_ptr<Term> (*link)(const WrittenTerm& written, TermSite& site);
  Position position = Position::Alone;
};

/// As `std::make_unique`, but with one type of pointer for all kinds, which compiles faster.
template <class TKind, class... TArguments>
std::unique_ptr<Term> MakeTerm(TArguments&&... arguments) {
  return std::unique_ptr<Term>{new TKind(std::forward<TArguments>(arguments)...)};
}

/// Mixes all that makes a term what it is, for `TermFacts::identity`. `kind` is any name for its
/// kind.
inline std::uint64_t IdentityOf(std::string_view kind, std::initializer_list<std::uint64_t> parts) {
  std::uint64_t identity = kHashSeed;
  for (const char letter : kind) identity = MixHash(identity, static_cast<unsigned char>(letter));
  for (const std::uint64_t part : parts) identity = Scramble(identity, part);
  return identity;
}

}  // namespace stance::detail
