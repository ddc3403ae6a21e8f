#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace timesmith {

// Like std::any for trivially copyable types of at most kCapacity bytes, but it never allocates and
// it has equality. It lets a lower component carry a value whose type a higher one defines.
template <size_t kCapacity>
class InlineAny {
 public:
  InlineAny() {}  // NOLINT(*-member-init, *-equals-default): `bytes_` is written before it is read.

  template <class T>
  InlineAny(std::in_place_t /*tag*/, const T& value) {  // NOLINT(*-member-init)
    Emplace(value);
  }

  template <class T>
  T& Emplace(const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= kCapacity &&
                  alignof(T) <= kAlignment);
    type_ = &kTypeInfo<T>;
    return *std::construct_at(reinterpret_cast<T*>(bytes_.data()), value);
  }

  // Null unless it holds a T.
  template <class T>
  const T* GetIf() const {
    return type_ == &kTypeInfo<T> ? std::launder(reinterpret_cast<const T*>(bytes_.data()))
                                  : nullptr;
  }
  template <class T>
  T* GetIf() {
    return type_ == &kTypeInfo<T> ? std::launder(reinterpret_cast<T*>(bytes_.data())) : nullptr;
  }

  friend bool operator==(const InlineAny& a, const InlineAny& b) {
    return a.type_ == b.type_ && (a.type_ == nullptr || a.type_->equals(a, b));
  }

 private:
  static constexpr size_t kAlignment = alignof(void*);

  struct TypeInfo {
    bool (*equals)(const InlineAny& a, const InlineAny& b);
  };

  template <class T>
  static bool Equals(const InlineAny& a, const InlineAny& b) {
    return *a.GetIf<T>() == *b.GetIf<T>();
  }

  template <class T>
  static constexpr TypeInfo kTypeInfo{&Equals<T>};

  const TypeInfo* type_ = nullptr;
  alignas(kAlignment) std::array<std::byte, kCapacity> bytes_;
};

}  // namespace timesmith
