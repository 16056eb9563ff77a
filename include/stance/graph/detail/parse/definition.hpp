#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "stance/graph/detail/parse/parser.hpp"

namespace stance::detail {

/// What a `GraphDefinition` holds: a document that code can add to. Each addition is parsed as one
/// more line of the first file, so it gets the same checks and a line to show in an error.
class Definition {
 public:
  Definition() { document_.files.push_back({"<code>", ""}); }

  explicit Definition(Document parsed) : document_{std::move(parsed)} {
    if (!Text().ends_with('\n')) Text() += '\n';
    lineCount_ = static_cast<int>(std::ranges::count(Text(), '\n'));
    for (std::size_t i = 0; i < document_.sections.size(); ++i) {
      sections_.try_emplace(document_.sections[i].name.text, i);
    }
  }

  void AddSection(std::string_view name) {
    if (!IsName(name, true)) return Reject(name, "this is not a state's name");
    const std::size_t index = document_.sections.size();
    AddLine('[' + std::string{name} + ']', std::nullopt);
    if (index < document_.sections.size()) sections_.try_emplace(std::string{name}, index);
  }

  void AddRule(const std::string& state, const std::string& line) {
    if (!sections_.contains(state)) AddSection(state);
    if (line.find_first_of("\r\n#/") != std::string::npos) {
      return Reject(line, "a rule can't hold a line break or a comment");
    }
    if (sections_.contains(state)) AddLine(line, sections_.at(state));
  }

  [[nodiscard]] const Document& Get() const { return document_; }

 private:
  std::string& Text() { return document_.files[0].text; }

  void AddLine(const std::string& line, std::optional<std::size_t> section) {
    Text() += line + '\n';
    ParseLine(document_, line, {.line = ++lineCount_}, section);
  }

  void Reject(std::string_view line, const char* message) {
    Text() += Printable(line) + '\n';
    document_.diagnostics.Error({.line = ++lineCount_}, message);
  }

  Document document_;
  std::unordered_map<std::string, std::size_t> sections_;  ///< By their exact names.
  int lineCount_ = 0;
};

}  // namespace stance::detail
