#pragma once

// Between the runtime's `Mesh` and the core's.

#include "memory.hpp"

#include <isoblock/runtime/mesh.hpp>

namespace isoblock::runtime {

inline std::size_t row_bytes(Array const& array) { return detail::bytes_of(array.type) * array.components; }

inline void require_fits(Domain const& domain, Mesh const& mesh) {
  require(
      mesh.dimension == domain.dimension() && on_host(mesh.exec.space) == on_host(domain.execution().space),
      "domain must have the dimension and the space of the mesh");
}

template <class T>
T* data_of(Array const& array) {
  require(!array.data || array.type == detail::number_for<T>(), "mesh has an array of the wrong type");
  return static_cast<T*>(array.data.get());
}

template <class T>
Array new_array(Space space, std::int64_t rows, int components = 1) {
  return {detail::number_for<T>(), components, allocate(space, sizeof(T) * components * rows)};
}

template <class From, class To>
struct Convert {
  From const* from;
  To* to;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const { to[n] = static_cast<To>(from[n]); }
};

/// Where a kernel puts points: in an array of floats, or of doubles.
template <int Dim>
struct PointRows {
  void* data;
  bool are_floats;

  static PointRows of(Array const& array) { return {array.data.get(), array.type == io::Number::float32}; }

  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t row, isoblock::Point<Dim> const& point) const {
    if (are_floats) {
      for (int a = 0; a < Dim; ++a) static_cast<float*>(data)[Dim * row + a] = static_cast<float>(point[a]);
    } else {
      for (int a = 0; a < Dim; ++a) static_cast<double*>(data)[Dim * row + a] = point[a];
    }
  }
};

using detail::for_each_array;

/// The core's mesh on the same arrays.
template <class Real, int Dim, class ExecutionSpace>
isoblock::Mesh<Dim, typename ExecutionSpace::memory_space, Real> typed(Mesh const& mesh,
                                                                       ExecutionSpace const& /*space*/,
                                                                       Dimension<Dim> /*dimension*/) {
  isoblock::Mesh<Dim, typename ExecutionSpace::memory_space, Real> views;
  for_each_array(mesh, views, [&](Array const& array, auto& view, bool of_vertices) {
    using View = std::decay_t<decltype(view)>;
    auto* const data = data_of<typename View::value_type>(array);
    if (data != nullptr) view = View(data, of_vertices ? mesh.vertex_count() : mesh.simplex_count());
    views.owners.push_back(array.data);
  });
  for (auto const& [name, values] : mesh.attributes) {
    auto& attribute = views.attributes.emplace_back();
    views.owners.push_back(values.data);
    attribute.name = name;
    attribute.format = io::visit_number(values.type, [](auto zero) { return format_of<decltype(zero)>(); });
    attribute.format.components = values.components;
    attribute.format.bytes = row_bytes(values);
    attribute.bytes = decltype(attribute.bytes)(static_cast<std::byte*>(values.data.get()),
                                                row_bytes(values) * mesh.vertex_count());
  }
  if (mesh.problem_count > 0) {
    views.problem_offsets =
        decltype(views.problem_offsets)(data_of<std::int64_t>(mesh.problem_offsets), mesh.offset_count());
    views.owners.push_back(mesh.problem_offsets.data);
  }
  LevelRange last;
  for (io::LevelData const& level : mesh.levels) {
    last = {level.level,
            {last.vertices.end, last.vertices.end + level.vertex_count},
            {last.simplices.end, last.simplices.end + level.simplex_count}};
    views.levels.push_back(last);
  }
  return views;
}

/// An array that keeps a View's memory alive. That of an unmanaged View must be one of `owners`.
template <class View>
Array array_of(View const& view, std::vector<std::shared_ptr<void>> const& owners = {}) {
  using T = std::conditional_t<std::is_same_v<typename View::value_type, std::byte>, std::uint8_t,
                               typename View::value_type>;
  Array array{detail::number_for<T>(), View::rank == 2 ? static_cast<int>(view.extent(View::rank - 1)) : 1};
  if (view.size() == 0) return array;
  auto const owner =
      std::find_if(owners.begin(), owners.end(), [&](auto const& some) { return some.get() == view.data(); });
  if (owner == owners.end()) {
    array.data = {make_guarded<View>(view), view.data()};
  } else {
    array.data = {make_guarded<std::shared_ptr<void>>(*owner), view.data()};
  }
  return array;
}

/// The runtime's mesh on the same arrays.
template <class Views>
Mesh erased(Execution const& exec, Views const& views) {
  Mesh mesh;
  mesh.exec = exec;
  mesh.dimension = Views::dimension;
  for_each_array(mesh, views, [&](Array& array, auto const& view, bool /*unused*/) {
    array = array_of(view, views.owners);
  });
  for (auto const& attribute : views.attributes) {
    Array values = array_of(attribute.bytes, views.owners);
    values.type = detail::number_in(attribute.format).value_or(io::Number::uint8);
    values.components = static_cast<int>(attribute.format.bytes / detail::bytes_of(values.type));
    mesh.attributes.push_back({attribute.name, values});
  }
  for (LevelRange const& level : views.levels)
    mesh.levels.push_back({level.level, level.vertices.size(), level.simplices.size()});
  if (auto const rows = static_cast<std::int64_t>(views.problem_offsets.extent(0)); rows > 1) {
    mesh.problem_offsets = array_of(views.problem_offsets, views.owners);
    mesh.problem_count = (rows - 1) / static_cast<std::int64_t>(views.levels.size());
  }
  return mesh;
}

}  // namespace isoblock::runtime
