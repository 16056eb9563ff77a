#pragma once

// The edits that make a file say what one name is.

#include "../lsp/workspace.hpp"

namespace tool::play {

/// For one file.
class Declaring {
 public:
  /// `kind` is the words that begin a declaration, or "trigger", which has none.
  Declaring(const SourceFile& file, const lsp::Lines& lines, std::string name, std::string kind)
      : alone_{ParseAlone(file)}, lines_{lines}, name_{std::move(name)}, kind_{std::move(kind)} {}

  /// Returns whether the file declares the name.
  bool ChangeDeclaration() {
    const auto found = std::ranges::find_if(alone_.declarations, [this](const Declaration& it) {
      return MatchKey(it.name.text) == MatchKey(name_);
    });
    if (found == alone_.declarations.end()) return false;
    if (found->Words() == kind_) return true;
    const Span name = found->name.span;
    if (found != alone_.declarations.begin() && (found - 1)->name.span.line == name.line) {
      Replace({0, name.line, (found - 1)->name.span.endColumn, name.endColumn}, "");
      Add();
    } else if (found + 1 != alone_.declarations.end() && (found + 1)->name.span.line == name.line) {
      Replace({0, name.line, name.column, (found + 1)->name.span.column}, "");
      Add();
    } else if (kind_ != "trigger") {
      Replace({0, name.line, 1, name.column}, kind_ + ' ');
    } else {
      RemoveLine(name.line);
    }
    return true;
  }

  /// On a line of that kind, or else after the other declarations, or else at the top.
  void Add() {
    if (kind_ == "trigger") return;
    int after = 0;
    const Declaration* sameKind = nullptr;
    for (const Declaration& other : alone_.declarations) {
      after = other.name.span.line;
      if (other.Words() == kind_) sameKind = &other;
    }
    if (sameKind != nullptr) {
      const Span last = sameKind->name.span;
      return Replace({0, last.line, last.endColumn, last.endColumn}, ", " + name_);
    }
    for (const auto& setting : {alone_.base, alone_.rate}) {
      if (setting) after = std::max(after, setting->span.line);
    }
    for (const Expression& path : alone_.includes) after = std::max(after, path.span.line);
    if (after == 0) return AddAtTop();
    Replace({0, after, INT_MAX, INT_MAX}, '\n' + kind_ + ' ' + name_);
  }

  lsp::Json edits = lsp::Json::array();  ///< As the protocol has them. They don't overlap.

 private:
  [[nodiscard]] bool IsBlank(int line) const {
    const LineReader in{lines_.Text(line)};
    return in.AtEnd() && in.Comment().empty();
  }

  /// Below the comment that begins the file, and above one that belongs to its first line.
  void AddAtTop() {
    int first = 1;
    while (first < lines_.Count() && LineReader{lines_.Text(first)}.AtEnd()) ++first;
    int line = first;
    while (line > 1 && !IsBlank(line - 1)) --line;
    if (line == 1) line = first;
    const bool isSection = LineReader{lines_.Text(first)}.At("[");
    Replace({0, line, 1, 1}, kind_ + ' ' + name_ + (isSection ? "\n\n" : "\n"));
  }

  /// Any comment stays.
  void RemoveLine(int line) {
    const std::string_view comment = LineReader{lines_.Text(line)}.Comment();
    if (!comment.empty() || line == lines_.Count())
      return Replace({0, line, 1, INT_MAX}, std::string{comment});
    const bool leavesGap =
        (line == 1 || IsBlank(line - 1)) && line + 1 < lines_.Count() && IsBlank(line + 1);
    const lsp::Json range{{"start", lines_.Position(line, 1)},
                          {"end", lines_.Position(line + (leavesGap ? 2 : 1), 1)}};
    edits.push_back({{"range", range}, {"newText", ""}});
  }

  void Replace(Span span, const std::string& text) {
    edits.push_back({{"range", lines_.Range(span)}, {"newText", text}});
  }

  Document alone_;
  const lsp::Lines& lines_;
  std::string name_, kind_;
};

/// By path. A declaration is changed in whichever files have one, and a new one goes in the first.
inline std::map<std::string, lsp::Json> EditsToDeclare(const lsp::Analysis& analysis,
                                                       const std::string& name,
                                                       const std::string& kind) {
  std::map<std::string, lsp::Json> edits;
  const std::vector<SourceFile>& files = analysis.Source().files;
  bool isDeclared = false;
  for (std::size_t i = files.size(); i-- > 0;) {
    Declaring file{files[i], analysis.LinesOf(i), name, kind};
    isDeclared = file.ChangeDeclaration() || isDeclared;
    if (i == 0 && !isDeclared) file.Add();
    if (!file.edits.empty()) edits[files[i].name] = file.edits;
  }
  return edits;
}

}  // namespace tool::play
