#pragma once

// `stance upgrade`: rewrites the lines of release 1 that would now mean something else.

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "console.hpp"
#include "lint/graph_view.hpp"
#include "new_in_release_2.hpp"
#include "puppet.hpp"
#include "replace_files.hpp"

namespace tool {

/// Words to put into one rule.
struct Insertion {
  std::string words;
  std::size_t offset;  ///< From the start of the rule, in bytes of UTF-8.
  Span rule;
};

/// Whether a lone wait used to fire again and again, or to keep the character in its target.
inline bool UsedToGoOnHolding(const GraphView& graph, State owner, const WrittenRule& rule) {
  if (!rule.IsLoneWait() || rule.once) return false;
  if (rule.targets.empty() || rule.pushes) return true;
  // In [AnyState] it starts again at each change, as it did.
  if (owner == 0) return !rule.resets && &rule != &graph.Rules(0).back();
  return std::ranges::any_of(
      rule.targets, [&](const WrittenTarget& target) { return graph.MayBeActive(target, owner); });
}

/// In the order of the file. With no list of names, any bare name may be an event.
inline std::vector<Insertion> FindInsertions(const GraphView& graph) {
  std::map<std::pair<State, std::uint64_t>, const WrittenRule*> lastToName;
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    for (const Expression& term : rule.terms) {
      if (term.kind == Expression::Kind::Call)
        lastToName[{owner, MatchKey(term.name.text)}] = &rule;
    }
  });
  std::vector<Insertion> insertions;
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const auto usedToHide = [&](const Expression& term) {
      if (!graph.MayBeEvent(term)) return false;
      for (State level = owner;; level = graph.Parent(level)) {
        const auto last = lastToName.find({level, MatchKey(term.name.text)});
        if (last != lastToName.end() &&
            (level == owner ? last->second != &rule : graph.IsAbove(owner, level)))
          return true;
        if (level == 0) return false;
      }
    };
    if (UsedToGoOnHolding(graph, owner, rule)) {
      insertions.push_back({" & every tick", rule.condition.size(), rule.span});
    } else if (rule.targets.empty() && std::ranges::any_of(rule.terms, usedToHide)) {
      insertions.push_back({" -> Stay", rule.condition.size(), rule.span});
    }
  });
  return insertions;
}

/// Why the file's own names would take the new words, or nothing.
inline std::string FindClash(const Script& script, const Insertion& insertion) {
  const bool isStay = insertion.words.ends_with("Stay");
  const auto is = [&](std::string_view name) {
    return MatchKey(ShortName(name)) == MatchKey(isStay ? "Stay" : "tick");
  };
  const auto isValue = [&](const Word& word) { return word.kind == Kind::Value && is(word.name); };
  const auto isConstant = [&](const WrittenConstant& constant) { return is(constant.name.text); };
  if (isStay)
    return std::ranges::any_of(script.definition.StateNames(), is) ? "rename the state 'Stay'" : "";
  return std::ranges::any_of(script.Source().constants, isConstant) ||
                 std::ranges::any_of(script.vocabulary.words, isValue)
             ? "rename the constant or the value 'tick'"
             : "";
}

/// The bytes with the words put in, and all else as it was saved. It lists each changed line.
inline std::string Insert(const std::string& file, std::string_view bytes,
                          const std::map<int, Insertion>& byLine) {
  const std::string text = DecodeText(bytes).text;
  const bool isUtf16 = IsUtf16(bytes);
  const auto bytesOf = [isUtf16](std::string_view part) {
    std::size_t count = isUtf16 ? 0 : part.size();
    while (isUtf16 && !part.empty()) count += TakeCharacter(part) - 0x10000 < 0x100000 ? 4U : 2U;
    return count;
  };
  std::string upgraded;
  std::size_t copied = 0;
  std::size_t reached = bytes.size() - bytesOf(text);  // Past any byte-order mark.
  std::string_view rest = text;
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view from = rest;
    const std::string_view line = TakeLine(rest);
    if (const auto found = byLine.find(number); found != byLine.end()) {
      const auto start =
          static_cast<std::size_t>(LineReader{line}.Peek().written.data() - line.data());
      const std::string_view before = line.substr(0, start + found->second.offset);
      upgraded += bytes.substr(copied, reached + bytesOf(before) - copied);
      copied = reached + bytesOf(before);
      for (const char letter : found->second.words) {
        upgraded += !isUtf16             ? std::string{letter}
                    : bytes[0] == '\xFE' ? std::string{'\0', letter}
                                         : std::string{letter, '\0'};
      }
      Print(file + ':' + std::to_string(number) + ": " +
            Printable(std::string{before.substr(start)} + found->second.words +
                      std::string{line.substr(before.size())}) +
            '\n');
    }
    reached += bytesOf(from.substr(0, from.size() - rest.size()));
  }
  return upgraded.append(bytes.substr(copied));
}

/// Equal for two names of one file.
inline std::filesystem::path Identify(const std::string& name) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(stance::FilePath{name}.Get(), ignored);
}

/// What to put into each file, by line.
using Changes = std::map<std::filesystem::path, std::map<int, Insertion>>;

/// Adds those that the script and its bases need. False after printing why it can't be upgraded.
inline bool FindChanges(const Script& script, const std::set<std::filesystem::path>& named,
                        Changes& changes) {
  if (const auto loaded = script.Build(); !loaded) return Print(loaded.Report()), false;
  const std::vector<SourceFile>& sources = script.Source().files;
  const auto fail = [&](std::uint32_t file, int line, const std::string& message) {
    Print(sources[file].name + ':' + std::to_string(line) + ": error: " + message + '\n');
  };
  const GraphView graph{script.Source(), script.vocabulary};
  const NewInRelease2 news{script, graph};
  for (const auto& [file, use] : news.firstUses) {
    fail(file, use.line,
         "this uses " + use.what + ", which is new in " + use.release + ", so " +
             Quoted(sources[0].name) + " is not of release 1; leave it out of the command");
  }
  if (!news.firstUses.empty()) return false;

  bool isSound = true;
  std::map<std::string, std::string> clashes;
  std::vector<std::filesystem::path> paths(sources.size());
  std::ranges::transform(sources, paths.begin(), Identify, &SourceFile::name);
  for (const Insertion& insertion : FindInsertions(graph)) {
    if (!clashes.contains(insertion.words)) clashes[insertion.words] = FindClash(script, insertion);
    const std::string fix = named.contains(paths[insertion.rule.file])
                                ? clashes[insertion.words]
                                : "name this file in the command too";
    if (!fix.empty()) {
      fail(insertion.rule.file, insertion.rule.line,
           "this line needs " + Quoted(insertion.words.substr(1)) + "; first " + fix);
      isSound = false;
    }
    changes[paths[insertion.rule.file]].emplace(insertion.rule.line, insertion);
  }
  return isSound;
}

/// False after printing why.
inline bool WriteUpgraded(const std::vector<Replacement>& files) {
  const Replaced result = ReplaceAll(files);
  if (result.failed == nullptr) return true;
  Print(result.failed->name + ": error: the file can't be written; check its permissions\n");
  for (const std::string& name : result.notUndone)
    Print(name + ": error: the file was upgraded, and can't be put back as it was\n");
  if (result.notUndone.empty()) Print("No file was changed.\n");
  return false;
}

/// Lists the changes, and with `writes` makes them. A file that is named twice, or is the base of
/// several, is rewritten once. If any can't be upgraded, none is changed. False after printing why.
inline bool Upgrade(const std::vector<std::string>& files, std::optional<Vocabulary> names,
                    bool writes) {
  // The size that the list gives may be one that only release 1 could do with.
  if (names) names->instanceBytes = stance::kMaxInstanceBytes;
  std::set<std::filesystem::path> named;
  for (const std::string& file : files) named.insert(Identify(file));
  Changes changes;
  bool isSound = true;
  for (const std::string& file : files)
    isSound = FindChanges({ReadDefinition(file), names}, named, changes) && isSound;
  if (!isSound) return Print("No file was changed.\n"), false;

  std::vector<Replacement> replacements;
  for (const std::string& file : files) {
    const std::filesystem::path path = Identify(file);
    if (named.erase(path) == 0) continue;
    if (!changes.contains(path)) {
      Print(file + ": needs no change\n");
      continue;
    }
    const std::optional<std::string> bytes = ReadBytes(file);
    if (!bytes)
      return Print(file + ": error: the file can't be read\nNo file was changed.\n"), false;
    replacements.push_back({file, path, *bytes, Insert(file, *bytes, changes[path])});
  }
  if (writes) return WriteUpgraded(replacements);
  std::fflush(stdout);
  if (!replacements.empty())
    Print("No file was changed. If these are files of release 1, add --write to change them.\n",
          stderr);
  return true;
}

}  // namespace tool
