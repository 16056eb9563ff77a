#pragma once

// Puts a template's sections at each `is`, and merges the copy's own sections with them. A copied
// line has only its text and its place as yet, with the copy's number for an origin.
// copied_lines.hpp then writes it out.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/syntax/templates.hpp"
#include "stance/graph/detail/syntax/variants.hpp"

namespace stance::detail {

class CopiedSections {
 public:
  CopiedSections(Document& document, const Templates& templates)
      : document_{document}, templates_{templates} {}

  /// Outer copies come first, so that their own sections may give an inner one another `is`.
  void Make() {
    for (depth_ = 1; depth_ <= kMaxDepth; ++depth_) {
      const auto isNext = [this](const WrittenSection& section) { return IsNext(section); };
      while (std::ranges::any_of(document_.sections, isNext)) MakeAtDepth();
    }
  }

 private:
  [[nodiscard]] bool IsNext(const WrittenSection& section) const {
    return section.words.is != nullptr && CountParts(section.name.text) == depth_;
  }

  void MakeAtDepth() {
    written_ = std::exchange(document_.sections, {});
    isTaken_.assign(written_.size(), false);
    children_ = {};
    NameIndex tops;
    for (std::size_t i = 0; i < written_.size(); ++i) {
      if (CountParts(written_[i].name.text) > depth_) children_.Add(written_[i].name.text, i);
      if (IsNext(written_[i])) tops.Add(written_[i].name.text, i);
    }
    std::vector<std::vector<WrittenSection>> copies(written_.size());
    for (std::size_t i = 0; i < written_.size(); ++i) {
      if (!isTaken_[i] && IsNext(written_[i])) copies[i] = MakeCopy(i);
    }
    for (std::size_t i = 0; i < written_.size(); ++i) {
      for (WrittenSection& section : copies[i]) document_.sections.push_back(std::move(section));
      if (isTaken_[i]) continue;
      // A child that is added follows the template's, even if it is written above the `is`.
      const NameIndex::Match top = tops.Find(FirstParts(written_[i].name.text, depth_));
      const bool isAbove = top.Exists() && top.value > i;
      (isAbove ? copies[top.value] : document_.sections).push_back(std::move(written_[i]));
    }
  }

  /// For the section at that place, which it takes.
  std::vector<WrittenSection> MakeCopy(std::size_t place) {
    WrittenSection& top = written_[place];
    isTaken_[place] = true;
    const Templates::Template& used = *templates_.UseOf(*top.words.is).used;
    document_.copies.push_back(
        {top.name.text, std::exchange(top.words.is, nullptr), top.words.isWrittenIn});
    const std::uint32_t number = document_.diagnostics.AddOrigin({top.name.text});

    std::vector<WrittenSection> sections;
    for (const WrittenSection* const source : used.sections) {
      WrittenSection& section = sections.emplace_back(CopyOf(*source, number));
      if (source == used.top) {
        MergeSection(section, top, document_.diagnostics, "template");
        section.name = top.name;
        section.headersInVariants = top.headersInVariants;
        continue;
      }
      const std::string_view below = source->name.text.substr(source->name.text.find('.'));
      section.name.text = document_.Keep(std::string{top.name.text}.append(below));
      if (WrittenSection* const own = TakeOwn(section.name.text))
        MergeSection(section, *own, document_.diagnostics, "template");
    }
    return WithOwnParents(std::move(sections));
  }

  /// A header for one of the template's parents that has none takes that parent's place.
  std::vector<WrittenSection> WithOwnParents(std::vector<WrittenSection> copied) {
    std::vector<WrittenSection> sections;
    for (WrittenSection& section : copied) {
      for (std::size_t level = depth_ + 1; level < CountParts(section.name.text); ++level) {
        WrittenSection* const own = TakeOwn(FirstParts(section.name.text, level));
        if (own == nullptr) continue;
        own->lacksBase = false;
        sections.push_back(std::move(*own));
      }
      sections.push_back(std::move(section));
    }
    return sections;
  }

  /// Null if no section of that name is written, or it has been taken.
  WrittenSection* TakeOwn(std::string_view name) {
    const NameIndex::Match match = children_.Find(name);
    if (!match.Exists() || isTaken_[match.value]) return nullptr;
    isTaken_[match.value] = true;
    return &written_[match.value];
  }

  static WrittenSection CopyOf(const WrittenSection& source, std::uint32_t number) {
    WrittenSection section;
    section.name = source.name;
    section.name.span.origin = number;
    section.words = source.words;
    section.words.isTemplate.reset();
    section.words.isWrittenIn = section.words.cooldownText.span.origin = number;
    for (const auto& [word, member] : kHeaderMarks) {
      if (section.words.*member) (section.words.*member)->origin = number;
    }
    section.baseLines = source.baseLines;
    if (section.baseLines) section.baseLines->span.origin = number;
    section.lacksBase = source.lacksBase;
    section.headersInVariants = source.headersInVariants;
    CopyLines(source.rules, section.rules, number);
    CopyLines(source.stateActions, section.stateActions, number);
    return section;
  }

  template <class TLine>
  static void CopyLines(const std::vector<TLine>& from, std::vector<TLine>& to,
                        std::uint32_t number) {
    to.resize(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) {
      to[i].text = from[i].text;
      to[i].span = from[i].span;
      to[i].span.origin = number;
    }
  }

  Document& document_;
  const Templates& templates_;
  std::size_t depth_ = 1;                ///< Of the sections whose copies are being made.
  std::vector<WrittenSection> written_;  ///< As they were before those.
  std::vector<bool> isTaken_;
  NameIndex children_;  ///< Those that are deeper.
};

}  // namespace stance::detail
