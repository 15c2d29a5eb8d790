#pragma once

#include <cstddef>
#include <typeindex>

namespace isoblock {

/// How an attribute's bytes are read: `components` numbers of one kind, or a type only its user knows.
struct ValueFormat {
  enum class Kind { opaque, signed_integer, unsigned_integer, floating };

  Kind kind = Kind::opaque;
  int components = 1;
  std::size_t bytes = 0;  ///< Of one whole value.
  std::type_index type = typeid(void);
};

}  // namespace isoblock
