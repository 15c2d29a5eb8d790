#pragma once

#include <isoblock/detail/support/storage.hpp>
#include <isoblock/mesh/mesh.hpp>

#include <array>
#include <map>

namespace isoblock::detail {

/// What one call asks of the output buffers.
struct Request {
  struct Named {
    std::string name;
    ValueFormat format;
  };

  Options options;
  bool normals = false;
  std::int64_t problem_rows = 0;
  std::vector<Named> attributes;
};

/// An extractor's output buffers.
template <int Dim, class ExecutionSpace, class Real, class Int>
class Outputs {
 public:
  using mesh_type = Mesh<Dim, typename ExecutionSpace::memory_space, Real, Int>;
  using Store = Storage<ExecutionSpace>;

  struct Sizes {
    std::int64_t vertices;
    std::int64_t simplices;
  };

  Store& operator[](Output output) { return built_in_.at(static_cast<std::size_t>(output)); }
  Store& operator[](std::string const& name) { return attributes_.try_emplace(name, name).first->second; }

  /// Grows what is too small. If anything cannot grow, it throws before anything has.
  void fit(Memory<ExecutionSpace>& memory, Request const& request, Sizes const& sizes) {
    if (sizes.vertices > most_vertices) {
      throw CapacityError("the index type", sizes.vertices, most_vertices, "vertices");
    }
    mesh_type unused;
    for_each(request, unused, [&](Store& store, auto& /*view*/, RowType const& row, Per per) {
      store.require_room(rows(per, request, sizes), row);
    });
    for_each(request, unused, [&](Store& store, auto& view, RowType const& row, Per per) {
      store.template fit<std::decay_t<decltype(view)>>(memory, rows(per, request, sizes), row);
    });
  }

  [[nodiscard]] Sizes capacities(Request const& request) {
    Sizes room{most_vertices, std::numeric_limits<std::int64_t>::max()};
    mesh_type unused;
    for_each(request, unused, [&](Store& store, auto& /*view*/, RowType const& row, Per per) {
      if (per == Per::vertex) room.vertices = std::min(room.vertices, store.capacity(row));
      if (per == Per::simplex) room.simplices = std::min(room.simplices, store.capacity(row));
    });
    return room;
  }

  [[nodiscard]] mesh_type mesh(Request const& request, Sizes const& sizes) {
    mesh_type result;
    for_each(request, result, [&](Store& store, auto& view, RowType const& row, Per per) {
      view = store.template view<std::decay_t<decltype(view)>>(rows(per, request, sizes) * row.bytes);
      if (store.owner()) result.owners.push_back(store.owner());
    });
    return result;
  }

  /// Before a call: a mesh that is still held must stay as it is.
  void spare_what_is_held(Memory<ExecutionSpace>& memory) {
    for (Store& store : built_in_) store.spare_what_is_held(memory);
    for (auto& entry : attributes_) entry.second.spare_what_is_held(memory);
  }

  void release(Memory<ExecutionSpace>& memory) {
    for (Store& store : built_in_) store.release(memory);
    for (auto& entry : attributes_) entry.second.release(memory);
  }

 private:
  enum class Per { vertex, simplex, problem };

  static constexpr std::int64_t most_vertices =
      sizeof(Int) == 8 ? std::numeric_limits<std::int64_t>::max()
                       : std::int64_t{1} << std::min(std::numeric_limits<Int>::digits, 32);

  static std::int64_t rows(Per per, Request const& request, Sizes const& sizes) {
    return per == Per::vertex ? sizes.vertices : per == Per::simplex ? sizes.simplices : request.problem_rows;
  }

  /// Calls `visit(store, the mesh's View, row type, what it has a row for)` for each wanted output.
  template <class Visit>
  void for_each(Request const& request, mesh_type& result, Visit const& visit) {
    auto const built_in = [&](Output output, auto& view, int width, Per per) {
      using T = typename std::decay_t<decltype(view)>::value_type;
      visit((*this)[output], view, RowType{width * sizeof(T), format_of<T>()}, per);
    };
    built_in(Output::vertices, result.vertices, Dim, Per::vertex);
    built_in(Output::simplices, result.simplices, Dim, Per::simplex);
    if (request.normals) built_in(Output::normals, result.normals, Dim, Per::vertex);
    if (request.options.edges) built_in(Output::edge_ids, result.edge_ids, 1, Per::vertex);
    if (request.options.edges) built_in(Output::weights, result.weights, 1, Per::vertex);
    if (request.options.cells) built_in(Output::cell_ids, result.cell_ids, 1, Per::simplex);
    if constexpr (Dim == 1) built_in(Output::directions, result.directions, 1, Per::vertex);
    if (request.problem_rows > 0) built_in(Output::problem_offsets, result.problem_offsets, 2, Per::problem);
    for (Request::Named const& named : request.attributes) {
      result.attributes.push_back({named.name, named.format, {}});
      visit((*this)[named.name], result.attributes.back().bytes, RowType{named.format.bytes, named.format},
            Per::vertex);
    }
  }

  std::array<Store, 8> built_in_{Store("vertices"),   Store("simplices"),      Store("normals"),
                                 Store("edge_ids"),   Store("weights"),        Store("cell_ids"),
                                 Store("directions"), Store("problem_offsets")};
  std::map<std::string, Store> attributes_;
};

}  // namespace isoblock::detail
