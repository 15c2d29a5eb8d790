#pragma once

#include <isoblock/blocks.hpp>
#include <isoblock/mpi/detail/halo_routes.hpp>
#include <isoblock/mpi/detail/stitched_halos.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <optional>

namespace isoblock {
namespace detail {

/// What copies of one `mpi::Blocks` share.
template <int Dim, class Coordinates>
struct SpreadBlocks {
  using Own = Blocks<Dim, Coordinates>;

  Collective ranks;
  std::optional<Own> own;
  std::optional<Buckets<Dim>> buckets;
  std::shared_ptr<HaloRoutes<Dim> const> routes;
  std::int64_t setup_bytes_sent = 0;

  SpreadBlocks(MPI_Comm comm, Grid<Dim, Coordinates> const& nodes, std::vector<Block<Dim>> own_blocks,
               BlockLayout<Dim> const& layout)
      : ranks(comm) {
    Kokkos::Profiling::ScopedRegion const region("isoblock::mpi::blocks");
    QuietArithmetic const quiet;
    ranks.together([&] {
      own.emplace(DomainAccess<Own>::part(nodes, std::move(own_blocks), layout));
      require_same(ranks, {{nodes_digest(), "nodes must be the same on every rank: the whole domain's grid"},
                           {layout_digest(), "layout must be the same on every rank"}});
      if constexpr (has_listed_nodes<Coordinates>) refuse_ghost_nodes();
      buckets.emplace(ranks, own->lattice(), own->layout().centring, own->blocks());
      routes =
          std::make_shared<HaloRoutes<Dim> const>(ranks.rank(), own->blocks().size(), arrange_transfers());
    });
    setup_bytes_sent = ranks.bytes_sent();
  }

  /// The own blocks and the halos within `reach`. Each kind is planned when it is first used.
  Own const& with_halos(Reach reach) {
    auto const count = static_cast<std::ptrdiff_t>(routes->in.extent(reach).boxes);
    if (count == 0 && !own_pieces_) return *own;
    std::optional<Own>& planned = planned_[static_cast<int>(reach)];
    if (!planned)
      planned =
          DomainAccess<Own>::part(own->nodes(), own->blocks(), own->layout(),
                                  {{routes->halos.begin(), routes->halos.begin() + count}, own_pieces_});
    return *planned;
  }

  /// This rank's leaves, and its ghosts in gaps. Null unless several levels are stitched.
  [[nodiscard]] std::vector<Piece<Dim>> const* stitched_pieces() const {
    return own_pieces_ ? &*own_pieces_ : nullptr;
  }

 private:
  void refuse_ghost_nodes() {
    BlockReach reach = reach_of(own->blocks(), own->layout());
    ranks.maximise(reach.bounds);
    for (int a = 0; a < Dim; ++a) reach.refuse_ghosts(a, own->nodes().extents()[a]);
  }

  std::vector<Transfer<Dim>> arrange_transfers() {
    BlockLayout<Dim> const& layout = own->layout();
    if (layout.seams == Seams::stitched) {
      if (LevelSpan const levels = levels_in_use(ranks, own->blocks()); levels.coarsest < levels.finest) {
        require_stitchable(layout.centring);
        StitchedHalos<Dim> found(ranks, *buckets, own->lattice(), levels, own->blocks(), layout);
        own_pieces_ = std::move(found.own_pieces);
        return std::move(found.transfers);
      }
    }
    DomainAccess<Own>::layout(*own, Order<Dim>::fastest(0));  // Refuses own blocks that overlap.
    return find_transfers(ranks, *buckets, own->blocks(), layout);
  }

  [[nodiscard]] Digest nodes_digest() const {
    Grid<Dim, Coordinates> const& nodes = own->nodes();
    Digest digest(Dim, DomainAccess<Grid<Dim, Coordinates>>::layout(nodes).footprint.largest_coordinate);
    for (int a = 0; a < Dim; ++a) {
      digest.add(nodes.extents()[a]);
      digest.add(nodes.period()[a]);
      if constexpr (std::is_base_of_v<Uniform<Dim>, Coordinates>) digest.add(nodes.coordinates().origin[a]);
    }
    if constexpr (has_listed_nodes<Coordinates>) {
      auto const listed = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), nodes.coordinates().nodes);
      for (std::size_t n = 0; n < listed.size(); ++n) digest.add(listed(n));
    }
    return digest;
  }

  [[nodiscard]] Digest layout_digest() const {
    BlockLayout<Dim> const& layout = own->layout();
    Digest digest(layout.centring, layout.valid_ghosts, layout.refinement_ratio, layout.seams);
    for (int a = 0; a < Dim; ++a) digest.add(layout.boundaries[a]);
    return digest;
  }

  std::optional<std::vector<Piece<Dim>>> own_pieces_;  ///< Where several levels are stitched.
  std::array<std::optional<Own>, 2> planned_;
};

struct SpreadAccess {
  template <class Domain>
  static auto& state(Domain const& domain) {
    return *domain.state_;
  }
};

}  // namespace detail

namespace mpi {

/// A domain of blocks that is spread over the ranks of a communicator. Each rank gives its own blocks, which
/// may be none, and fields number them from 0. Making one is collective and finds the neighbours: keep it
/// until the blocks change. It works on a duplicate of the communicator, which its copies share.
template <int Dim, class Coordinates = Uniform<Dim>>
class Blocks {
 public:
  static constexpr int dimension = Dim;
  using Local = isoblock::Blocks<Dim, Coordinates>;

  /// @param comm The ranks, which all make this call.
  /// @param nodes,layout As for `isoblock::Blocks`: the whole domain's, and the same on every rank.
  /// @param own_blocks This rank's.
  /// @throws std::invalid_argument on every rank, where `isoblock::Blocks` would for all the blocks together,
  ///   if ranks disagree, or if `comm` is not a live intracommunicator.
  Blocks(MPI_Comm comm, Grid<Dim, Coordinates> const& nodes, std::vector<Block<Dim>> own_blocks,
         BlockLayout<Dim> const& layout = {})
      : state_(std::make_shared<State>(comm, nodes, std::move(own_blocks), layout)) {}

  /// This rank's blocks alone, as `block_arrays` takes them.
  [[nodiscard]] Local const& local() const { return *state_->own; }
  [[nodiscard]] Grid<Dim, Coordinates> const& nodes() const { return local().nodes(); }
  [[nodiscard]] BlockLayout<Dim> const& layout() const { return local().layout(); }
  [[nodiscard]] Lattice<Dim> lattice() const { return local().lattice(); }
  [[nodiscard]] Point<Dim> period() const { return local().period(); }
  /// What this rank sent to find its neighbours.
  [[nodiscard]] std::int64_t setup_bytes_sent() const { return state_->setup_bytes_sent; }

 private:
  friend struct detail::SpreadAccess;
  using State = detail::SpreadBlocks<Dim, Coordinates>;

  std::shared_ptr<State> state_;
};

}  // namespace mpi
}  // namespace isoblock
