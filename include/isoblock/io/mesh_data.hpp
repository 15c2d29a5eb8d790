#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace isoblock::io {

enum class Number { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

/// Calls `visit` with a zero of the type that `number` names.
template <class Visit>
decltype(auto) visit_number(Number number, Visit&& visit) {
  // clang-format off
  switch (number) {
    case Number::int8: return visit(std::int8_t{});
    case Number::uint8: return visit(std::uint8_t{});
    case Number::int16: return visit(std::int16_t{});
    case Number::uint16: return visit(std::uint16_t{});
    case Number::int32: return visit(std::int32_t{});
    case Number::uint32: return visit(std::uint32_t{});
    case Number::int64: return visit(std::int64_t{});
    case Number::uint64: return visit(std::uint64_t{});
    case Number::float32: return visit(float{});
    default: return visit(double{});
  }
  // clang-format on
}

/// Packed rows of `components` numbers in host memory, which it does not own.
struct ArrayData {
  std::string name;
  Number type = Number::float32;
  int components = 1;
  void const* data = nullptr;

  /// One number, converted to `T`.
  template <class T>
  [[nodiscard]] T at(std::int64_t row, int component = 0) const {
    return visit_number(type, [&](auto zero) {
      return static_cast<T>(static_cast<decltype(zero) const*>(data)[row * components + component]);
    });
  }

  [[nodiscard]] std::size_t number_bytes() const {
    return visit_number(type, [](auto zero) { return sizeof zero; });
  }
};

/// How many vertices and simplices a level has. Levels follow one another in the mesh.
struct LevelData {
  double level = 0;
  std::int64_t vertex_count = 0;
  std::int64_t simplex_count = 0;
};

/// A mesh in host memory, with its types known at run time: what the writers take. `describe` makes one
/// from a `Mesh`.
struct MeshData {
  int dimension = 3;
  std::int64_t vertex_count = 0;
  std::int64_t simplex_count = 0;
  ArrayData vertices;   ///< `dimension` floats or doubles a row.
  ArrayData simplices;  ///< `dimension` integers a row.
  ArrayData normals;    ///< As `vertices`; with no `data` if there are none.
  std::vector<ArrayData> vertex_arrays;
  std::vector<ArrayData> simplex_arrays;
  std::vector<LevelData> levels;
  std::shared_ptr<void const> owner;  ///< Keeps the arrays alive.
};

}  // namespace isoblock::io
