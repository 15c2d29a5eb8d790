#pragma once

#include <isoblock/bodies/detail/faces.hpp>
#include <isoblock/bodies/detail/leaf_shapes.hpp>
#include <isoblock/bodies/detail/sum_pieces.hpp>

// The only kernels of a census that depend on the type of a map.
namespace isoblock::detail::census {

/// Asks for the volumes and the positions of a batch's leaves, as if they were fields.
struct Placement : Batch {
  static constexpr int groups_per_core = 4;
  /// With no map, a tile's centres take this many doubles of each axis' copy.
  static constexpr int centres_in_tile = 32;

  Frame frame;
  LabelMap map;
  ValueRoom volumes{};                    ///< It may be empty.
  Kokkos::Array<ValueRoom, 3> vectors{};  ///< If not empty, they get the centres.
  /// Unless this is set: then they hold velocities. Times `-elapsed`, each becomes a step along the axes.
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
    bool const has_vectors = vectors[0].tiles != nullptr;
    if (!is_curved && has_vectors) list_centres(group, item, tile, fineness);
    if (!is_curved && volumes.tiles == nullptr) return;
    int const along = map.tiles.order.world[1];
    std::uint64_t largest = 0;
    deal_runs(group, item, [&](Run run) {
      Cell leaf = map.tiles.leaf(tile, run.start());
      LeafShape shape;
      Kokkos::Array<Extremes, 3> box{};
      ISOBLOCK_ROLLED
      for (int n = 0; n < run.length(); ++n, leaf = stepped(leaf, along, 1)) {
        int const bit = run.first_bit() + n;
        shape.move(frame, leaf, fineness, n == 0 ? 7 : 1 << along);
        if (volumes.tiles != nullptr) {
          double const volume = volume_of(shape, box);
          largest = greatest(largest, magnitude_bits(is_finite(volume) ? volume : 0));
          volumes.in_copy(*this, item, run.word())[bit * ValueRoom::bit_step] = volume;
        }
        if constexpr (is_curved) {
          if (has_vectors) write_vector(shape, item, run.word(), bit);
        }
      }
      for (int a = 0; is_curved && boxes[0] != nullptr && a < 3; ++a)
        pick(boxes, a)[map.first_piece(tiles[item]) + run.piece()].template cover<Group::size == 1>(
            pick(box, a));
    });
    if (largest_volume != nullptr)
      raise_to<false>(*largest_volume, static_cast<std::uint64_t>(top_for(largest)));
    group.sync();  // The velocities have been read.
    if (group.rank != 0) return;
    if (volumes.tiles != nullptr) volumes.point_at_copy(*this, item);
    for (int a = 0; is_curved && has_vectors && a < frame.dimension; ++a)
      pick(vectors, a).point_at_copy(*this, item);
  }

  /// Each coordinate changes along one axis only.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void list_centres(Group const& group, int item, TilePlace const& tile,
                                                double fineness) const {
    Cell const first = map.tiles.leaf(tile, {});
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a >= frame.dimension) break;
      double* const centres = vectors[a].copy + std::int64_t{item} * centres_in_tile;
      for (int n = group.rank; n < centres_in_tile; n += Group::size)
        centres[n] = frame.axes[a].centre(first[a] + n, fineness);
      if (group.rank != 0) continue;
      vectors[a].tiles[item] = {reinterpret_cast<std::intptr_t>(centres),
                                stepped(Cell{}, map.tiles.order.storage_axis(a), sizeof(double)), false};
    }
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

  KOKKOS_FORCEINLINE_FUNCTION void write_vector(LeafShape const& shape, int item, int word, int bit) const {
    auto const step = [&](int a) {
      return a < frame.dimension ? product(-elapsed, vectors[a].tiles[item].along(word)[bit]) : 0.0;
    };
    Point<3> const vector =
        departs ? step_along_axes(frame, to_world, shape, generate<3>(step)) : to_world(shape.centre);
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a < frame.dimension) vectors[a].in_copy(*this, item, word)[bit * ValueRoom::bit_step] = vector[a];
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
  // SYCL on a CPU cannot launch a kernel that has a member in its base's padding.
  alignas(WallAreas) alignas(Map) Map to_world;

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
