#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/syntax/document.hpp"
#include "stance/graph/detail/text/names.hpp"

// Lays a variant over its base. The result reads as if it had been written as one file.

namespace stance::detail {

/// Makes `base` the variant's lines, with its own after the first `above` of them.
template <class TLine>
void SurroundLines(std::vector<TLine>& base, std::vector<TLine>& variant, std::size_t above) {
  std::vector<TLine> merged;
  merged.reserve(base.size() + variant.size());
  for (std::size_t i = 0; i < above; ++i) merged.push_back(std::move(variant[i]));
  for (TLine& line : base) merged.push_back(std::move(line));
  for (std::size_t i = above; i < variant.size(); ++i) merged.push_back(std::move(variant[i]));
  base = std::move(merged);
}

inline void MergeSection(WrittenSection& base, WrittenSection& variant, DiagnosticList& faults) {
  const auto hasLines = [](const WrittenSection& section) {
    return !section.rules.empty() || !section.stateActions.empty();
  };
  if (variant.words.replace) {
    if (variant.baseLines) {
      faults.Error(variant.baseLines->span,
                   "'...' keeps the base's lines, and 'replace' drops them; write only one");
    }
    base.words = {};
    base.rules.clear();
    base.stateActions.clear();
  } else if (!variant.baseLines && hasLines(base) && hasLines(variant)) {
    faults.Error(variant.name.span,
                 "the base has lines in this section too; add a line '...' where they should go, "
                 "or 'replace' after the header to drop them");
  }
  const BaseLinesMark mark = variant.baseLines.value_or(BaseLinesMark{});
  SurroundLines(base.rules, variant.rules, mark.rulesAbove);
  SurroundLines(base.stateActions, variant.stateActions, mark.stateActionsAbove);
  for (const auto& [word, member] : kHeaderMarks) {
    if (variant.words.*member) base.words.*member = variant.words.*member;
  }
  if (!variant.words.cooldown.empty()) {
    base.words.cooldown = variant.words.cooldown;
    base.words.cooldownText = variant.words.cooldownText;
  }
  base.headersInVariants.push_back(variant.name);
}

inline void RefuseTalkOfBase(const WrittenSection& section, DiagnosticList& faults) {
  const std::string reason =
      ", but no base of this file has a section " + Quoted(section.name.text);
  if (section.words.replace) {
    faults.Error(*section.words.replace, "'replace' drops a base's lines" + reason);
  }
  if (section.baseLines) {
    faults.Error(section.baseLines->span, "'...' stands for a base's lines" + reason);
  }
}

inline void MergeSections(Document& merged, std::vector<WrittenSection>& variant) {
  std::vector<WrittenSection>& sections = merged.sections;
  NameIndex baseNames;
  for (std::size_t i = 0; i < sections.size(); ++i) {
    baseNames.Add(sections[i].name.text, i, sections[i].IsAnyState() ? 1 : 0);
  }
  // A second header for the same section is left as a duplicate, which is reported later.
  std::vector<bool> isMerged(sections.size());
  std::vector<WrittenSection> first;
  for (WrittenSection& section : variant) {
    const NameIndex::Match match = baseNames.Find(section.name.text, section.IsAnyState() ? 1 : 0);
    if (match.IsUnique() && !isMerged[match.value]) {
      isMerged[match.value] = true;
      MergeSection(sections[match.value], section, merged.diagnostics);
      continue;
    }
    if (!match.IsUnique()) RefuseTalkOfBase(section, merged.diagnostics);
    const bool goesFirst = section.IsAnyState() && !match.Exists() && !isMerged.empty();
    (goesFirst ? first : sections).push_back(std::move(section));
  }
  SurroundLines(sections, first, first.size());
}

inline void MergeConstants(Document& merged, std::vector<WrittenConstant>& variant) {
  KeyMap indices;
  const auto keyOf = [](const WrittenConstant& constant) {
    return HashName(constant.name.text, Likeness::AnyCase);
  };
  for (std::size_t i = 0; i < merged.constants.size(); ++i)
    indices.Add(keyOf(merged.constants[i])) = i;
  for (WrittenConstant& constant : variant) {
    const auto index =
        static_cast<std::size_t>(indices.Add(keyOf(constant), merged.constants.size()));
    if (index == merged.constants.size()) {
      merged.constants.push_back(std::move(constant));
      continue;
    }
    WrittenConstant& earlier = merged.constants[index];
    if (earlier.name.span.file == constant.name.span.file) {
      // One that stands in a section has had its error.
      if (constant.value.kind == Expression::Kind::Broken) continue;
      merged.diagnostics.Error(constant.name.span,
                               Quoted(constant.name.text) + " is defined already, on " +
                                   merged.LineOf(earlier.name.span, constant.name.span));
    } else {
      constant.isVariable = constant.isVariable || earlier.isVariable;
      constant.replaced = std::move(earlier.replaced);
      constant.replaced.push_back(earlier.name);
      earlier = std::move(constant);
    }
  }
}

/// A file that extends none is laid over nothing.
inline void MergeVariant(Document& merged, Contents variant) {
  MergeConstants(merged, variant.constants);
  if (!merged.rate) {
    merged.rate = variant.rate;
  } else if (variant.rate && variant.rate->number != merged.rate->number &&
             variant.rate->kind != Expression::Kind::Broken &&
             merged.rate->kind != Expression::Kind::Broken) {
    merged.diagnostics.Error(variant.rate->span,
                             "the rate must be the same as the base's, on " +
                                 merged.LineOf(merged.rate->span, variant.rate->span));
  }
  merged.base = std::move(variant.base);
  MergeSections(merged, variant.sections);
}

}  // namespace stance::detail
