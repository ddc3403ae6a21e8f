#include "runtime/pack/pack_regexes.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

namespace timesmith {
namespace {

re2::StringPiece ToStringPiece(std::string_view text) { return {text.data(), text.size()}; }

bool Search(const RE2& regex, std::string_view text, RE2::Anchor anchor) {
  return regex.Match(ToStringPiece(text), 0, text.size(), anchor, nullptr, 0);
}

struct KeySet {
  KeySet(const PackTables& tables, const LookupTable& table)
      : set(MakeOptions(), RE2::ANCHOR_BOTH) {
    for (const LookupEntry& entry : Part(tables.lookup_entries, table.by_pattern)) {
      if (set.Add(ToStringPiece(tables.String(entry.key)), nullptr) >= 0) entries.push_back(&entry);
    }
    if (!set.Compile()) entries.clear();
  }

  static RE2::Options MakeOptions() {
    RE2::Options options(RE2::Quiet);
    options.set_max_mem(int64_t{256} << 20);
    return options;
  }

  RE2::Set set;
  std::vector<const LookupEntry*> entries;
};

// Most of what is asked about is one of a few tags, clitics and keys, and RE2 takes far longer to
// start than to read them.
class RecentWords {
 public:
  // What `find` gives for the text. `source` stands for the regex or table that it goes by.
  template <class Finder>
  const void* GetOrCompute(const void* source, std::string_view text, Finder find) {
    if (text.size() >= sizeof(Key::bytes)) return find();
    // A leading 1 encodes the length.
    Key key{.bytes = 1, .source = source};
    for (const char byte : text) key.bytes = key.bytes << 8 | static_cast<uint8_t>(byte);
    const uint64_t mixed =
        static_cast<uint64_t>(key.bytes ^ key.bytes >> 64) ^ std::bit_cast<uintptr_t>(source) << 16;
    Entry& entry = entries_[mixed * 0x9E3779B97F4A7C15 >> (64 - kBits)];
    if (entry.key != key) entry = {key, find()};
    return entry.answer;
  }

 private:
  static constexpr int kBits = 9;

  struct [[gnu::packed]] Key {
    __uint128_t bytes = 0;
    const void* source = nullptr;

    friend bool operator==(const Key&, const Key&) = default;
  };
  struct Entry {
    Key key;
    const void* answer = nullptr;
  };

  std::array<Entry, 1 << kBits> entries_;
};

}  // namespace

struct PackRegexes::Compiled {
  const RE2& GetRegex(std::string_view pattern) {
    return regexes.try_emplace({pattern.data(), pattern.size()}, ToStringPiece(pattern), RE2::Quiet)
        .first->second;
  }

  // Null for an empty one.
  const RE2* GetRegex(const PackTables& tables, PolicyPattern pattern) {
    const StringRef source = tables.settings[0].patterns[Index(pattern)];
    const RE2*& regex = policies[Index(pattern)];
    if (regex == nullptr && source.count > 0) regex = &GetRegex(tables.String(source));
    return regex;
  }

  bool Matches(const RE2& regex, std::string_view text) {
    const auto search = [&] { return Search(regex, text, RE2::ANCHOR_BOTH) ? &regex : nullptr; };
    return recent.GetOrCompute(&regex, text, search) != nullptr;
  }

  std::array<const RE2*, kPolicyPatternNames.size()> policies{};
  // By where the pattern lies in the pack.
  std::map<std::pair<const char*, size_t>, RE2> regexes;
  std::map<uint32_t, KeySet> key_sets;
  std::vector<int> matched_keys;
  RecentWords recent;
};

PackRegexes::PackRegexes(const PackTables& tables)
    : tables_(tables), compiled_(std::make_unique<Compiled>()) {}
PackRegexes::~PackRegexes() = default;

bool PackRegexes::Matches(StringRef pattern, std::string_view text) {
  return compiled_->Matches(compiled_->GetRegex(tables_.String(pattern)), text);
}

bool PackRegexes::Matches(PolicyPattern pattern, std::string_view text) {
  const RE2* regex = text.empty() ? nullptr : compiled_->GetRegex(tables_, pattern);
  return regex != nullptr && compiled_->Matches(*regex, text);
}

bool PackRegexes::Occurs(PolicyPattern pattern, std::string_view text) {
  const RE2* regex = compiled_->GetRegex(tables_, pattern);
  return regex != nullptr && Search(*regex, text, RE2::UNANCHORED);
}

const LookupEntry* PackRegexes::Find(uint32_t table, std::string_view text) {
  return static_cast<const LookupEntry*>(compiled_->recent.GetOrCompute(
      &tables_.lookup_tables[table], text, [&] { return SearchTable(table, text); }));
}

const LookupEntry* PackRegexes::SearchTable(uint32_t table, std::string_view text) {
  const auto entries = Part(tables_.lookup_entries, tables_.lookup_tables[table].by_key);
  const auto key_of = [this](const LookupEntry& entry) { return tables_.String(entry.key); };
  const auto exact = std::ranges::lower_bound(entries, text, {}, key_of);
  if (exact != entries.end() && key_of(*exact) == text) return &*exact;
  const KeySet& keys =
      compiled_->key_sets.try_emplace(table, tables_, tables_.lookup_tables[table]).first->second;
  if (keys.entries.empty() || !keys.set.Match(ToStringPiece(text), &compiled_->matched_keys))
    return nullptr;
  return keys.entries[std::ranges::min(compiled_->matched_keys)];
}

std::string FindRegexError(std::string_view pattern) {
  return RE2(ToStringPiece(pattern), RE2::Quiet).error();
}

}  // namespace timesmith
