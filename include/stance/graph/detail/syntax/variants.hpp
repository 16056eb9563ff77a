#pragma once

#include <algorithm>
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

inline bool HasLines(const WrittenSection& section) {
  return !section.rules.empty() || !section.stateActions.empty();
}

inline bool TalksOfBase(const WrittenSection& section) {
  return section.words.replace || section.baseLines;
}

/// A `replace` is kept, as it drops the lines of any template too. The section stays a copy.
inline void MergeWords(HeaderWords& base, const HeaderWords& variant) {
  if (variant.replace) {
    HeaderWords kept;
    kept.is = base.is;
    kept.isWrittenIn = base.isWrittenIn;
    base = kept;
  }
  for (const auto& [word, member] : kHeaderMarks) {
    if (variant.*member) base.*member = variant.*member;
  }
  if (!variant.cooldown.empty()) {
    base.cooldown = variant.cooldown;
    base.cooldownText = variant.cooldownText;
  }
  if (variant.is == nullptr) return;
  base.is = variant.is;
  base.isWrittenIn = variant.isWrittenIn;
  if (variant.replace) base.replace.reset();  // It has made room for the new template.
}

/// `whose` is "base", or "template" if `variant` is a copy's own section.
inline void MergeSection(WrittenSection& base, WrittenSection& variant, DiagnosticList& faults,
                         const std::string& whose = "base") {
  if (variant.words.replace) {
    if (variant.baseLines) {
      faults.Error(
          variant.baseLines->span,
          "'...' keeps the " + whose + "'s lines, and 'replace' drops them; write only one");
    }
    base.rules.clear();
    base.stateActions.clear();
    base.baseLines.reset();
  } else if (!variant.baseLines && HasLines(base) && HasLines(variant)) {
    faults.Error(variant.name.span,
                 "the " + whose +
                     " has lines in this section too; add a line '...' where they should go, "
                     "or 'replace' after the header to drop them");
  }
  MergeWords(base.words, variant.words);
  const BaseLinesMark mark = variant.baseLines.value_or(BaseLinesMark{});
  if (base.baseLines) {
    base.baseLines->rulesAbove += mark.rulesAbove;
    base.baseLines->stateActionsAbove += mark.stateActionsAbove;
  } else if (!HasLines(base) && !base.words.replace) {
    base.baseLines = variant.baseLines;
  }
  SurroundLines(base.rules, variant.rules, mark.rulesAbove);
  SurroundLines(base.stateActions, variant.stateActions, mark.stateActionsAbove);
  if (!variant.parameters.empty()) base.parameters = std::move(variant.parameters);
  base.headersInVariants.push_back(variant.name);
  for (const WrittenName& header : variant.headersInVariants)
    base.headersInVariants.push_back(header);
}

/// For a section that nothing was merged with.
inline void RefuseTalkOfBase(const WrittenSection& section, Document& document) {
  const std::string reason = std::string{", but no base "} +
                             (document.templates.empty() ? "" : "or template ") +
                             "of this file has a section " + Quoted(section.name.text);
  if (section.words.replace)
    document.diagnostics.Error(*section.words.replace, "'replace' drops a base's lines" + reason);
  if (section.baseLines)
    document.diagnostics.Error(section.baseLines->span, "'...' stands for a base's lines" + reason);
}

/// Each parent of those sections, with the place of its first state. Regions are left out.
inline NameIndex IndexParents(const std::vector<WrittenSection>& sections, const NameIndex& names) {
  NameIndex parents;
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const std::string_view name = sections[i].name.text;
    NameIndex::Match outer;
    for (std::size_t level = 1; level < (std::min)(CountParts(name), kMaxDepth); ++level) {
      const std::string_view parent = FirstParts(name, level);
      const bool isRegion = outer.Exists() && sections[outer.value].words.parallel;
      if (!isRegion && !parents.Find(parent).Exists()) parents.Add(parent, i);
      outer = names.Find(parent);
    }
  }
  return parents;
}

inline void MergeSections(std::vector<WrittenSection>& sections,
                          std::vector<WrittenSection>& variant, DiagnosticList& faults) {
  NameIndex baseNames;
  for (std::size_t i = 0; i < sections.size(); ++i) {
    baseNames.Add(sections[i].name.text, i, sections[i].IsAnyState() ? 1 : 0);
  }
  const NameIndex parents = IndexParents(sections, baseNames);
  // A second header for the same section is left as a duplicate, which is reported later.
  std::vector<bool> isMerged(sections.size());
  std::vector<std::vector<WrittenSection>> addedBefore(sections.size() + 1);
  for (WrittenSection& section : variant) {
    const NameIndex::Match match = baseNames.Find(section.name.text, section.IsAnyState() ? 1 : 0);
    if (match.IsUnique() && !isMerged[match.value]) {
      isMerged[match.value] = true;
      MergeSection(sections[match.value], section, faults);
      continue;
    }
    // A parent that had no header keeps its place too.
    const NameIndex::Match child =
        match.Exists() ? NameIndex::Match{} : parents.Find(section.name.text);
    section.lacksBase = !match.IsUnique() && !child.Exists() && TalksOfBase(section);
    std::size_t place = child.Exists() ? child.value : sections.size();
    if (section.IsAnyState() && !match.Exists()) place = 0;
    addedBefore[place].push_back(std::move(section));
  }
  std::vector<WrittenSection> base = std::exchange(sections, {});
  for (std::size_t i = 0; i <= base.size(); ++i) {
    for (WrittenSection& section : addedBefore[i]) sections.push_back(std::move(section));
    if (i != base.size()) sections.push_back(std::move(base[i]));
  }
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

/// It follows `MergeConstants`.
inline void MergeDeclarations(Document& merged, std::vector<Declaration>& variant) {
  NameIndex constants;
  for (std::size_t i = 0; i < merged.constants.size() && !variant.empty(); ++i)
    constants.Add(merged.constants[i].name.text, i);
  for (Declaration& declaration : variant) {
    const WrittenName& name = declaration.name;
    const NameIndex::Match constant = constants.FindHash(HashName(name.text, Likeness::AnyCase));
    const WrittenConstant* const rival =
        constant.Exists() ? &merged.constants[constant.value] : nullptr;
    if (rival != nullptr && rival->name.span.file == name.span.file &&
        (rival->isVariable || declaration.kind == Declaration::Kind::Value)) {
      merged.diagnostics.Error(
          name.span, Quoted(name.text) + " is the file's own, on " +
                         merged.LineOf(rival->name.span, name.span) +
                         ", and a declaration is for one of the game's names; keep one of the two");
    }
    const NameIndex::Match match =
        merged.declaredNames.FindHash(HashName(name.text, Likeness::AnyCase));
    if (!match.Exists()) {
      merged.declaredNames.Add(name.text, merged.declarations.size());
      merged.declarations.push_back(std::move(declaration));
      continue;
    }
    Declaration& earlier = merged.declarations[match.value];
    if (earlier.name.span.file == name.span.file) {
      merged.diagnostics.Error(name.span, Quoted(name.text) + " is declared already, on " +
                                              merged.LineOf(earlier.name.span, name.span));
    } else {
      earlier = std::move(declaration);
    }
  }
}

/// A file that extends none is laid over nothing, or over what it includes. Its templates have been
/// taken out of its sections.
inline void MergeVariant(Document& merged, Contents variant) {
  MergeConstants(merged, variant.constants);
  MergeDeclarations(merged, variant.declarations);
  if (!merged.rate) {
    merged.rate = variant.rate;
  } else if (variant.rate && variant.rate->number != merged.rate->number &&
             variant.rate->kind != Expression::Kind::Broken &&
             merged.rate->kind != Expression::Kind::Broken) {
    const bool isOfBase = !merged.IsIncluded(merged.rate->span);
    merged.diagnostics.Error(variant.rate->span,
                             std::string{"the rate must be the same as "} +
                                 (isOfBase ? "the base's" : "the included file's") + ", on " +
                                 merged.LineOf(merged.rate->span, variant.rate->span));
  }
  merged.base = std::move(variant.base);
  merged.includes = std::move(variant.includes);
  MergeSections(merged.templates, variant.templates, merged.diagnostics);
  MergeSections(merged.sections, variant.sections, merged.diagnostics);
}

}  // namespace stance::detail
