#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <memory>

#include "stance/core/hash.hpp"
#include "stance/graph/detail/model/term.hpp"
#include "stance/graph/detail/syntax/token_parser.hpp"
#include "stance/graph/detail/terms/name_binder.hpp"

namespace stance::detail {

/// How one kind of term is read and linked. What it means is in the `Term` that `link` makes.
struct TermKind {
  /// Whether a term of this kind comes next. The reader is a copy, to look ahead with.
  bool (*startsAt)(LineReader ahead);
  /// False after an error.
  bool (*read)(TokenParser& in, WrittenTerm& term);
  /// It may be null after an error.
  std::unique_ptr<Term> (*link)(const WrittenTerm& written, NameBinder& names);
};

/// Mixes all that makes a term what it is, for `TermFacts::identity`. `kind` is any name for its
/// kind.
inline std::uint64_t IdentityOf(std::string_view kind, std::initializer_list<std::uint64_t> parts) {
  std::uint64_t identity = kHashSeed;
  for (const char letter : kind) identity = MixHash(identity, static_cast<unsigned char>(letter));
  for (const std::uint64_t part : parts) identity = Scramble(identity, part);
  return identity;
}

inline std::uint64_t AddressOf(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

}  // namespace stance::detail
