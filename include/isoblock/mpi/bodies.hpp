#pragma once

// Lets `Census::take` and `bodies` take an `mpi::Blocks`.

#include <isoblock/bodies.hpp>
#include <isoblock/mpi/blocks.hpp>

namespace isoblock::detail::census {

class MpiPeers final : public Peers {
 public:
  explicit MpiPeers(Collective& ranks) : ranks_(ranks) {}

  [[nodiscard]] int rank() const override { return ranks_.rank(); }
  [[nodiscard]] int size() const override { return ranks_.size(); }

  /// Throws on every rank unless all have these.
  void require_same_call(double level, BodyOptions const& options) {
    require(std::isfinite(level) && std::isfinite(options.elapsed), "level and elapsed must be finite");
    require_same(ranks_, {{Digest(level), "levels must be the same on every rank"},
                          {Digest(options.inside, options.moments, options.rest, options.area,
                                  options.wall_area, options.footprint, options.overlaps, options.elapsed,
                                  options.radial_axis, options.on_all_ranks),
                           "every rank must take the census with the same options"}});
  }

  void share_bytes(void* bytes, std::size_t count) override {
    constexpr std::size_t part = std::size_t{1} << 30U;
    ranks_.checkpoint();
    for (std::size_t first = 0; first < count; first += part) {
      check_mpi(MPI_Bcast(static_cast<char*>(bytes) + first, static_cast<int>(std::min(part, count - first)),
                          MPI_BYTE, 0, ranks_.handle()));
    }
  }

  /// Through the directory that stitched levels use, so that no rank hears of all tiles.
  Post<TileRequest> locate(Frame const& frame, std::vector<std::pair<LevelBox, int>> const& offers,
                           std::vector<LevelBox> const& wanted) override {
    Lattice<3> lattice{frame.counts(0),
                       {},
                       {},
                       {frame.axes[0].periodic, frame.axes[1].periodic, frame.axes[2].periodic},
                       frame.ratio};
    std::vector<Block<3>> sizes;  // For the levels in use, and the width of the buckets.
    for (auto const& offer : offers) sizes.push_back({{}, {32, 32, 32}, offer.first.level});
    for (LevelBox const& some : wanted) sizes.push_back({{}, {32, 32, 32}, some.level});
    LevelSpan const levels = levels_in_use(ranks_, sizes);
    if (levels.coarsest > levels.finest) return {};
    LevelScale<3> const scale(lattice, levels.finest);

    std::vector<Piece<3>> told;
    std::vector<BoxTree<3>::Entry> questions;
    for (LevelBox const& some : wanted) {
      scale.for_each_wrapped(within_a_period(frame, some), some.level,
                             [&](CellBox const& box, Cell const& /*moved_by*/) {
                               told.push_back({box, {}, 0, some.level, Provenance::none});
                               questions.push_back({scale.on_finest(box, some.level), 0, 0});
                             });
    }
    for (auto const& [tile, number] : offers)
      told.push_back(
          {common_part(tile.box, scale.domain(tile.level)), {}, number, tile.level, Provenance::owned});
    Buckets<3> const buckets(ranks_, lattice, Centring::cell, sizes);
    BoxTree<3> const asked(std::move(questions));
    Post<TileRequest> requests;
    for (Notice<3> const& answer : Directory<3>(ranks_, buckets, scale, levels).exchange(told)) {
      CellBox const tile = scale.on_finest(answer.piece.box, answer.piece.level);
      CellBox needed{tile.end, tile.begin};
      asked.for_each_overlap(
          tile, {}, [&](auto const& question) { needed = hull(needed, common_part(question.box, tile)); });
      requests[answer.rank].push_back({scale.cells_under(needed, answer.piece.level), answer.piece.block});
    }
    return requests;
  }

 private:
  /// The same cells, in a box that starts within each periodic axis and is no longer than it.
  static CellBox within_a_period(Frame const& frame, LevelBox some) {
    Cell const counts = frame.counts(some.level);
    for (int a = 0; a < 3; ++a) {
      if (!frame.axes[a].periodic) continue;
      std::int64_t const length = least(some.box.end[a] - some.box.begin[a], counts[a]);
      some.box.begin[a] = (some.box.begin[a] % counts[a] + counts[a]) % counts[a];
      some.box.end[a] = some.box.begin[a] + length;
    }
    return some.box;
  }

  Post<char> exchange_bytes(Post<char> const& outgoing) override { return ranks_.exchange(outgoing); }

  Collective& ranks_;
};

/// This rank's share. Collective.
template <class ExecutionSpace, int Dim, class Coordinates>
PartDomain describe_share(ExecutionSpace const& exec, mpi::Blocks<Dim, Coordinates> const& domain) {
  auto& spread = SpreadAccess::state(domain);
  return describe(exec, domain.local(), levels_in_use(spread.ranks, domain.local().blocks()),
                  spread.stitched_pieces());
}

template <class ExecutionSpace, int Dim, class Coordinates, class Field, class... Extras>
BodyTable take_census(Engine<ExecutionSpace>& engine, mpi::Blocks<Dim, Coordinates> const& domain,
                      Field const& field, double level, Extras const&... extras) {
  Collective& ranks = SpreadAccess::state(domain).ranks;
  BodyTable table;
  ranks.together([&] {
    Part part;
    part.domain = describe_share(engine.exec(), domain);
    BodyOptions const options = add_requests(engine.exec(), domain.local(), field, part, extras...);
    MpiPeers peers(ranks);
    peers.require_same_call(level, options);
    table = engine.take(one_part(part), level, options, peers);
  });
  return table;
}

}  // namespace isoblock::detail::census
