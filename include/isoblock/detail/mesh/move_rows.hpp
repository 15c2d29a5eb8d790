#pragma once

#include <isoblock/detail/mesh/rows.hpp>

// Copies vertices and simplices, with all that they carry, to new rows of another mesh.
namespace isoblock::detail::analysis {

struct RowCounts {
  std::int64_t vertices;
  std::int64_t simplices;
};

/// Calls `visit(array of a, array of b, its member of RowCounts, extent)` for each array that has `extent`
/// rows for each vertex or simplex. The two meshes have as many attributes.
template <class A, class B, class Visit>
void for_each_row_array(A& a, B& b, Visit const& visit) {
  for_each_array(a, b, [&](auto& first, auto& second, bool of_vertices) {
    visit(first, second, of_vertices ? &RowCounts::vertices : &RowCounts::simplices, 1);
  });
  for (std::size_t n = 0; n < a.attributes.size(); ++n) {
    visit(a.attributes[n].bytes, b.attributes[n].bytes, &RowCounts::vertices,
          static_cast<int>(a.attributes[n].format.bytes));
  }
}

/// Throws unless `mesh` has the arrays that `model` has, with `rows` in each.
template <class MeshType>
void require_arrays_like(MeshType const& model, MeshType const& mesh, RowCounts const& rows) {
  char const* const unlike = "mesh must have the same arrays in every part, and on every rank";
  require(model.attributes.size() == mesh.attributes.size(), unlike);
  for_each_row_array(model, mesh, [&](auto const& wanted, auto const& given, auto kind, int extent) {
    require(rows.*kind == 0 || (wanted.size() == 0) == (given.size() == 0), unlike);
    require(given.size() == 0 || static_cast<std::int64_t>(given.extent(0)) == rows.*kind * extent,
            "mesh has an array that lacks a row for each vertex or simplex");
  });
}

/// A mesh with the levels and arrays of `model`, and with `rows` that are still to be written.
template <class ExecutionSpace, class MeshType>
MeshType allocate_like(Scratch<ExecutionSpace>& scratch, MeshType const& model, RowCounts const& rows) {
  MeshType mesh;
  mesh.levels = model.levels;
  for (auto const& attribute : model.attributes)
    mesh.attributes.push_back({attribute.name, attribute.format, {}});
  for_each_row_array(mesh, model, [&](auto& array, auto const& wanted, auto kind, int extent) {
    if (wanted.size() > 0) scratch.allocate_in(mesh, array, rows.*kind * extent);
  });
  return mesh;
}

template <std::size_t Size>
struct alignas(Size) RawBytes {
  char bytes[Size];
};

/// Rows go as words where their size and place allow, and so one kernel serves arrays of every type.
template <class Target>
struct MoveRows {
  Target target;
  char* to;
  char const* from;
  std::int64_t width;  ///< Of a row, in bytes.
  bool in_words;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    using Word = RawBytes<4>;
    std::int64_t const new_row = target(row);
    if (new_row < 0) return;
    char* const out = to + new_row * width;
    char const* const in = from + row * width;
    if (in_words) {
      for (std::int64_t n = 0; n < width; n += 4)
        *reinterpret_cast<Word*>(out + n) = *reinterpret_cast<Word const*>(in + n);
    } else {
      for (std::int64_t n = 0; n < width; ++n) out[n] = in[n];
    }
  }
};

template <int Dim, class Int, class Target, class CornerTarget>
struct MoveSimplices {
  Target target;
  CornerTarget corner_target;
  Int* to;
  Int const* from;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    std::int64_t const new_row = target(row);
    for (int n = 0; new_row >= 0 && n < Dim; ++n)
      to[Dim * new_row + n] = static_cast<Int>(corner_target(static_cast<std::int64_t>(from[Dim * row + n])));
  }
};

/// `vertex_target(row)` and `simplex_target(row)` give the new row of each of the `rows` of `from`, or -1 to
/// drop it. `corner_target(row)` gives the new row of the vertex that takes its place in the simplices.
template <class ExecutionSpace, class MeshType, class Target, class CornerTarget>
void move_rows(ExecutionSpace const& exec, MeshType& to, MeshType const& from, RowCounts const& rows,
               Target const& vertex_target, Target const& simplex_target, CornerTarget const& corner_target) {
  for_each(exec, "isoblock::analysis::move_simplices", rows.simplices,
           MoveSimplices<MeshType::dimension, typename MeshType::index_type, Target, CornerTarget>{
               simplex_target, corner_target, to.simplices.data(), from.simplices.data()});
  for_each_row_array(to, from, [&](auto& out, auto const& in, auto kind, int /*extent*/) {
    if (out.size() == 0 || in.size() == 0 || static_cast<void const*>(&in) == &from.simplices) return;
    auto const width = static_cast<std::int64_t>(in.size() * sizeof(*in.data())) / rows.*kind;
    bool const in_words = width % 4 == 0 && reinterpret_cast<std::uintptr_t>(in.data()) % 4 == 0;
    for_each(exec, "isoblock::analysis::move_rows", rows.*kind,
             MoveRows<Target>{kind == &RowCounts::vertices ? vertex_target : simplex_target,
                              reinterpret_cast<char*>(out.data()), reinterpret_cast<char const*>(in.data()),
                              width, in_words});
  });
}

}  // namespace isoblock::detail::analysis
