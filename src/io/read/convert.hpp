#pragma once

#include "type.hpp"

#include <cstdint>

namespace isoblock::io::reading {

/// Converts `count` values that lie `stride` bytes apart, and returns the end of what it wrote.
using Convert = char* (*)(char const* from, std::int64_t stride, std::int64_t count, char* to);

/// From the bytes of `type` to `wide`, which is one of the types that `StoredArray::read` gives.
Convert converter(StoredType const& type, Number wide);

}  // namespace isoblock::io::reading
