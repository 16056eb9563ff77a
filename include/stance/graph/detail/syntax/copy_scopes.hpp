#pragma once

// What a name in a template's line means in one copy: a parameter, one of the template's own
// states, or whatever it would mean in the section that says `is`.

#include <optional>
#include <string>
#include <vector>

#include "stance/graph/detail/syntax/state_tree.hpp"
#include "stance/graph/detail/syntax/templates.hpp"

namespace stance::detail {

/// Where a piece of text is read.
struct ReadingPlace {
  std::uint32_t copy = 0;  ///< The one whose template has the text. 0 if it is the file's own.
  std::size_t state = 0;   ///< Whose siblings it sees.
  /// The argument or the default that the text is, or null. In `Rest = Rest`, the second is not the
  /// parameter.
  const WrittenArgument* within = nullptr;
};

/// For a document whose sections have been copied.
class CopyScopes {
 public:
  CopyScopes(const Document& document, const Templates& templates, const StateTree& tree)
      : document_{document}, templates_{templates}, tree_{tree} {
    for (const Copy& copy : document.copies) {
      const NameIndex::Match top = tree.FindPath(copy.section);
      tops_.push_back(top.Exists() ? top.value : 0);
    }
    for (std::size_t state = 1; state < tree.Nodes().size(); ++state) {
      const std::uint32_t madeBy = tree.Nodes()[state].section->name.span.origin;
      for (std::uint32_t copy = madeBy; copy != 0; copy = CopyOf(copy).outer)
        AddOwnState(copy, state);
    }
  }

  /// Where the argument for the parameter of that name is read, with that as `within`. Empty if the
  /// name is no parameter's.
  [[nodiscard]] std::optional<ReadingPlace> FindArgument(std::string_view name,
                                                         ReadingPlace at) const {
    if (at.copy == 0) return std::nullopt;
    const Templates::Use& use = templates_.UseOf(*CopyOf(at.copy).clause);
    const std::uint64_t* const found = Templates::FindParameter(*use.used, name);
    if (found == nullptr) return std::nullopt;
    const WrittenArgument* const parameter =
        &use.used->top->parameters[static_cast<std::size_t>(*found)];
    const WrittenArgument* const argument = use.arguments[static_cast<std::size_t>(*found)];
    if (at.within == parameter) return std::nullopt;
    ReadingPlace place = argument == parameter ? at : AtIs(at.copy);
    place.within = argument;
    return place;
  }

  /// One of the template's states, or by the template's name, the copy itself.
  [[nodiscard]] NameIndex::Match FindOwnState(std::string_view name, ReadingPlace at) const {
    if (at.copy == 0) return {};
    const std::size_t top = tops_[at.copy - 1];
    std::string_view rest = name;
    const std::string_view first = TakePart(rest);
    for (const std::size_t parent : {std::size_t{tree_.Nodes()[at.state].parent}, at.state, top}) {
      const NameIndex::Match child = tree_.FindPath(first, parent);
      if (!child.IsUnique() || !ownStates_.Has(KeyOf(at.copy, child.value))) continue;
      if (const NameIndex::Match match = tree_.FindPath(rest, child.value); match.Exists())
        return match;
    }
    const NameIndex::Match any = ownNames_.Find(first, at.copy);
    const NameIndex::Match match =
        any.IsUnique() ? tree_.FindPath(rest, any.value) : NameIndex::Match{};
    if (match.Exists()) return match;
    if (NamesMatch(first, CopyOf(at.copy).clause->name.text)) return tree_.FindPath(rest, top);
    return rest.empty() ? any : NameIndex::Match{};
  }

  /// For a name that is neither of those. It is looked up from the section that says `is`, which
  /// may be another template's.
  [[nodiscard]] NameIndex::Match FindOuterState(std::string_view name, ReadingPlace at) const {
    while (at.copy != 0) {
      at = AtIs(at.copy);
      if (const NameIndex::Match own = FindOwnState(name, at); own.Exists()) return own;
    }
    return tree_.Find(name, at.state);
  }

 private:
  [[nodiscard]] const Copy& CopyOf(std::uint32_t number) const {
    return document_.copies[number - 1];
  }

  [[nodiscard]] ReadingPlace AtIs(std::uint32_t copy) const {
    return {CopyOf(copy).outer, tops_[copy - 1]};
  }

  static std::uint64_t KeyOf(std::uint32_t copy, std::size_t state) {
    return std::uint64_t{copy} << 32 | state;
  }

  /// And its parents inside the copy, to which the copy's own sections may have given a header.
  void AddOwnState(std::uint32_t copy, std::size_t state) {
    const std::vector<StateTree::Node>& nodes = tree_.Nodes();
    for (; nodes[state].depth > nodes[tops_[copy - 1]].depth; state = nodes[state].parent) {
      if (ownStates_.Has(KeyOf(copy, state))) return;
      ownStates_.Add(KeyOf(copy, state));
      ownNames_.Add(ShortName(nodes[state].section->name.text), state, copy);
    }
  }

  const Document& document_;
  const Templates& templates_;
  const StateTree& tree_;
  std::vector<std::size_t> tops_;  ///< For each copy, the state that says `is`.
  KeyMap ownStates_;
  NameIndex ownNames_;  ///< Their short names, scoped by copy.
};

}  // namespace stance::detail
