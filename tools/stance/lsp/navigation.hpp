#pragma once

// Definitions, references, renaming, hovers and the outline.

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

/// A state's first header, a constant's value in force, or a line of the list of names.
inline Json Definition(const Symbol& symbol, const Symbols& symbols, const Analysis& analysis,
                       const Workspace& workspace) {
  if (symbol.IsOfGame()) {
    const Word* const word = WordFor(symbol, analysis);
    if (word == nullptr || word->line == 0) return nullptr;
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

/// In the file's whole family. `newName` is what a rename would call it.
inline Uses FindUses(const Symbol& symbol, const std::string& path, const Workspace& workspace,
                     bool withDefinitions, const std::string& newName = "") {
  Uses uses;
  for (const std::string& relative : workspace.Family(path)) {
    const Analysis analysis = workspace.Analyse(relative);
    const Symbols symbols{analysis};
    bool isUsed = false;
    bool isTaken = false;
    for (const Symbol& other : symbols.all) {
      const bool isSame = other.identity == symbol.identity;
      const bool sharesNames =
          other.kind == symbol.kind ||
          (symbol.kind == Symbol::Kind::Constant && other.kind == Symbol::Kind::Value);
      isUsed = isUsed || isSame;
      isTaken = isTaken || (!isSame && sharesNames && MatchKey(other.name) == MatchKey(newName));
      if (isSame && (withDefinitions || !other.isDefinition))
        uses.locations.insert(LocationOf(other.span, analysis, workspace));
    }
    if (isUsed && isTaken) uses.obstacle = Quoted(newName) + " is taken, in " + relative;
    for (const Span span : analysis.Source().brokenLines) {
      if (!isUsed ||
          !HasAnyOf(analysis.LinesOf(span.file).Text(span.line), {Lowered(symbol.name).c_str()}))
        continue;
      uses.obstacle = "first fix line " + std::to_string(span.line) + " of " +
                      analysis.Source().files[span.file].name + ", which may use this name";
    }
  }
  return uses;
}

/// Such as `trigger Between(number, number)`.
inline std::string Signature(const Word& word) {
  const char* const kind = word.kind == Kind::Action  ? "action "
                           : word.kind == Kind::Value ? "value "
                           : word.kind == Kind::Field ? "field "
                           : word.isStateEvent        ? "state event "
                           : word.kind == Kind::Event ? "event "
                                                      : "trigger ";
  return kind + word.name + ParametersText(word.parameters);
}

inline std::string HoverText(const Symbol& symbol, const Symbols& symbols, const Analysis& analysis,
                             bool isMarkdown) {
  const auto code = [&](const std::string& text) {
    return isMarkdown ? "```stance\n" + text + "\n```" : text;
  };
  const auto lineAt = [&](Span span) {
    return std::string{analysis.LinesOf(span.file).Text(span.line)};
  };
  if (symbol.kind == Symbol::Kind::Constant)
    return code(lineAt(analysis.Source().constants[symbol.index].name.span));
  if (symbol.kind == Symbol::Kind::State) {
    const WrittenSection& section = *symbols.outline.Nodes()[symbol.index].section;
    std::string text = '[' + std::string{section.name.text} + ']';
    for (const std::string& word : section.words.Texts()) text += ' ' + word;
    for (const WrittenStateAction& line : section.stateActions)
      text += '\n' + std::string{line.text};
    for (const WrittenRule& rule : section.rules) text += '\n' + std::string{rule.text};
    return code(text);
  }
  const Word* const word = WordFor(symbol, analysis);
  if (word == nullptr) return "The game doesn't bind " + Quoted(symbol.name) + '.';
  return code(Signature(*word)) + (analysis.script.vocabulary.isGuessed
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
  for (const WrittenConstant& constant : analysis.Source().constants) {
    if (constant.name.span.file == 0)
      top.push_back(entry(constant.name, constant.name.text, kConstant, constant.name.span.line));
  }
  std::map<int, WrittenName> headers;
  for (const WrittenSection& section : analysis.Source().sections) {
    const WrittenName& header =
        section.headersInVariants.empty() ? section.name : section.headersInVariants.back();
    if (header.span.file == 0 && !header.text.empty()) headers[header.span.line] = header;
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
