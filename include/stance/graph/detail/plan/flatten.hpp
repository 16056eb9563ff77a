#pragma once

// From the tree of a condition to a run of tests. tick/step.hpp shows one.

#include <algorithm>
#include <bit>

#include "stance/graph/detail/tick/loaded_graph.hpp"

namespace stance::detail {

/// The test for `variable RELATION number`, or with `isInverted` for its opposite.
inline VariableTest MakeVariableTest(std::uint32_t offset, Relation relation, double number,
                                     bool isInverted) {
  constexpr std::uint64_t kLeast = std::uint64_t{1} << 63;  // And one more than the greatest.
  const std::uint64_t equal = VariableTest::KeyOf(std::bit_cast<std::uint64_t>(Tidy(number)));
  const std::uint64_t greater = equal + 1;
  const auto between = [&](std::uint64_t from, std::uint64_t to) {
    return isInverted ? VariableTest{to, from - to, offset} : VariableTest{from, to - from, offset};
  };
  switch (relation) {
    case Relation::Less:
      return between(kLeast, equal);
    case Relation::AtMost:
      return between(kLeast, greater);
    case Relation::Greater:
      return between(greater, kLeast);
    case Relation::AtLeast:
      return between(equal, kLeast);
    case Relation::Equal:
      return between(equal, greater);
    case Relation::Unequal:
      break;
  }
  return between(greater, equal);
}

/// Makes the tests of one rule, and links its ops.
class Flattener {
 public:
  /// The plan has room for every test.
  Flattener(LoadedGraph& graph, Rule& rule) : graph_{graph}, plan_{graph.plan}, rule_{rule} {}

  void Run() {
    for (Wait& wait : rule_.waits.Of(graph_.waits)) {
      if (wait.kind == Wait::Kind::For)
        wait.condition = Flatten(wait.sampled.first, wait.sampled.End());
    }
    // Of what is sampled, only the waits count, as a pass looks for those that are due.
    rule_.isPure = std::ranges::all_of(rule_.waits.Of(graph_.waits), &Wait::IsFixed);
    rule_.condition = Flatten(rule_.firstTried, rule_.ops.End());
  }

 private:
  /// What the ops of a group share.
  struct Around {
    const Step* ifTrue = &kHolds;
    const Step* ifFalse = &kFails;
    std::uint32_t group = kNone;
    std::uint32_t side = 0;
    std::uint32_t otherSides = 0;
  };

  /// Returns the first test of those ops, which must all hold.
  const Step* Flatten(std::uint32_t first, std::uint32_t end) {
    AddOps(first, end, true, {});
    return first != end ? FirstTest(first) : &kHolds;
  }

  [[nodiscard]] const Step* FirstTest(std::uint32_t op) const {
    while (graph_.ops[op].IsGroup()) op = graph_.ops[op].index;
    return &plan_.tests[op];
  }

  /// Each `!` has moved onto the terms, so under one, `&` and `or` have changed places.
  void AddOps(std::uint32_t first, std::uint32_t end, bool allMust, Around around) {
    const Op* const group = around.group != kNone ? &graph_.ops[around.group] : nullptr;
    const bool hasSides =
        rule_.wantsEvent && group != nullptr && group->kind == Op::Kind::Any && !group->isInverted;
    const EventSet inGroup = hasSides ? WantedIn(first, end) : EventSet{};
    for (std::uint32_t index = first; index < end; index = graph_.ops[index].end) {
      Op& op = graph_.ops[index];
      Around own = around;
      if (op.end != end && allMust) own.ifTrue = FirstTest(op.end);
      if (op.end != end && !allMust) {
        own.ifFalse = FirstTest(op.end);
        own.side = index;
      }
      if (inGroup.any()) {
        own.otherSides = static_cast<std::uint32_t>(plan_.otherSides.size());
        plan_.otherSides.push_back(plan_.otherSides[around.otherSides] |
                                   (inGroup & ~WantedIn(index, op.end)));
      }
      op.rule = static_cast<std::uint32_t>(&rule_ - graph_.rules.data());
      op.group = own.group;
      op.side = own.side;
      op.otherSides = own.otherSides;
      if (op.IsGroup()) {
        own.group = index;
        AddOps(op.index, op.end, (op.kind == Op::Kind::All) != op.isInverted, own);
      } else {
        op.isPure = IsPure(op);
        rule_.isPure = rule_.isPure && op.isPure;
        plan_.tests[index] = MakeTest(op, own);
      }
    }
  }

  [[nodiscard]] EventSet WantedIn(std::uint32_t first, std::uint32_t end) const {
    EventSet wanted;
    const Range ops{first, end - first};
    for (const Op& op : ops.Of(graph_.ops)) {
      if (op.IsWantedEvent()) wanted[op.index] = true;
    }
    return wanted;
  }

  [[nodiscard]] bool IsPure(const Op& op) const {
    if (op.kind == Op::Kind::Wait) return graph_.waits[op.index].IsFixed();
    if (op.kind == Op::Kind::Compare) return ArePure({op.index, 2});
    return op.kind != Op::Kind::Trigger && op.kind != Op::Kind::Chance;
  }

  /// Whether reading those numbers runs no callable but that of a plain member.
  [[nodiscard]] bool ArePure(Range numbers) const {
    return std::ranges::all_of(numbers.Of(graph_.numbers), [this](const Number& number) {
      if (number.kind == Number::Kind::Formula) return ArePure({number.index, number.count});
      return number.kind != Number::Kind::Value ||
             graph_.bindings.values.items[number.index].word.has_value();
    });
  }

  [[nodiscard]] Step MakeTest(const Op& op, const Around& around) const {
    Step test{Step::Kind::Term, op.isInverted, {}, around.ifTrue,
              around.ifFalse,   rule_.section, &op};
    if (op.kind == Op::Kind::Trigger && !graph_.invocations[op.index].readsNumbers) {
      test.kind = Step::Kind::Trigger;
      test.as.call = {graph_.invocations[op.index].hook, graph_.invocations[op.index].arguments};
    } else if (op.kind == Op::Kind::InRange && graph_.wordTests[op.index].count != 0) {
      const WordTest& word = graph_.wordTests[op.index];
      test.kind = Step::Kind::Word;
      test.as.word = op.isInverted ? word.Negated() : word;
    } else if (op.kind == Op::Kind::Compare) {
      test.kind = Step::Kind::Compare;
      const Number& left = graph_.numbers[op.index];
      const Number& right = graph_.numbers[op.index + 1];
      UseVariableTest(test, left, op.relation, right);
      UseVariableTest(test, right, Mirrored(op.relation), left);
    }
    return test;
  }

  /// If those are a variable, and a number that a variable could equal.
  static void UseVariableTest(Step& test, const Number& variable, Relation relation,
                              const Number& number) {
    if (variable.kind != Number::Kind::Variable || number.kind != Number::Kind::Fixed) return;
    if (number.fixed.rest != 0 || !IsFinite(number.fixed.nearest)) return;
    test.kind = Step::Kind::Variable;
    test.as.variable =
        MakeVariableTest(variable.offset, relation, number.fixed.nearest, test.isInverted);
  }

  LoadedGraph& graph_;
  Plan& plan_;
  Rule& rule_;
};

}  // namespace stance::detail
