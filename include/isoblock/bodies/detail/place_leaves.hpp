#pragma once

#include <isoblock/bodies/detail/faces.hpp>
#include <isoblock/bodies/detail/leaf_shapes.hpp>
#include <isoblock/bodies/detail/sum_pieces.hpp>

// The only kernels of a census that depend on the type of a map.
namespace isoblock::detail::census {

/// What a clump turns out to be part of.
struct Verdict {
  Point<3> centroid;  ///< The body's, moved by as many periods as bring it to the clump.
  std::int64_t body;
};

/// Asks for the masses and the positions of a batch's leaves, as if they were fields.
struct Placement : Batch {
  static constexpr int groups_per_core = 4;

  Frame frame;
  LabelMap map;
  double* masses = nullptr;             ///< If not null, it gets the volumes.
  bool has_weights = false;             ///< Then it holds weights, which are multiplied by them.
  Kokkos::Array<double*, 3> vectors{};  ///< If not null, they get the centres.
  Verdict const* verdicts = nullptr;    ///< If not null, each less its clump's centroid.
  /// Otherwise, if this is set, they hold velocities. Times `-elapsed`, each becomes a step along the axes.
  bool departs = false;
  double elapsed = 0;
  Kokkos::Array<Extremes*, 3> boxes{};      ///< If not null, those of the pieces' corners.
  std::uint64_t* largest_volume = nullptr;  ///< If not null, it is raised to each volume's top.
};

template <class Map>
struct PlaceLeaves : Placement {
  static constexpr bool is_curved = !std::is_same_v<Map, NoMap>;

  Map to_world;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    TilePlace const tile = map.tiles.places[tiles[item]];
    auto const fineness = static_cast<double>(frame.fineness(tile.level));
    int const along = map.tiles.order.world[1];
    std::uint64_t largest = 0;
    deal_runs(group, item, [&](Run run) {
      int const piece = map.first_piece(tiles[item]) + run.piece();
      Point<3> const origin = verdicts == nullptr ? Point<3>{} : verdicts[map.labels[piece]].centroid;
      Cell leaf = map.tiles.leaf(tile, run.start());
      LeafShape shape;
      Kokkos::Array<Extremes, 3> box{};
      std::int64_t at = first_value(item) + run.first_value();
      ISOBLOCK_ROLLED
      for (int n = 0; n < run.length(); ++n, at += Run::value_step, leaf = stepped(leaf, along, 1)) {
        shape.move(frame, leaf, fineness, n == 0 ? 7 : 1 << along);
        if (masses != nullptr) {
          double const volume = volume_of(shape, box);
          largest = greatest(largest, magnitude_bits(Kokkos::isfinite(volume) ? volume : 0));
          masses[at] = has_weights ? product(masses[at], volume) : volume;
        }
        if (vectors[0] != nullptr) write_vector(shape, origin, at);
      }
      for (int a = 0; is_curved && boxes[0] != nullptr && a < 3; ++a)
        pick(boxes, a)[piece].template cover<Group::size == 1>(pick(box, a));
    });
    if (largest_volume != nullptr)
      raise_to<false>(*largest_volume, static_cast<std::uint64_t>(top_for(largest)));
  }

  KOKKOS_FORCEINLINE_FUNCTION double volume_of(LeafShape const& shape,
                                               [[maybe_unused]] Kokkos::Array<Extremes, 3>& box) const {
    if constexpr (is_curved) {
      Kokkos::Array<Point<3>, 8> corners{};
      ISOBLOCK_ROLLED
      for (int n = 0; (boxes[0] != nullptr || frame.map == MapKind::other) && n < 1 << frame.dimension; ++n) {
        corners[n] = to_world(shape.corner(n));
        for (int a = 0; a < 3; ++a) box[a].cover(corners[n][a]);
      }
      if (frame.map == MapKind::other) return volume_between(corners, frame);
    }
    return shape.measure(frame);
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_vector(LeafShape const& shape, Point<3> const& origin,
                                                std::int64_t at) const {
    Point<3> vector{};
    if (!departs) {
      vector = to_world(shape.centre);
    } else if constexpr (is_curved) {
      vector = step_along_axes(frame, to_world, shape, generate<3>([&](int a) {
                                 return a < frame.dimension ? product(-elapsed, vectors[a][at]) : 0.0;
                               }));
    }
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a < frame.dimension) vectors[a][at] = vector[a] - origin[a];
    }
  }
};

/// Asks for the area of each clump's faces on walls, in two launches.
struct WallAreas {
  Frame frame;
  LabelMap map;
  FaceRange walls;
  Tallies clumps;
  int column;
  bool adds = false;  ///< Otherwise it raises the tops.
};

template <class Map>
struct SumWalls : WallAreas {
  Map to_world;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    Cell leaf{};
    Face const& face = walls.find(n, leaf);
    int const piece = map.piece_at(leaf, face.level);
    if (piece == no_piece) return;
    LeafShape shape;
    shape.move(frame, leaf, static_cast<double>(frame.fineness(face.level)), 7);
    shape.flatten(face.axis, face.side);
    double const area = face_area(frame, to_world, shape, face.axis);
    ExactSum& sum = clumps.sums(map.labels[piece])[column];
    if (!adds) return raise_to<false>(sum.top, static_cast<std::uint64_t>(top_for(magnitude_bits(area))));
    Slices slices(static_cast<int>(sum.top));
    slices.add(area);
    sum.template add_slices<false>(slices);
  }
};

/// The kernels for a map of any type.
struct LeafGeometry {
  std::function<void(Placement const&)> place;
  std::function<void(WallAreas const&)> sum_walls;
};

template <class ExecutionSpace, class Map>
LeafGeometry leaf_geometry(ExecutionSpace const& exec, Map const& map) {
  return {[exec, map](Placement const& placement) {
            launch_on_tiles("isoblock::bodies::place", exec, PlaceLeaves<Map>{placement, map});
          },
          [exec, map](WallAreas const& areas) {
            SumWalls<Map> kernel{areas, map};
            for (bool const adds : {false, true}) {
              kernel.adds = adds;
              analysis::for_each(exec, "isoblock::bodies::walls", areas.walls.leaves, kernel);
            }
          }};
}

}  // namespace isoblock::detail::census
