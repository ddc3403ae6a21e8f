#include "compiler/lint/sampler.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "compiler/explain/pattern_walk.h"
#include "compiler/lint/token_words.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;

// Keep the work bounded for a pattern with very many alternatives.
constexpr size_t kMaxCovering = 4000;
constexpr size_t kMaxListedMembers = 40;

Sample MakeCharacterSample(char32_t c) {
  Sample sample;
  AppendUtf8(sample.text, c);
  return sample;
}

// Those that read most naturally come first.
std::u32string ListMembers(std::span<const CodeRange> ranges) {
  size_t count = 0;
  for (const CodeRange range : ranges) count += range.last - range.first + 1;
  std::u32string members;
  if (count > kMaxListedMembers) {
    for (const char32_t c : std::u32string_view(U"x7X -")) {
      if (Includes(ranges, c) && members.size() < 3) members += c;
    }
    if (members.empty()) members += std::min<char32_t>(ranges[0].first + 1, ranges[0].last);
    return members;
  }
  for (const CodeRange range : ranges) {
    for (char32_t c = range.first; c <= range.last; ++c) {
      if (c == ' ' || !IsSpace(c) || !Includes(ranges, ' ')) members += c;
    }
  }
  std::ranges::stable_sort(members, {}, [](char32_t c) {
    return c == '0' ? 2 : static_cast<int>(u_islower(static_cast<UChar32>(c)) == 0);
  });
  return members;
}

Sample MakeContextSample(Kind kind, const Sample& inside) {
  const std::string text = inside.before + inside.text + inside.after;
  return kind == Kind::kLookahead ? Sample{.after = text} : Sample{.before = text};
}

// Each of `first` followed by each of `second`.
std::vector<Sample> ComputeProduct(const std::vector<Sample>& first,
                                   const std::vector<Sample>& second) {
  std::vector<Sample> joined;
  joined.reserve(first.size() * second.size());
  for (const Sample& head : first) {
    for (const Sample& tail : second) joined.emplace_back(head).Append(tail);
  }
  return joined;
}

// Fails if there would be more than `limit` for one count.
bool AddRounds(const PatternNode& repeat, const std::vector<Sample>& texts, size_t limit,
               std::vector<Sample>& samples) {
  std::vector<Sample> rounds(1);
  for (uint32_t count = 1; count <= repeat.max_count; ++count) {
    if (rounds.size() * texts.size() > limit) return false;
    rounds = ComputeProduct(rounds, texts);
    if (count >= repeat.min_count) Append(samples, rounds);
  }
  return true;
}

}  // namespace

void Sample::Append(const Sample& next) {
  if (text.empty()) starts_with_token = next.starts_with_token;
  if (next.starts_with_token && !text.empty() && !text.ends_with(' ')) text += ' ';
  if (text.empty() && before.empty()) before = next.before;
  if (!next.after.empty() || !after.starts_with(next.text)) {
    after = next.after;
  } else {
    after.erase(0, next.text.size());
  }
  text += next.text;
}

Sampler::Sampler(const CompilationUnit& unit, uint64_t seed)
    : unit_(unit),
      tables_(unit.result.pack->tables()),
      random_(seed),
      leaves_(tables_.patterns.size()) {}

bool Sampler::CanMatch(uint32_t pattern) const {
  return unit_.program.GetFacts(pattern).min_bytes != kUnbounded;
}

bool Sampler::IsLeaf(uint32_t pattern) const {
  const PatternNode& node = tables_.patterns[pattern];
  return node.kind == Kind::kCharacter || node.kind == Kind::kToken ||
         node.kind == Kind::kSeparator || node.kind == Kind::kLookup ||
         IsSpaceRun(tables_, pattern) ||
         (node.kind == Kind::kCall && tables_.routines[node.operand].word_trie != kNoIndex);
}

std::vector<Sample> Sampler::ListWords(uint32_t routine) const {
  std::vector<Sample> samples;
  for (const auto& entry : Part(tables_.alternatives, tables_.routines[routine].alternatives)) {
    const std::string_view line = unit_.sources.GetText(unit_.program.GetValueSource(entry.value));
    samples.push_back({std::string(Trim(line.substr(0, line.find('\t'))))});
  }
  return samples;
}

std::vector<Sample> Sampler::ListLeaves(uint32_t pattern) const {
  const PatternNode& node = tables_.patterns[pattern];
  std::vector<Sample> samples;
  if (node.kind == Kind::kRepeat || node.kind == Kind::kSeparator) return {{" "}};
  if (node.kind == Kind::kLookup) return {MakeCharacterSample(kFirstPlaceholder + node.operand)};
  if (node.kind == Kind::kToken) {
    for (std::string& word : ListTokenWords(unit_, node.items))
      samples.push_back({.text = std::move(word), .starts_with_token = true});
    return samples;
  }
  if (node.kind == Kind::kCall) return ListWords(node.operand);
  std::u32string members = ListMembers(Part(tables_.ranges, node.items));
  const std::string_view written = unit_.sources.GetText(unit_.program.GetPatternSource(pattern));
  const bool is_letter_of_word = written.find_first_of("[\\.") != 0;
  if (is_letter_of_word) members.resize(1);
  for (const char32_t member : members) samples.push_back(MakeCharacterSample(member));
  return samples;
}

const std::vector<Sample>& Sampler::GetCachedLeaves(uint32_t pattern) {
  std::optional<std::vector<Sample>>& cached = leaves_[pattern];
  return cached ? *cached : cached.emplace(ListLeaves(pattern));
}

std::vector<Sample> Sampler::ListRepeatCovering(const PatternNode& node) {
  constexpr uint32_t kMaxExtraRounds = 4;
  const std::vector<Sample> rounds = ListCovering(node.operand);
  std::vector<Sample> samples;
  const auto add = [&](const Sample& round, uint32_t count) {
    Sample& sample = samples.emplace_back();
    for (uint32_t i = 0; i < count; ++i) sample.Append(round);
  };
  if (node.min_count == 0) samples.emplace_back();
  if (node.max_count == 0 || rounds.empty()) return samples;
  const uint32_t min_rounds = std::max(node.min_count, 1U);
  for (const Sample& round : rounds) add(round, min_rounds);
  for (uint32_t count = min_rounds + 1;
       count <= std::min(node.max_count, min_rounds + kMaxExtraRounds); ++count)
    add(rounds[count % rounds.size()], count);
  return samples;
}

std::vector<Sample> Sampler::ConcatenateCoverings(const std::vector<uint32_t>& patterns) {
  std::vector<Sample> samples;
  for (const uint32_t pattern : patterns) {
    if (samples.size() < kMaxCovering) timesmith::Append(samples, ListCovering(pattern));
  }
  return samples;
}

std::vector<Sample> Sampler::ListRoutineCovering(uint32_t routine) {
  if (tables_.routines[routine].word_trie != kNoIndex) return ListWords(routine);
  const auto [cached, is_new] = covering_of_routine_.try_emplace(routine);
  if (is_new) cached->second = ConcatenateCoverings(ListAlternatives(tables_, routine));
  return cached->second;
}

std::vector<Sample> Sampler::ListCovering(uint32_t pattern) {
  if (!CanMatch(pattern)) return {};
  if (IsLeaf(pattern)) return GetCachedLeaves(pattern);
  const PatternNode& node = tables_.patterns[pattern];
  std::vector<Sample> samples;
  switch (node.kind) {
    case Kind::kSequence:
      samples.emplace_back();
      for (const uint32_t part : ListChildren(tables_, pattern)) {
        const std::vector<Sample> tails = ListCovering(part);
        if (tails.empty()) return {};
        for (size_t i = 0; samples.size() < tails.size(); ++i) samples.push_back(samples[i]);
        for (size_t i = 0; i < samples.size(); ++i) samples[i].Append(tails[i % tails.size()]);
      }
      return samples;
    case Kind::kCall:
      return ListRoutineCovering(node.operand);
    case Kind::kChoice:
    case Kind::kCapture:
      samples = ConcatenateCoverings(ListChildren(tables_, pattern));
      if (node.kind == Kind::kCapture && !samples.empty()) captured_[node.slot] = samples[0].text;
      return samples;
    case Kind::kRepeat:
      return ListRepeatCovering(node);
    default:
      return {DrawPlainest(pattern)};
  }
}

std::optional<std::vector<Sample>> Sampler::ListAll(uint32_t pattern, size_t limit) {
  if (!CanMatch(pattern)) return std::vector<Sample>();
  const PatternNode& node = tables_.patterns[pattern];
  if (IsLeaf(pattern)) return GetCachedLeaves(pattern);
  if (node.kind == Kind::kBackreference ||
      (node.kind == Kind::kRepeat && node.max_count == kUnbounded))
    return std::nullopt;
  if (node.kind >= Kind::kLookahead) return {{DrawPlainest(pattern)}};

  std::vector<Sample> samples;
  if (node.kind == Kind::kSequence || (node.kind == Kind::kRepeat && node.min_count == 0))
    samples.emplace_back();
  for (const uint32_t part : ListChildren(tables_, pattern)) {
    const std::optional<std::vector<Sample>> texts = ListAll(part, limit);
    if (!texts) return std::nullopt;
    if (node.kind == Kind::kSequence) {
      if (samples.size() * texts->size() > limit) return std::nullopt;
      samples = ComputeProduct(samples, *texts);
    } else if (node.kind == Kind::kRepeat) {
      if (!AddRounds(node, *texts, limit, samples)) return std::nullopt;
    } else {
      timesmith::Append(samples, *texts);
    }
    if (samples.size() > limit) return std::nullopt;
  }
  return samples;
}

Sample Sampler::DrawCharacter(uint32_t pattern, Style style) {
  const std::vector<Sample>& leaves = GetCachedLeaves(pattern);
  const PatternNode& node = tables_.patterns[pattern];
  if (leaves.empty()) return {};
  if (style == Style::kRandomUppercase && node.kind == Kind::kCharacter && leaves.size() == 1) {
    const auto uppercase =
        static_cast<char32_t>(u_toupper(static_cast<UChar32>(CodePointAt(leaves[0].text, 0))));
    if (Includes(Part(tables_.ranges, node.items), uppercase))
      return MakeCharacterSample(uppercase);
  }
  return leaves[style == Style::kPlain ? 0 : random_() % leaves.size()];
}

Sample Sampler::Draw(uint32_t pattern, Style style) {
  if (!CanMatch(pattern)) return {};
  if (IsLeaf(pattern)) return DrawCharacter(pattern, style);
  const PatternNode& node = tables_.patterns[pattern];
  std::vector<uint32_t> parts = ListChildren(tables_, pattern);
  std::erase_if(parts, [this](uint32_t part) { return !CanMatch(part); });
  const auto pick = [&](uint64_t count) { return style == Style::kPlain ? 0 : random_() % count; };
  Sample sample;
  switch (node.kind) {
    case Kind::kSequence:
      for (const uint32_t part : parts) sample.Append(Draw(part, style));
      return sample;
    case Kind::kRepeat:
      for (uint64_t count =
               node.min_count + pick(std::min(node.max_count - node.min_count, 3U) + 1);
           count > 0; --count)
        sample.Append(Draw(node.operand, style));
      return sample;
    case Kind::kBackreference:
      return {captured_[node.slot]};
    case Kind::kLookahead:
    case Kind::kLookbehind:
      return node.flag != 0 || parts.empty() ? sample
                                             : MakeContextSample(node.kind, Draw(parts[0], style));
    default:
      if (!parts.empty()) sample = Draw(parts[pick(parts.size())], style);
      if (node.kind == Kind::kCapture) captured_[node.slot] = sample.text;
      return sample;
  }
}

Sample Sampler::DrawPlainest(uint32_t pattern) { return Draw(pattern, Style::kPlain); }

Sample Sampler::DrawRandom(uint32_t pattern) {
  constexpr uint64_t kUppercaseInterval = 12;
  return Draw(pattern,
              random_() % kUppercaseInterval == 0 ? Style::kRandomUppercase : Style::kRandom);
}

Sample Sampler::DrawThrough(std::span<const uint32_t> path, const std::string& text,
                            bool at_random) {
  if (path.size() <= 1) return {text};
  const PatternNode& node = tables_.patterns[path[0]];
  const Style style = at_random ? Style::kRandom : Style::kPlain;
  Sample sample;
  if (node.kind == Kind::kSequence) {
    for (const uint32_t part : ListChildren(tables_, path[0]))
      sample.Append(part == path[1] ? DrawThrough(path.subspan(1), text, at_random)
                                    : Draw(part, style));
    return sample;
  }
  sample = DrawThrough(path.subspan(1), text, at_random);
  if (node.kind == Kind::kCapture) captured_[node.slot] = sample.text;
  for (uint32_t round = 1; node.kind == Kind::kRepeat && round < node.min_count; ++round)
    sample.Append(Draw(node.operand, style));
  return sample;
}

}  // namespace timesmith
