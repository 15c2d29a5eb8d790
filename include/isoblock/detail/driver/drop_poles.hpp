#pragma once

#include <isoblock/detail/support/copy.hpp>
#include <isoblock/mesh/mesh.hpp>

#include <cstring>
#include <vector>

namespace isoblock::detail {

/// Takes out of a mesh of roots, in place, the rows whose direction is 0, which is how emission marks a pole.
/// Poles are rare and roots few, so the host does it. Root n is simplex n, so the simplices stay as they are.
/// `mesh.levels` then give the rows that are left.
template <class ExecutionSpace, class MeshType>
void drop_poles(ExecutionSpace const& exec, MeshType& mesh) {
  using MemorySpace = typename MeshType::memory_space;
  auto const fetch = [&](auto const& view) {
    std::vector<typename std::decay_t<decltype(view)>::value_type> values(view.size());
    copy_memory<Kokkos::HostSpace, MemorySpace>(exec, values.data(), view.data(),
                                                values.size() * sizeof values[0]);
    exec.fence("isoblock::drop_poles");
    return values;
  };
  auto const put_back = [&](auto const& view, auto const& values) {
    copy_memory<MemorySpace, Kokkos::HostSpace>(exec, view.data(), values.data(),
                                                values.size() * sizeof values[0]);
    exec.fence("isoblock::drop_poles");
  };
  std::vector<std::int64_t> new_rows{0};
  for (std::int8_t const direction : fetch(mesh.directions))
    new_rows.push_back(new_rows.back() + (direction != 0 ? 1 : 0));
  std::int64_t const rows = mesh.vertex_count();
  if (new_rows.back() == rows) return;

  auto const close_up = [&](auto const& view) {
    auto values = fetch(view);
    std::size_t const width = values.size() / static_cast<std::size_t>(rows);
    for (std::int64_t row = 0; width > 0 && row < rows; ++row)
      std::memmove(&values[new_rows[row] * width], &values[row * width], width * sizeof values[0]);
    put_back(view, values);
  };
  close_up(mesh.vertices);
  close_up(mesh.normals);
  close_up(mesh.edge_ids);
  close_up(mesh.weights);
  close_up(mesh.cell_ids);
  close_up(mesh.directions);
  for (auto const& attribute : mesh.attributes) close_up(attribute.bytes);
  auto offsets = fetch(mesh.problem_offsets);
  for (std::int64_t& offset : offsets) offset = new_rows[offset];
  put_back(mesh.problem_offsets, offsets);
  for (LevelRange& level : mesh.levels)
    level.vertices = level.simplices = {new_rows[level.vertices.begin], new_rows[level.vertices.end]};
}

}  // namespace isoblock::detail
