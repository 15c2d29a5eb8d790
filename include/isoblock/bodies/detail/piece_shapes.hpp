#pragma once

#include <isoblock/bodies/detail/label_map.hpp>
#include <isoblock/bodies/detail/tallies.hpp>

// A piece's leaves, box and first leaf follow from its runs. So do its volume, centroid and moments where
// cells are even and have no weight. Volumes then count the finest level's cells, and positions its half
// cells.
namespace isoblock::detail::census {

/// What a clump turns out to be part of.
struct Verdict {
  /// The body's, moved by as many periods as bring it to the clump. In half cells it is rounded to whole
  /// ones.
  Point<3> centroid;
  std::int64_t body;
};

/// What the bits alone tell of a piece, in the storage axes of its tile.
struct PieceShape {
  std::uint64_t counts;   ///< Its leaves in 14 bits, and the sums of their indices in 17, 17 and 16.
  std::uint64_t spans;    ///< A bit for each index that it has along the first axis, and then the second.
  Word slices;            ///< The same along the third.
  Word first_complement;  ///< Of its first leaf's x, y and z within the tile, in 5 bits each.
  std::int64_t tile;
};

/// The sums of the products of a piece's indices i, j and k.
struct PieceSquares {
  std::uint64_t squares;   ///< ii, jj and kk, 22 bits apart.
  std::uint64_t products;  ///< ij, ik and jk, the same.
};

struct ShapePieces : Batch {
  // With few threads, each has several runs of a piece to add up before it must wait for the others.
  static constexpr int threads = 32;
  static constexpr int groups_per_core = 32;

  LabelMap map;
  PieceShape* shapes;
  PieceSquares* squares;  ///< May be null.

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    constexpr bool alone = Group::size == 1;
    int const tile = tiles[item];
    int const first_piece = map.first_piece(tile);
    Local<3> const shifts = generate<3>([&](int s) { return 5 * map.tiles.order.world[s]; });
    for (int n = first_piece + group.rank; n < map.first_piece(tile + 1); n += Group::size)
      shapes[n].tile = tile;
    int piece = first_piece;
    PieceShape own{};
    PieceSquares own_squares{};
    auto const hand_in = [&] {
      if (own.counts == 0) return;
      add_to<alone>(shapes[piece].counts, own.counts);
      set_bits_in<alone>(shapes[piece].spans, own.spans);
      set_bits_in<alone>(shapes[piece].slices, own.slices);
      raise_to<alone>(shapes[piece].first_complement, own.first_complement);
      if (squares != nullptr) add_to<alone>(squares[piece].squares, own_squares.squares);
      if (squares != nullptr) add_to<alone>(squares[piece].products, own_squares.products);
      own = {};
      own_squares = {};
    };
    deal_runs(group, item, [&](Run run) {
      if (piece != first_piece + run.piece()) hand_in();
      piece = first_piece + run.piece();
      Local<3> const at = run.start();
      int const length = run.length();
      int const along = length * (2 * at[1] + length - 1) / 2;
      own.counts +=
          wide(length) | wide(length * at[0]) << 14U | wide(along) << 31U | wide(length * at[2]) << 48U;
      own.spans |= std::uint64_t{1} << at[0] | std::uint64_t{run.bits()} << 32U;
      own.slices |= Word{1} << at[2];
      own.first_complement =
          greatest(own.first_complement,
                   ~static_cast<Word>(at[0] << shifts[0] | at[1] << shifts[1] | at[2] << shifts[2]));
      if (squares == nullptr) return;
      own_squares.squares += wide(length * at[0] * at[0]) |
                             wide(squares_below(at[1] + length) - squares_below(at[1])) << 22U |
                             wide(length * at[2] * at[2]) << 44U;
      own_squares.products +=
          wide(at[0] * along) | wide(length * at[0] * at[2]) << 22U | wide(at[2] * along) << 44U;
    });
    hand_in();
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t wide(int number) { return static_cast<Word>(number); }
  KOKKOS_FORCEINLINE_FUNCTION static int squares_below(int j) { return j * (j - 1) * (2 * j - 1) / 6; }
};

/// Adds each piece's shape to its clump: with `verdicts` its moments about those, and otherwise all the rest.
struct MergeShapes {
  Frame frame;
  LabelMap map;
  PieceShape const* shapes;
  PieceSquares const* squares;
  Verdict const* verdicts;
  bool counts_cells;
  Tallies clumps;

  KOKKOS_FUNCTION void operator()(std::int64_t piece) const {
    PieceShape const shape = shapes[piece];
    auto const leaves = static_cast<std::int64_t>(shape.counts & 0x3fff);
    int const clump = map.labels[piece];
    if (leaves == 0 || (verdicts != nullptr && clump == 0)) return;
    TilePlace const& tile = map.tiles.places[shape.tile];
    Cell const origin = map.tiles.leaf(tile, {});
    if (verdicts == nullptr) add_outline(shape, tile.level, origin, clump);
    if (!counts_cells) return;

    auto const part = [](std::uint64_t word, unsigned first, unsigned bits) {
      return static_cast<std::int64_t>(word >> first & ((std::uint64_t{1} << bits) - 1));
    };
    Order<3> const& order = map.tiles.order;
    Cell const indices = order.to_world(
        Cell{part(shape.counts, 14, 17), part(shape.counts, 31, 17), part(shape.counts, 48, 16)});
    std::int64_t const width = frame.fineness(frame.finest - tile.level);
    auto const volume = static_cast<std::uint64_t>(width * width * (frame.dimension == 3 ? width : 1));
    Cell first = generate<3>([&](int a) { return (2 * origin[a] + 1) * width; });
    ExactSum* sum = clumps.sums(clump);
    if (verdicts == nullptr) {
      sum->add_whole(multiple(FixedSum::of_units(leaves), volume));
      for (int a = 0; a < frame.dimension; ++a)
        (++sum)->add_whole(
            multiple(FixedSum::of_units(leaves * pick(first, a) + 2 * width * pick(indices, a)), volume));
      return;
    }

    std::uint64_t const same = squares[piece].squares;
    std::uint64_t const mixed = squares[piece].products;
    Cell const along_one = order.to_world(Cell{part(same, 0, 22), part(same, 22, 22), part(same, 44, 20)});
    // Each is in the place of the axis that it lacks.
    Cell const along_two = order.to_world(Cell{part(mixed, 44, 20), part(mixed, 22, 22), part(mixed, 0, 22)});
    for (int a = 0; a < 3; ++a) {
      double const centroid = verdicts[clump].centroid[a];
      first[a] -= Kokkos::isnan(centroid) ? 0 : static_cast<std::int64_t>(centroid);
    }
    for (int a = 0; a < frame.dimension; ++a) {
      for (int b = a; b < frame.dimension; ++b, ++sum) {
        std::int64_t const within = 2 * width *
                                    (pick(first, a) * pick(indices, b) + pick(first, b) * pick(indices, a) +
                                     2 * width * (a == b ? pick(along_one, a) : pick(along_two, 3 - a - b)));
        FixedSum total =
            multiple(FixedSum::of_units(pick(first, a) * pick(first, b)), static_cast<std::uint64_t>(leaves));
        total += FixedSum::of_units(within);
        sum->add_whole(multiple(total, volume));
      }
    }
  }

  KOKKOS_FUNCTION void add_outline(PieceShape const& shape, int level, Cell const& origin, int clump) const {
    Word const first = ~shape.first_complement;
    TallyHead& head = clumps.head(clump);
    add_to<false>(head.leaves, shape.counts & 0x3fff);
    raise_to<false>(
        head.first_complement,
        ~frame.leaf_id(generate<3>([&](int a) { return origin[a] + (first >> 5 * a & 31); }), level));
    if (frame.map != MapKind::none) return;
    auto const spans = map.tiles.order.to_world(Kokkos::Array<Word, 3>{
        static_cast<Word>(shape.spans), static_cast<Word>(shape.spans >> 32U), shape.slices});
    auto const fineness = static_cast<double>(frame.fineness(level));
    ISOBLOCK_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a >= frame.dimension) break;
      Extremes box;
      box.cover(frame.axes[a].face(origin[a] + lowest_bit(spans[a]), fineness));
      box.cover(frame.axes[a].face(origin[a] + highest_bit(spans[a]) + 1, fineness));
      clumps.extremes(clump)[a].cover<false>(box);
    }
  }
};

}  // namespace isoblock::detail::census
