#include "runtime/document/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "runtime/base/error.h"

namespace timesmith {
namespace {

template <class Item>
const Item* FindLastNamed(const std::vector<Item>& items, std::string_view name) {
  const auto last = std::ranges::find_last(items, name, &Item::name);
  return last.empty() ? nullptr : &last.front();
}

[[noreturn]] void ThrowUnknownLayer(const Schema& schema, std::string_view name) {
  std::vector<std::string_view> names(kBuiltInLayerNames.begin(), kBuiltInLayerNames.end());
  for (const LayerSchema& layer : schema.layers) {
    if (!std::ranges::contains(names, layer.name)) names.emplace_back(layer.name);
  }
  throw Error(ErrorCode::kInvalidArgument, "unknown layer '{}'", name)
      .WithHint(fmt::format("the layers are {} and {}", fmt::join(names, ", "), kAllLayers));
}

}  // namespace

const TypeSchema* Schema::FindType(std::string_view name) const {
  return FindLastNamed(types, name);
}

const LinkTypeSchema* Schema::FindLinkType(std::string_view name) const {
  return FindLastNamed(link_types, name);
}

std::optional<LayerId> Schema::FindLayer(std::string_view name) const {
  const LayerSchema* layer = FindLastNamed(layers, name);
  if (layer == nullptr) return std::nullopt;
  return static_cast<LayerId>(layer - layers.data());
}

std::vector<std::string> Schema::ListTypeNames(TypeSet type_set) const {
  std::vector<std::string> names;
  for (size_t i = 0; i < types.size(); ++i) {
    if ((type_set & GetBit(i)) != 0) names.push_back(types[i].name);
  }
  return names;
}

uint32_t Schema::GetDomainIndex(std::string_view name) const {
  if (name.empty()) return 0;
  const auto domain = std::ranges::find(domains, name);
  if (domain != domains.end()) return static_cast<uint32_t>(domain - domains.begin());
  throw Error(ErrorCode::kInvalidArgument, "unknown domain '{}'", name)
      .WithHint(fmt::format("the pack declares {}", fmt::join(domains, ", ")));
}

LayerSelection SelectLayers(const Schema& schema, std::span<const std::string> names) {
  LayerSelection selection{.layers = names.empty() ? GetBit(kTimexLayer) : 0};
  const bool selects_all = std::ranges::contains(names, kAllLayers);
  for (const std::string& name : names) {
    if (const std::optional<LayerId> layer = schema.FindLayer(name)) {
      selection.layers |= GetBit(*layer);
    } else if (name != kAllLayers && !std::ranges::contains(selection.missing_layers, name)) {
      if (!std::ranges::contains(kBuiltInLayerNames, name)) ThrowUnknownLayer(schema, name);
      selection.missing_layers.push_back(name);
    }
  }
  for (size_t i = 0; i < schema.layers.size(); ++i) {
    if (selects_all || !schema.layers[i].is_on_demand) selection.layers |= GetBit(i);
  }
  for (LayerSet previous = 0; std::exchange(previous, selection.layers) != selection.layers;) {
    for (size_t i = 0; i < schema.layers.size(); ++i) {
      if ((selection.layers & GetBit(i)) != 0) selection.layers |= schema.layers[i].used_layers;
    }
  }
  return selection;
}

}  // namespace timesmith
