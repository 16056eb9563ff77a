#pragma once

// Finds the template and the arguments of each `is`. It also works out how much the copies would
// add, so that a file which would pass a limit is refused before any is made.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "stance/graph/detail/syntax/document.hpp"

namespace stance::detail {

/// Points into the document's templates.
class Templates {
 public:
  /// What one copy adds, with the copies inside it. No count goes far past its limit.
  struct Size {
    std::size_t states = 0, rules = 0, bytes = 0;
    std::size_t levels = 0;  ///< Of states below its own.
    std::size_t chain = 0;   ///< Of templates that use each other.
  };

  struct Template {
    const WrittenSection* top = nullptr;
    std::vector<const WrittenSection*> sections{};  ///< With `top`, in the order of the file.
    KeyMap parameters{};                            ///< Their places, by name in any case.
    Size size{};
    bool isBegun = false, isMeasured = false;
  };

  /// An `is`, with its names looked up.
  struct Use {
    Template* used = nullptr;
    /// For each parameter: its argument, or else the parameter itself, which has the default.
    std::vector<const WrittenArgument*> arguments{};
  };

  explicit Templates(Document& document) : document_{document}, faults_{document.diagnostics} {}

  /// False after an error. No copy can then be made.
  bool Check() {
    const std::size_t errors = faults_.ErrorCount();
    ListTemplates();
    if (faults_.ErrorCount() != errors) return false;
    Size total;
    for (const WrittenSection& section : document_.sections) total.rules += section.rules.size();
    for (const WrittenSection& section : document_.sections) {
      if (!AddCopy(section, total, 0)) continue;
      if (!Fits(total, *section.words.is)) return false;
    }
    for (Template& own : templates_) {
      if (!document_.IsIncluded(own.top->name.span)) Measure(own, 0);
    }
    return faults_.ErrorCount() == errors;
  }

  /// For after `Check` has succeeded.
  [[nodiscard]] const Use& UseOf(const IsClause& clause) const {
    return uses_[static_cast<std::size_t>(*usesByClause_.Find(KeyMap::WordOf(&clause)))];
  }

  /// The place of the parameter of that name, or null. Unlike with other names, a suffix counts, so
  /// that `Next -> NextState` has one parameter.
  static const std::uint64_t* FindParameter(const Template& own, std::string_view name) {
    return own.parameters.Find(HashName(name, Likeness::AnyCase));
  }

 private:
  void ListTemplates() {
    NameIndex headers;
    for (std::size_t i = 0; i < document_.templates.size(); ++i) {
      const WrittenSection& section = document_.templates[i];
      const WrittenName& name = section.name;
      if (const NameIndex::Match twin = headers.Find(name.text);
          twin.Exists() &&
          (CountParts(name.text) == 1 || document_.templates[twin.value].name.text == name.text)) {
        faults_.Error(
            name.span,
            "duplicate section " + Quoted(name.text) + "; the first is on " +
                document_.LineOf(document_.templates[twin.value].name.span, name.span) +
                (CountParts(name.text) == 1 ? ", and a template and a state can't share a name"
                                            : ""));
      }
      headers.Add(name.text, i);
      if (CountParts(name.text) != 1) continue;
      names_.Add(name.text, templates_.size());
      ListParameters(templates_.emplace_back(Template{&section}));
    }
    for (const WrittenSection& section : document_.templates)
      templates_[names_.Find(FirstParts(section.name.text, 1)).value].sections.push_back(&section);
  }

  void ListParameters(Template& own) {
    for (const WrittenArgument& parameter : own.top->parameters) {
      const std::size_t place = own.parameters.size();
      if (own.parameters.Add(HashName(parameter.name.text, Likeness::AnyCase), place) != place)
        faults_.Error(parameter.name.span,
                      "the parameter " + Quoted(parameter.name.text) + " is here twice");
    }
  }

  // ---- Arguments

  /// Such as `Strike(Startup, Damage, Then = Idle)`.
  static std::string SignatureOf(const Template& own) {
    std::string text{own.top->name.text};
    for (const WrittenArgument& parameter : own.top->parameters) {
      text.append(&parameter == own.top->parameters.data() ? "(" : ", ")
          .append(parameter.name.text);
      if (!parameter.value.empty()) text.append(" = ").append(parameter.written.text);
    }
    return Quoted(own.top->parameters.empty() ? text : text + ')');
  }

  /// Null after an error.
  Template* LookUp(const IsClause& clause) {
    const NameIndex::Match match = names_.Find(clause.name.text);
    if (!match.Exists()) {
      ReportUnknown(clause.name);
      return nullptr;
    }
    Use use{&templates_[match.value]};
    if (!MatchArguments(clause, use)) return nullptr;
    usesByClause_.Add(KeyMap::WordOf(&clause), uses_.size());
    uses_.push_back(std::move(use));
    return uses_.back().used;
  }

  STANCE_DETAIL_COLD void ReportUnknown(const WrittenName& name) {
    if (faults_.IsFull()) return;
    NearestName nearest{name.text};
    for (const Template& own : templates_) nearest.Offer(own.top->name.text);
    const bool isState =
        std::ranges::any_of(document_.sections, [&name](const WrittenSection& section) {
          return NamesMatch(section.name.text, name.text) && section.words.is == nullptr;
        });
    if (isState) {
      faults_.Error(name.span, Quoted(name.text) +
                                   " is a state; to copy it, write 'template' after its header");
    } else {
      faults_.Error(name.span, "no template is named " + Quoted(name.text), nearest.Name());
    }
  }

  bool MatchArguments(const IsClause& clause, Use& use) {
    const Template& own = *use.used;
    const std::vector<WrittenArgument>& parameters = own.top->parameters;
    use.arguments.resize(parameters.size());
    bool hasNamed = false;
    for (const WrittenArgument& argument : clause.arguments) {
      auto place = static_cast<std::size_t>(&argument - clause.arguments.data());
      if (!argument.name.text.empty()) {
        const std::uint64_t* const named = FindParameter(own, argument.name.text);
        if (named == nullptr) return RefuseName(own, argument.name);
        place = static_cast<std::size_t>(*named);
        hasNamed = true;
      } else if (hasNamed) {
        return Fail(argument.written.span, "an argument with no name goes before those with one");
      } else if (place == parameters.size()) {
        return Fail(argument.written.span, "this argument is one too many for " + SignatureOf(own));
      }
      if (std::exchange(use.arguments[place], &argument) != nullptr)
        return Fail(argument.name.span, Quoted(argument.name.text) + " has an argument already");
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (use.arguments[i] != nullptr) continue;
      use.arguments[i] = &parameters[i];
      if (parameters[i].value.empty())
        return Fail(clause.name.span,
                    SignatureOf(own) + " needs an argument for " + Quoted(parameters[i].name.text));
    }
    return true;
  }

  STANCE_DETAIL_COLD bool RefuseName(const Template& own, const WrittenName& name) {
    NearestName nearest{name.text};
    for (const WrittenArgument& parameter : own.top->parameters) nearest.Offer(parameter.name.text);
    faults_.Error(name.span, Quoted(name.text) + " is no parameter of " + SignatureOf(own),
                  nearest.Name());
    return false;
  }

  /// Always false.
  bool Fail(Span span, const std::string& message) {
    faults_.Error(span, message);
    return false;
  }

  // ---- Sizes

  /// Adds what the section's `is` makes. False if it has none, or after an error. `chain` counts
  /// the templates that are being measured.
  bool AddCopy(const WrittenSection& section, Size& size, std::size_t chain) {
    const IsClause* const clause = section.words.is.get();
    Template* const used =
        clause != nullptr && !faults_.IsFull() && !isPastLimit_ ? LookUp(*clause) : nullptr;
    if (used == nullptr) return false;
    if (used->isBegun && !used->isMeasured) {
      return Fail(clause->name.span,
                  "this puts a copy of " + Quoted(clause->name.text) +
                      " inside itself, which would never end; lead to its states with a rule");
    }
    if (chain < kMaxTemplateDepth) Measure(*used, chain);
    if (isPastLimit_) return false;
    const Size& added = used->size;
    if (!used->isMeasured || chain + added.chain > kMaxTemplateDepth) {
      return RefuseSize(*clause, "the chain of templates that use each other is longer",
                        kMaxTemplateDepth);
    }
    const std::size_t levels = CountParts(section.name.text) + added.levels;
    if (levels > kMaxDepth) {
      return RefuseSize(*clause, "with this copy, there would be more levels of nesting",
                        kMaxDepth);
    }
    size = {(std::min)(size.states + added.states, kMaxStates + 1),
            (std::min)(size.rules + added.rules, kMaxRules + 1),
            (std::min)(size.bytes + added.bytes + added.states * section.name.text.size(),
                       kMaxGraphBytes + 1),
            (std::max)(size.levels, levels - 1), (std::max)(size.chain, added.chain + 1)};
    return true;
  }

  void Measure(Template& own, std::size_t chain) {
    if (std::exchange(own.isBegun, true)) return;
    Size size{.states = own.sections.size() - 1, .chain = 1};
    for (const WrittenSection* const section : own.sections) {
      size.rules += section->rules.size();
      size.levels = (std::max)(size.levels, CountParts(section->name.text) - 1);
      size.bytes += section->name.text.size() + section->words.cooldownText.text.size();
      for (const WrittenRule& rule : section->rules) size.bytes += rule.text.size();
      for (const WrittenStateAction& line : section->stateActions) size.bytes += line.text.size();
      AddCopy(*section, size, chain + 1);
    }
    own.size = size;
    own.isMeasured = true;
  }

  bool Fits(const Size& total, const IsClause& last) {
    const std::string more = "with this copy, there would be more ";
    if (total.states > kMaxStates) return RefuseSize(last, more + "states", kMaxStates);
    if (total.rules > kMaxRules) return RefuseSize(last, more + "rules", kMaxRules);
    return total.bytes <= kMaxGraphBytes ||
           RefuseSize(last, more + "bytes in copies", kMaxGraphBytes);
  }

  /// Nothing more is then measured. Always false.
  bool RefuseSize(const IsClause& clause, const std::string& what, std::size_t limit) {
    isPastLimit_ = true;
    return Fail(clause.name.span, what + " than the limit of " + std::to_string(limit));
  }

  const Document& document_;
  DiagnosticList& faults_;
  std::vector<Template> templates_;
  NameIndex names_;
  std::vector<Use> uses_;
  KeyMap usesByClause_;
  bool isPastLimit_ = false;
};

}  // namespace stance::detail
