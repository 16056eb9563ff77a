#pragma once

// Definitions, references, renaming, hovers and the outline.

#include <list>

#include "diagnostics.hpp"
#include "symbols.hpp"

namespace tool::lsp {

inline Json LocationOf(Span span, const Analysis& analysis, const Workspace& workspace) {
  return {{"uri", workspace.UriFor(analysis.Source().files[span.file].name)},
          {"range", analysis.LinesOf(span.file).Range(span)}};
}

/// Null if the game has no such name, as far as is known.
inline const Word* WordFor(const Symbol& symbol, const Analysis& analysis) {
  const auto& words = analysis.script.vocabulary.words;
  const auto found = std::ranges::find_if(words, [&symbol](const Word& word) {
    const bool fits = symbol.kind == Symbol::Kind::Action  ? word.kind == Kind::Action
                      : symbol.kind == Symbol::Kind::Field ? word.kind == Kind::Field
                      : symbol.kind == Symbol::Kind::Value
                          ? word.kind == Kind::Value
                          : word.kind == Kind::Trigger || word.kind == Kind::Event;
    return fits && MatchKey(word.name) == MatchKey(symbol.name);
  });
  return found != words.end() ? &*found : nullptr;
}

/// A state's first header, a constant's value in force, or a line of the list of names, or else a
/// declaration.
inline Json Definition(const Symbol& symbol, const Symbols& symbols, const Analysis& analysis,
                       const Workspace& workspace) {
  const Word* const word = symbol.IsOfGame() ? WordFor(symbol, analysis) : nullptr;
  if (word != nullptr && word->line != 0) {
    const Json start{{"line", word->line - 1}, {"character", 0}};
    return {{"uri", workspace.UriFor(analysis.namesPath)},
            {"range", {{"start", start}, {"end", start}}}};
  }
  const auto found = std::ranges::find_if(symbols.all, [&](const Symbol& other) {
    return other.isDefinition && other.identity == symbol.identity;
  });
  return found != symbols.all.end() ? LocationOf(found->span, analysis, workspace) : Json{};
}

struct Uses {
  std::set<Json> locations;
  std::string obstacle;  ///< Why a rename would change more than the name. It may be empty.
};

/// A file of a family, with its symbols.
struct Relative {
  Relative(const Workspace& workspace, const std::string& file)
      : path{file}, analysis{workspace.Analyse(file)}, symbols{analysis} {}

  [[nodiscard]] std::string PlaceOf(const Symbol& symbol) const {
    return analysis.Source().files[symbol.span.file].name + ':' + std::to_string(symbol.span.line) +
           ':' + std::to_string(symbol.span.column);
  }

  std::string path;
  Analysis analysis;
  Symbols symbols;
};

/// One name in a template may mean a state in each of several copies or files. Those then share the
/// name, and none of them can be renamed alone.
inline std::set<std::string> IdentitiesLinkedTo(const Symbol& symbol,
                                                const std::list<Relative>& family) {
  std::multimap<std::string, std::string> links;  // From an identity to a place, and back.
  for (const Relative& relative : family) {
    for (const Symbol& other : relative.symbols.all) {
      if (other.kind != symbol.kind) continue;
      links.emplace(other.identity, '@' + relative.PlaceOf(other));
      links.emplace('@' + relative.PlaceOf(other), other.identity);
    }
  }
  std::set<std::string> linked{symbol.identity};
  for (std::vector<std::string> unread{symbol.identity}; !unread.empty();) {
    auto [link, end] = links.equal_range(unread.back());
    for (unread.pop_back(); link != end; ++link) {
      if (linked.insert(link->second).second) unread.push_back(link->second);
    }
  }
  return linked;
}

/// Whether `other`, which is not the symbol, would be taken for it under that name.
inline bool WouldClash(const Symbol& symbol, const Symbol& other, const std::string& newName) {
  using Is = Symbol::Kind;
  if (MatchKey(other.name) != MatchKey(newName)) return false;
  if (symbol.kind == Is::Parameter) {
    return other.kind == Is::Parameter &&
           other.identity.starts_with(symbol.identity.substr(0, symbol.identity.rfind(' ') + 1));
  }
  if (symbol.kind == Is::Constant)
    return other.kind == Is::Constant || other.kind == Is::Value || other.kind == Is::Parameter;
  return other.kind == Is::State || other.kind == Is::Template;
}

/// In the file's whole family. `newName` is what a rename would call it.
inline Uses FindUses(const Symbol& symbol, const std::string& path, const Workspace& workspace,
                     bool withDefinitions, const std::string& newName = "") {
  std::list<Relative> family;
  for (const std::string& file : workspace.Family(path)) family.emplace_back(workspace, file);
  const std::set<std::string> identities = IdentitiesLinkedTo(symbol, family);
  Uses uses;
  for (const auto& [relative, analysis, symbols] : family) {
    bool isUsed = false;
    bool isTaken = false;
    for (const Symbol& other : symbols.all) {
      const bool isSame = other.kind == symbol.kind && identities.contains(other.identity);
      isUsed = isUsed || isSame;
      isTaken = isTaken || (!isSame && WouldClash(symbol, other, newName));
      if (isSame && other.kind == Symbol::Kind::Parameter && other.isDefinition &&
          CaseKey(newName) != CaseKey(other.name))
        isTaken = isTaken || symbols.templates.HasName(*other.section, newName);
      if (isSame && (withDefinitions || !other.isDefinition))
        uses.locations.insert(LocationOf(other.span, analysis, workspace));
    }
    if (isUsed && isTaken) uses.obstacle = Quoted(newName) + " is taken, in " + relative;
    const Document& document = analysis.Source();
    for (const Span span : document.brokenLines) {
      if (!isUsed ||
          !HasAnyOf(analysis.LinesOf(span.file).Text(span.line), {Lowered(symbol.name).c_str()}))
        continue;
      uses.obstacle = "first fix line " + std::to_string(span.line) + " of " +
                      document.files[span.file].name + ", which may use this name";
    }
    // Such a file has no symbols, so its uses would be missed.
    const auto definesIt = [&](const SourceFile& file) {
      return symbol.identity.starts_with(file.name + ':');
    };
    if (document.isPartial && std::ranges::any_of(document.files, definesIt))
      uses.obstacle = "first fix the errors of " + relative + ", which may use this name";
  }
  return uses;
}

/// Such as `trigger Between(number, number)`.
inline std::string Signature(const Word& word) {
  const char* const kind = word.isEffect               ? "effect "
                           : word.kind == Kind::Action ? "action "
                           : word.isPress              ? "press "
                           : word.kind == Kind::Value  ? "value "
                           : word.kind == Kind::Field  ? "field "
                           : word.isStateEvent         ? "state event "
                           : word.kind == Kind::Event  ? "event "
                                                       : "trigger ";
  return kind + word.name + ParametersText(word.parameters);
}

inline std::string HoverText(const Symbol& symbol, const Analysis& analysis, bool isMarkdown) {
  const auto code = [&](const std::string& text) {
    return isMarkdown ? "```stance\n" + text + "\n```" : text;
  };
  const auto lineAt = [&](Span span) {
    return std::string{analysis.LinesOf(span.file).Text(span.line)};
  };
  if (symbol.kind == Symbol::Kind::Constant) return code(lineAt(symbol.constant));
  if (symbol.kind == Symbol::Kind::Template || symbol.kind == Symbol::Kind::Parameter) {
    const std::vector<WrittenArgument>& parameters = symbol.section->parameters;
    return code(lineAt((parameters.empty() ? symbol.section->name : parameters[0].name).span));
  }
  if (symbol.kind == Symbol::Kind::State) {
    const WrittenSection& section = *symbol.section;
    std::string text = '[' + std::string{section.name.text} + ']';
    for (const std::string& word : section.words.Texts()) text += ' ' + word;
    for (const WrittenStateAction& line : section.stateActions)
      text += '\n' + std::string{line.text};
    for (const WrittenRule& rule : section.rules) text += '\n' + std::string{rule.text};
    return code(text);
  }
  const Word* const word = WordFor(symbol, analysis);
  if (word == nullptr) return "The game doesn't bind " + Quoted(symbol.name) + '.';
  return code(Signature(*word)) + (analysis.script.vocabulary.isGuessed &&
                                           analysis.Source().FindDeclaration(word->name) == nullptr
                                       ? "\n\nGuessed from its use, as no list of names says."
                                       : "");
}

/// The first file's constants and sections. A child is inside its parent if it follows it at once.
inline Json DocumentOutline(const Analysis& analysis) {
  constexpr int kClass = 5;
  constexpr int kConstant = 14;
  const Lines& lines = analysis.LinesOf(0);
  const auto entry = [&](const WrittenName& name, std::string_view shown, int kind, int lastLine) {
    return Json{{"name", shown},
                {"kind", kind},
                {"selectionRange", lines.Range(name.span)},
                {"children", Json::array()},
                {"range",
                 {{"start", lines.Position(name.span.line, 1)},
                  {"end", lines.Position(lastLine, INT_MAX)}}}};
  };
  Json top = Json::array();
  const Document alone = ParseAlone(analysis.Source().files[0]);
  for (const WrittenConstant& constant : alone.constants) {
    if (!constant.name.text.empty())
      top.push_back(entry(constant.name, constant.name.text, kConstant, constant.name.span.line));
  }
  std::map<int, WrittenName> headers;
  for (const WrittenSection& section : alone.sections) {
    if (!section.name.text.empty()) headers[section.name.span.line] = section.name;
  }
  std::vector<std::pair<std::string, Json*>> parents;
  for (auto header = headers.begin(); header != headers.end(); ++header) {
    const WrittenName& name = header->second;
    const int lastLine =
        std::next(header) != headers.end() ? std::next(header)->first - 1 : lines.Count();
    while (!parents.empty() && !Lowered(name.text).starts_with(parents.back().first))
      parents.pop_back();
    for (const auto& parent : parents)
      (*parent.second)["range"]["end"] = lines.Position(lastLine, INT_MAX);
    Json& siblings = parents.empty() ? top : (*parents.back().second)["children"];
    siblings.push_back(entry(name,
                             name.text.substr(parents.empty() ? 0 : parents.back().first.size()),
                             kClass, lastLine));
    if (parents.size() < stance::kMaxDepth)
      parents.emplace_back(Lowered(name.text) + '.', &siblings.back());
  }
  return top;
}

}  // namespace tool::lsp
