#pragma once

#include "output_file.hpp"

#include <isoblock/io/write_data.hpp>

#include <algorithm>
#include <functional>
#include <set>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "isoblock: the writers need a little-endian machine");

namespace isoblock::detail {

/// An array as a file stores it. Its rows are made on request, so that no writer copies a whole mesh.
struct Column {
  std::string name;
  io::Number type = io::Number::float32;
  int components = 1;
  std::int64_t rows = 0;
  std::function<void(std::int64_t first, std::int64_t count, char* to)> fill;
  void const* packed = nullptr;  ///< The rows, if they lie in memory just as the file stores them.
  /// Of an array that is still being filled: returns once so many rows are there.
  std::function<void(std::int64_t rows)> await{};
  std::int64_t rows_a_block = 0;  ///< Once it is compressed.
  std::vector<std::string> blocks{};

  [[nodiscard]] std::size_t row_bytes() const {
    return static_cast<std::size_t>(components) * io::ArrayData{"", type}.number_bytes();
  }
  [[nodiscard]] std::uint64_t bytes() const { return static_cast<std::uint64_t>(rows) * row_bytes(); }

  void write(OutputFile& file) const;
  /// Calls `visit(first, count, bytes)` for one run of rows after another.
  void for_each_run(std::function<void(std::int64_t, std::int64_t, char const*)> const& visit) const;
};

/// How many rows a writer handles at a time.
inline constexpr std::int64_t rows_a_run = 1 << 14;

/// `rows` rows of `array` as numbers of `type`, filled up with zeros to `components`.
Column column_of(io::ArrayData const& array, std::int64_t rows, io::Number type, int components);

/// A mesh in three dimensions, as the formats with named arrays see it.
struct PolyData {
  int dimension = 3;  ///< Also the number of vertices of a cell.
  Column points;
  Column connectivity;       ///< One index a row.
  Column offsets;            ///< In `connectivity`, where each cell ends. VTKHDF has a 0 before those.
  bool has_normals = false;  ///< If so, they are the first of `point_data`.
  std::vector<Column> point_data;
  std::vector<Column> cell_data;

  [[nodiscard]] std::int64_t cell_count() const { return connectivity.rows / dimension; }
};

/// 32 bits, unless VTK's formats need more for the mesh's indices and offsets.
io::Number index_type_for(io::MeshData const& mesh);

/// The whole numbers `first`, `first + step` and so on.
Column multiples(std::int64_t first, std::int64_t step, std::int64_t rows, io::Number type);

/// The names that a format allows.
struct NameRules {
  bool (*allows)(unsigned char);
  std::set<std::string> reserved;
};

/// `name`, with underscores for what `rules` forbid and appended while it is reserved. It then reserves that.
std::string claim_name(NameRules& rules, std::string const& name, io::Warnings& warnings);

/// The arrays of `mesh` under distinct names. Its own attributes have the first choice.
PolyData poly_data(io::MeshData const& mesh, io::Number index_type, NameRules rules, io::Warnings& warnings);

}  // namespace isoblock::detail
