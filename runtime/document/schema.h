// What a pack declares that it can produce. Writers, scorers, editors and bindings take all that
// they know about types from here.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/names.h"
#include "runtime/document/value_type.h"

namespace timesmith {

// Indices in Schema::layers, Schema::types and Schema::link_types.
enum class LayerId : uint32_t {};
enum class TypeId : uint32_t {};
enum class LinkTypeId : uint32_t {};

// A bit for each LayerId, and for each TypeId.
using LayerSet = uint32_t;
using TypeSet = uint32_t;
inline constexpr size_t kMaxLayerCount = 32;
inline constexpr size_t kMaxTypeCount = 32;
inline constexpr size_t kMaxDomainCount = 32;

template <class Id>
constexpr uint32_t GetBit(Id id) {
  return 1U << Index(id);
}

// Every pack has this layer, and it is the first.
inline constexpr LayerId kTimexLayer{0};
inline constexpr std::string_view kTimexLayerName = "timex";
// The layer of the types that are declared outside any LAYER.
inline constexpr std::string_view kDefaultLayerName = "custom";

// The layers that may be requested of any pack, whether or not it has rules for them.
inline constexpr Names<7> kBuiltInLayerNames = {"timex", "place", "time_place", "event",
                                                "tlink", "zone",  "casualty"};
inline constexpr std::string_view kAllLayers = "all";

// The domains that every pack has, in this order. A document without a domain is news.
inline constexpr Names<5> kBuiltInDomainNames = {"news", "narrative", "colloquial", "scientific",
                                                 "clinical"};
inline constexpr std::string_view kDefaultDomain = kBuiltInDomainNames[0];

// Returns `name` if it is that of a built-in domain, and otherwise an empty string.
inline std::string FindBuiltInDomain(std::string_view name) {
  return std::string(FromName<size_t>(kBuiltInDomainNames, name) ? name : "");
}

struct LayerSchema {
  std::string name;
  // The other layers whose annotations its rules may read.
  LayerSet used_layers = 0;
  // It runs only if it is requested, or if a layer that runs uses it.
  bool is_on_demand = false;
};

struct AttributeSchema {
  std::string name;
  ValueType type = ValueType::kText;
  // For ValueType::kAnnotation: the types that it may point to.
  TypeSet target_types = 0;
  // For a role of a link: whether a link may omit it. An attribute may always be unset.
  bool is_optional = true;
};

struct TypeSchema {
  std::string name;
  LayerId layer{};
  ValueType value_type = ValueType::kText;
  std::vector<AttributeSchema> attributes;
  bool is_timex = false;
};

struct LinkTypeSchema {
  std::string name;
  LayerId layer{};
  // All have ValueType::kAnnotation. There is at least one.
  std::vector<AttributeSchema> roles;
  std::vector<AttributeSchema> attributes;
};

struct Schema {
  std::vector<LayerSchema> layers;
  std::vector<TypeSchema> types;
  std::vector<LinkTypeSchema> link_types;
  std::vector<std::string> domains;

  const LayerSchema& GetLayer(LayerId id) const { return layers[Index(id)]; }
  const TypeSchema& GetType(TypeId id) const { return types[Index(id)]; }

  // These return null for an unknown name. Where a pack's own type shadows a built-in one, both are
  // in the schema, and these find the pack's own.
  const TypeSchema* FindType(std::string_view name) const;
  const LinkTypeSchema* FindLinkType(std::string_view name) const;
  std::optional<LayerId> FindLayer(std::string_view name) const;

  std::vector<std::string> ListTypeNames(TypeSet type_set) const;

  // An empty name is kDefaultDomain. Throws an Error that lists the domains if it is not declared.
  uint32_t GetDomainIndex(std::string_view name) const;
};

// Returns the layers in an order in which each follows those that it uses, and otherwise by id.
// Layers in or behind a cycle are omitted. A `Layer` has the member `used_layers`.
template <class Layer>
std::vector<LayerId> OrderLayers(std::span<const Layer> layers) {
  std::vector<LayerId> order;
  LayerSet ordered = 0;
  for (size_t i = 0; i < layers.size();) {
    if ((ordered & GetBit(i)) != 0 || (layers[i].used_layers & ~ordered) != 0) {
      ++i;
      continue;
    }
    ordered |= GetBit(i);
    order.push_back(static_cast<LayerId>(std::exchange(i, 0)));
  }
  return order;
}

struct LayerSelection {
  // With all that they use.
  LayerSet layers = 0;
  // The built-in layers that were requested by name, and that the pack does not have.
  std::vector<std::string> missing_layers;
};

// The layers to run for a request such as `--layers place,timex`: the requested ones and those that
// are not on demand. No names means `timex`. Throws an Error for a name that is neither built in,
// nor declared, nor kAllLayers.
LayerSelection SelectLayers(const Schema& schema, std::span<const std::string> names);

}  // namespace timesmith
