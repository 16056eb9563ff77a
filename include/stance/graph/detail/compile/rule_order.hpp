#pragma once

// The order in which rules are tried. It is the order of the file, except that the inner state
// wins: its rule goes just before an outer rule for the same event, or with the same condition. A
// state's parents are active whenever it is, so that can be settled here. A forced rule gives way
// only to one with no target.

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "stance/graph/detail/compile/outline.hpp"
#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// Tells which terms mean the same.
struct TermKeys {
  /// Calls `visit` with the key of each event among the terms that no `!` turns around.
  template <class TVisit>
  void ForEachWantedEvent(std::span<const Expression> terms, TVisit visit) const {
    ForEachTerm(terms, [&](const Expression& term, bool isInverted) {
      if (!isInverted && IsEvent(term)) visit(Of(term, term.negated));
    });
  }

  [[nodiscard]] bool IsEvent(const Expression& term) const {
    if (term.kind != Expression::Kind::Call) return false;
    const NameIndex::Match match = bindings.conditions.index.Find(term.name.text);
    return match.IsUnique() && !bindings.conditions.items[match.value].trigger;
  }

  /// Equal for terms that mean the same, or with `turned`, the opposite.
  [[nodiscard]] std::uint64_t Of(const Expression& term, bool turned = false) const {
    using Kind = Expression::Kind;
    std::uint64_t key =
        Scramble(static_cast<std::uint64_t>(term.kind),
                 static_cast<std::uint64_t>(term.relation) * 2 + (term.negated != turned));
    const auto mix = [&key](std::uint64_t part) { key = Scramble(key, part); };
    if (term.kind == Kind::Call) mix(bindings.conditions.index.Find(term.name.text).value);
    if (term.kind == Kind::Name) mix(bindings.values.index.Find(term.name.text).value);
    if (term.kind == Kind::Variable) mix(term.variable);
    if (term.kind == Kind::Field) mix(HashName(term.name.text, Likeness::AnySuffix));
    if (term.operation) mix(static_cast<std::uint64_t>(*term.operation));
    if (term.kind == Kind::Time) mix(static_cast<std::uint64_t>(term.Length()));
    if (term.kind == Kind::Number) {
      mix(std::bit_cast<std::uint64_t>(term.number.nearest));
      mix(std::bit_cast<std::uint64_t>(term.number.rest));
    }
    if (term.kind == Kind::In) {
      const Target target = outline.TargetOf(term.name).value_or(Target{});
      mix(std::uint64_t{target.state} << 8 | static_cast<std::uint64_t>(target.kind));
    }
    // These go by address: a term with memory is like no other, and reading a long constant at each
    // use would be slow.
    if (HasMemory(term)) mix(reinterpret_cast<std::uintptr_t>(&term));
    if (term.kind == Kind::Text) {
      mix(term.text.size() > kMaxNameBytes ? reinterpret_cast<std::uintptr_t>(term.text.data())
                                           : HashName(term.text));
    }
    for (const Expression& operand : term.operands) mix(Of(operand));
    return key;
  }

  /// Of a whole condition, whatever the order of its terms. With one term, it is that term's.
  [[nodiscard]] std::uint64_t Of(const WrittenRule& rule) const {
    std::uint64_t key = rule.once ? 1 : 0;
    for (const Expression& term : rule.terms) key += Of(term);
    return key;
  }

  static bool HasMemory(const Expression& term) {
    return term.kind == Expression::Kind::For || term.kind == Expression::Kind::Every ||
           (term.kind == Expression::Kind::After && term.operands.size() == 2);
  }

  /// Or is a group that has one.
  static bool IsWait(const Expression& term) {
    return HasMemory(term) || term.kind == Expression::Kind::After ||
           (term.IsGroup() && std::ranges::any_of(term.operands, IsWait));
  }

  const Outline& outline;
  const BindingTable& bindings;
};

struct RuleOrder {
  std::uint32_t order;
  bool isTriedEarly;
  bool goesBeforeFinal;
};

/// One for each rule, section after section as in the file.
inline std::vector<RuleOrder> OrderRules(const TermKeys& keys) {
  const Outline& outline = keys.outline;
  const std::vector<Outline::Node>& nodes = outline.Nodes();
  // A rule's place is its number in the file. One that goes before another has that one's place,
  // with its own number added, which sorts before `kNone`.
  using Place = std::array<std::uint32_t, kMaxDepth + 1>;
  std::vector<Place> places;
  std::vector<std::uint32_t> firstRule(nodes.size());
  for (const StateIndex owner : outline.SectionOrder()) {
    firstRule[owner] = static_cast<std::uint32_t>(places.size());
    for (std::size_t i = 0; i < nodes[owner].section->rules.size(); ++i) {
      places.emplace_back().fill(kNone);
      places.back()[0] = static_cast<std::uint32_t>(places.size() - 1);
    }
  }

  // By section and condition: the first rule that gives way to an inner one.
  KeyMap givingWayToAny, givingWayToAction;
  KeyMap leadingToFinal;
  std::vector<bool> goesBeforeFinal(places.size());
  const auto place = [&](StateIndex owner, const WrittenRule& rule, std::uint32_t number) {
    const KeyMap& givingWay = rule.targets.empty() ? givingWayToAction : givingWayToAny;
    const auto goBefore = [&](std::uint64_t condition) {
      for (std::size_t outer = owner; outer != 0;) {
        if (nodes[outer].section->words.final) return;  // There, [AnyState] is not active.
        outer = nodes[outer].parent;
        const std::uint64_t key = Scramble(outer, condition);
        if (rule.targets.empty() && leadingToFinal.Has(key)) goesBeforeFinal[number] = true;
        const std::uint64_t* const first = givingWay.Find(key);
        if (first == nullptr || places[number] < places[static_cast<std::size_t>(*first)]) continue;
        places[number] = places[static_cast<std::size_t>(*first)];
        *std::ranges::find(places[number], kNone) = number;
      }
    };
    keys.ForEachWantedEvent(rule.terms, goBefore);
    if (std::ranges::any_of(rule.terms, TermKeys::IsWait)) return;
    goBefore(keys.Of(rule));
    if (nodes[owner].leaf == owner && owner != 0) return;
    if (rule.targets.empty()) return;
    const std::uint64_t key = Scramble(owner, keys.Of(rule));
    const auto addTo = [&](KeyMap& rules) {
      std::uint64_t& first = rules.Add(key, number);
      if (places[number] < places[static_cast<std::size_t>(first)]) first = number;
    };
    addTo(givingWayToAction);
    if (outline.LeadsToFinal(rule, owner)) {
      leadingToFinal.Add(key);
    } else if (!rule.forces) {
      addTo(givingWayToAny);
    }
  };
  for (std::size_t depth = 0; depth <= kMaxDepth; ++depth) {
    for (const StateIndex owner : outline.SectionOrder()) {
      if (nodes[owner].depth != depth) continue;
      std::uint32_t number = firstRule[owner];
      for (const WrittenRule& rule : nodes[owner].section->rules) place(owner, rule, number++);
    }
  }

  std::vector<std::uint32_t> sorted(places.size());
  std::iota(sorted.begin(), sorted.end(), 0U);
  std::ranges::sort(sorted,
                    [&](std::uint32_t a, std::uint32_t b) { return places[a] < places[b]; });
  std::vector<RuleOrder> orders(places.size());
  for (std::uint32_t order = 0; order < sorted.size(); ++order) {
    const std::uint32_t number = sorted[order];
    orders[number] = {order, places[number][1] != kNone, goesBeforeFinal[number]};
  }
  return orders;
}

}  // namespace stance::detail
