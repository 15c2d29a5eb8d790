// A domain's copy of its stored nodes.

#include "maps.hpp"
#include "readers.hpp"
#include "typed_mesh.hpp"

#include <isoblock/detail/support/scramble.hpp>
#include <isoblock/runtime/curvilinear.hpp>

#include <deque>

namespace isoblock::runtime {
namespace {

using Wraps = std::array<bool, 3>;

/// Copies a piece of a row of nodes, and tells whether any is not finite. Where the copy is the larger box,
/// the given nodes repeat, shifted.
template <int Dim, int Piece>
struct PackNodes {
  Kokkos::Array<detail::StridedReader<char, Dim>, Dim> given;
  io::Number type;
  isoblock::Index<Dim> given_extents;
  isoblock::Index<Dim> extents;
  Kokkos::Array<isoblock::Point<Dim>, Dim> shifts;  ///< For each axis.
  double* packed;

  struct Origin {
    std::int64_t index;
    int turns;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Origin origin_of(int axis, std::int64_t in_copy) const {
    std::int64_t const index = in_copy - (extents[axis] > given_extents[axis] ? 1 : 0);
    int const turns = index < 0 ? -1 : index >= given_extents[axis] ? 1 : 0;
    return {index - turns * given_extents[axis], turns};
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t pieces_in_row() const {
    return detail::divide_up<std::int64_t>(extents[0], Piece);
  }

  KOKKOS_FUNCTION bool operator()(std::int64_t piece) const {
    std::int64_t const row = piece / pieces_in_row();
    std::int64_t const begin = (piece - row * pieces_in_row()) * Piece;
    std::int64_t const end = detail::least<std::int64_t>(begin + Piece, extents[0]);
    detail::Site<Dim> site{};
    Kokkos::Array<int, Dim> turns{};
    std::int64_t rest = row;
    for (int a = 1; a < Dim; rest /= extents[a++]) {
      Origin const origin = origin_of(a, rest % extents[a]);
      site.index[a] = origin.index;
      turns[a] = origin.turns;
    }
    auto const lines = detail::generate<Dim>([&](int w) { return given[w].line(site, 0); });
    bool const repeats = extents[0] > given_extents[0] || turns[Dim / 2] != 0 || turns[Dim - 1] != 0;
    bool is_finite = true;
    with_stored_type(type, [&](auto zero) {
      for (std::int64_t x = begin; x < end; ++x) {
        Origin const origin = repeats ? origin_of(0, x) : Origin{x, 0};
        turns[0] = origin.turns;
        for (int w = 0; w < Dim; ++w) {
          auto node = load_as<double, decltype(zero)>(lines[w].first + origin.index * lines[w].stride,
                                                      Rounding::nearest);
          double shift = 0;
          for (int a = 0; repeats && a < Dim; ++a) shift += turns[a] * shifts[a][w];
          if (shift != 0) node += shift;
          is_finite &= detail::is_finite(node);
          packed[Dim * (row * extents[0] + x) + w] = node;
        }
      }
    });
    return !is_finite;
  }
};

/// Surveys one node in each run of `step`, at a place that has no pattern.
template <int Dim>
struct SurveySome {
  detail::SurveyNode<Dim, isoblock::Samples<double, Dim>> survey;
  std::int64_t step;

  KOKKOS_FUNCTION detail::NodeSurvey operator()(std::int64_t n) const {
    return survey(n * step +
                  static_cast<std::int64_t>(detail::scramble(static_cast<std::uint64_t>(n)) % step));
  }
};

/// Only the sign of the volume is needed, so a large grid is sampled, unless that finds none.
template <int Dim, class ExecutionSpace>
detail::NodeSurvey survey_of(ExecutionSpace const& exec, OwnedNodes const& nodes, std::int64_t count) {
  constexpr std::int64_t enough = 1 << 15;
  auto const survey = [&](std::int64_t step) {
    return detail::ordered_sum<detail::NodeSurvey>(
        exec, "isoblock::runtime::nodes", count / step,
        SurveySome<Dim>{{AnyMap<Dim>::of(Map::none, &nodes).nodes.coordinates}, step});
  };
  detail::NodeSurvey const found = survey(std::max<std::int64_t>(1, count / enough));
  return found.signed_volume != 0 ? found : survey(1);
}

/// Is 1 for a line along a periodic axis whose step from the last node to the first, after a shift, is too
/// long to be one of its cells.
template <int Dim>
struct IsOpenLine {
  Kokkos::Array<isoblock::Samples<double, Dim>, Dim> coordinates;
  int axis;
  isoblock::Point<Dim> shift;

  KOKKOS_FUNCTION double operator()(std::int64_t line) const {
    auto const& box = coordinates[0];
    std::int64_t const stride = box.strides[axis];
    std::int64_t const first = Dim * line % stride + Dim * line / stride * stride * box.extents[axis];
    std::int64_t const last = first + (box.extents[axis] - 3) * stride;
    double before = 0;
    double across = 0;
    double after = 0;
    for (int w = 0; w < Dim; ++w) {
      double const* const node = coordinates[w].data + last;
      before = Kokkos::hypot(before, node[0] - node[-stride]);
      across = Kokkos::hypot(across, node[stride] + shift[w] - node[0]);
      after = Kokkos::hypot(after, node[2 * stride] - node[stride]);
    }
    // A line with a NaN there passes. So does one that is a single point, as at a pole.
    return across > 1.5 * before && across > 1.5 * after && before + after > 0 ? 1 : 0;
  }
};

/// From a node to its image along a periodic axis: nothing if the grid closes, else a full turn of a
/// longitude.
template <int Dim, class ExecutionSpace>
Point shift_along(ExecutionSpace const& exec, OwnedNodes const& unshifted, int axis, std::int64_t count) {
  std::vector<Point> candidates(1);
  for (int w = 0; w < Dim; ++w) {
    for (double const turn : {360.0, -360.0, 2 * Kokkos::numbers::pi, -2 * Kokkos::numbers::pi})
      candidates.emplace_back()[w] = turn;
  }
  for (Point const& shift : candidates) {
    IsOpenLine<Dim> const is_open{AnyMap<Dim>::of(Map::none, &unshifted).nodes.coordinates, axis,
                                  first_of<Dim>(shift)};
    std::int64_t const lines = count / unshifted.arrays.front().extents[axis];
    if (detail::ordered_sum<double>(exec, "isoblock::runtime::nodes", lines, is_open) == 0) return shift;
  }
  throw std::invalid_argument(
      "isoblock: nodes must close on themselves along a periodic axis, or be longitudes that run through a "
      "full turn; along axis " +
      std::to_string(axis) + " they do neither");
}

template <class ExecutionSpace, int Dim>
OwnedNodes copy_nodes(ExecutionSpace const& exec, Dimension<Dim> dimension, Execution const& execution,
                      Field const& given, Wraps const& wraps) {
  Samples box = given.arrays.front();
  std::vector<Axis> axes;
  std::int64_t count = 1;
  for (int a = 0; a < Dim; ++a) {
    require(box.extents[a] >= (wraps[a] ? 3 : 2),
            "nodes must be at least 2 along every axis, and 3 along a periodic one");
    axes.push_back({box.extents[a]});
    // The cell across the seam ends at the first node's image, and normals look one node further each way.
    box.lower[a] -= wraps[a] ? 1 : 0;
    box.extents[a] += wraps[a] ? 3 : 0;
    box.strides[a] = Dim * count;
    count *= box.extents[a];
  }
  Domain const indices(execution, axes);
  auto const& grid = Parts::of(indices, exec, dimension).grid;

  OwnedNodes owned;
  owned.type = io::Number::float64;
  owned.memory = space_of<ExecutionSpace>;
  owned.storage = new_array<double>(owned.memory, Dim * count);
  owned.arrays.assign(Dim, box);
  double* const packed = data_of<double>(owned.storage);
  PackNodes<Dim, is_host<ExecutionSpace> ? 1024 : 1> pack{
      {}, given.type, grid.extents(), first_of<Dim>(box.extents), {}, packed};
  std::deque<Readers<Dim, ExecutionSpace>> readers;
  for (int w = 0; w < Dim; ++w) {
    Field const one{given.type, given.memory, {given.arrays[w]}};
    pack.given[w] = readers.emplace_back(exec)
                        .template field<char>(one, grid, Rounding::nearest)
                        .reader.bytes.first_problem;
    owned.arrays[w].data = packed + w;
  }
  auto const pack_all = [&] {
    return detail::analysis::sum_of(exec, "isoblock::runtime::nodes",
                                    count / box.extents[0] * pack.pieces_in_row(), pack);
  };
  bool const are_finite = pack_all() == 0;
  for (int a = 0; a < Dim; ++a) {
    if (wraps[a]) owned.shifts[a] = shift_along<Dim>(exec, owned, a, count);
    pack.shifts[a] = first_of<Dim>(owned.shifts[a]);
  }
  if (owned.shifts != decltype(owned.shifts){}) pack_all();
  owned.survey = survey_of<Dim>(exec, owned, count);
  if (!are_finite) owned.survey.largest_coordinate = std::numeric_limits<double>::infinity();
  return owned;
}

OwnedNodes copy_nodes(Execution const& exec, Field const& given, Wraps const& wraps) {
  return with_space<2>(exec, static_cast<int>(given.arrays.size()), [&](auto const& space, auto dim) {
    return copy_nodes(space, dim, exec, given, wraps);
  });
}

/// The samples from `begin` to `end` along an axis must have nodes.
void require_nodes(Samples const& box, int axis, std::int64_t begin, std::int64_t end) {
  require(box.lower[axis] <= begin && end <= box.lower[axis] + box.extents[axis],
          "nodes must hold the samples of all the domain's cells, and all of a periodic axis");
}

/// Checks that the domain is in index space and within the box, and tells its periodic axes.
template <int Dim, class ExecutionSpace>
Wraps check_indices(DomainDescription const& described, TypedDomain<Dim, ExecutionSpace> const& typed,
                    Samples const& box) {
  BlockLayout const& layout = described.layout;
  bool const is_cell_centred = described.blocks && layout.centring == Centring::cell;
  bool reaches_next = !is_cell_centred || layout.valid_ghosts > 0;
#ifdef ISOBLOCK_HAS_MPI
  reaches_next = reaches_next || typed.spread;
#endif
  Wraps wraps{};
  for (int a = 0; a < Dim; ++a) {
    Axis const& axis = described.axes[a];
    require(axis.nodes.empty() && axis.spacing == 1 && axis.origin == (is_cell_centred ? -0.5 : 0),
            "domain must have its samples at their indices to be put on nodes");
    if (!described.blocks) {
      require_nodes(box, a, typed.grid.start()[a], typed.grid.start()[a] + typed.grid.extents()[a]);
      continue;
    }
    std::int64_t const samples = axis.count - (is_cell_centred ? 1 : 0);
    for (Block const& block : *described.blocks) {
      require(block.level == 0, "domain must have no refined block to be put on nodes");
      require_nodes(box, a, block.lower[a],
                    std::min(samples, block.lower[a] + block.cells[a] + (reaches_next ? 1 : 0)));
    }
    wraps[a] = layout.boundaries[a] == Boundary::periodic;
    if (wraps[a]) require_nodes(box, a, 0, samples);
  }
  return wraps;
}

}  // namespace

Domain Domain::on_nodes(Field const& nodes) const {
  Domain placed = *this;
  together(*this, [&] {
    require(!is_curved(*this), "nodes must be a domain's first map");
    require(dimension() > 1 && static_cast<int>(nodes.arrays.size()) == dimension(),
            "nodes must have an array for each of two or three coordinates");
    Wraps const wraps = with_space<2>(execution(), dimension(), [&](auto const& space, auto dim) {
      return check_indices(description(), Parts::of(*this, space, dim), nodes.arrays.front());
    });
    // What lies beyond one period is left out, such as a last node that repeats the first.
    Field period = nodes;
    for (Samples& array : period.arrays) {
      for (int a = 0; a < dimension(); ++a) {
        if (!wraps[a]) continue;
        require(array.lower[a] == 0, "nodes must start at index 0 along a periodic axis");
        array.extents[a] = std::min(array.extents[a], description().axes[a].count - 1);
      }
    }
    placed.nodes_ = std::make_shared<OwnedNodes>(copy_nodes(execution(), period, wraps));
  });
  return placed;
}

Domain Domain::curvilinear(Execution const& exec, Field const& nodes) {
  require(nodes.arrays.size() == 2 || nodes.arrays.size() == 3,
          "nodes must have an array for each of two or three coordinates");
  Field whole = nodes;
  std::vector<Axis> axes;
  for (Samples& array : whole.arrays) {
    array.lower = {};
    axes.push_back({nodes.arrays.front().extents[axes.size()]});
  }
  Domain const domain = Domain(exec, axes).on_nodes(whole);
  require(std::isfinite(owned_nodes(domain)->survey.largest_coordinate), "nodes must be finite");
  require(owned_nodes(domain)->survey.signed_volume != 0, "nodes must enclose a volume");
  return domain;
}

Point node_at(Domain const& domain, Index const& index) {
  require(domain.nodes() != nullptr, "domain must have stored nodes");
  Point position{};
  for (int w = 0; w < domain.dimension(); ++w) {
    Samples const& array = domain.nodes()->arrays[w];
    auto const* node = static_cast<double const*>(array.data);
    for (int a = 0; a < domain.dimension(); ++a) {
      require(index[a] >= array.lower[a] && index[a] < array.lower[a] + array.extents[a],
              "index must be that of a stored node");
      node += (index[a] - array.lower[a]) * array.strides[a];
    }
    position[w] =
        with_space(domain.execution(), [&](auto const& space) { return download(space, node, 1).front(); });
  }
  return position;
}

void place_on_nodes(Mesh const& mesh, Field const& nodes) {
  require(nodes.type == io::Number::float64 && static_cast<int>(nodes.arrays.size()) == mesh.dimension,
          "nodes must have an array of doubles for each coordinate");
  OwnedNodes const owned = copy_nodes(mesh.exec, nodes, {});
  move_to_world(mesh, Map::none, &owned);
}

}  // namespace isoblock::runtime
