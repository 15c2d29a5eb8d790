#pragma once

#include <isoblock/mpi/detail/rendezvous.hpp>

#include <utility>

namespace isoblock::detail {

/// A box of samples in a buffer, where x is fastest.
template <int Dim>
struct PackedBox {
  std::int64_t offset;
  Index<Dim> start;  ///< In the supplier's block.
  Local<Dim> extents;
  int block;
};

/// The samples that go one way. Those for the surface come first, so that they can travel alone.
template <int Dim>
struct Route {
  struct Message {
    int partner;
    std::int64_t begin;
    std::int64_t end;
  };

  /// How much of each list a reach takes.
  struct Extent {
    std::size_t boxes = 0;
    std::size_t messages = 0;
    std::int64_t samples = 0;
  };

  std::vector<PackedBox<Dim>> boxes;
  std::vector<Message> messages;
  std::array<Extent, 2> extents{};

  [[nodiscard]] Extent const& extent(Reach reach) const { return extents[static_cast<int>(reach)]; }

  /// Takes one message's transfers. Those for the surface must all come before the rest.
  void add(int partner, std::vector<Transfer<Dim> const*> const& transfers) {
    Message message{partner, extents.back().samples, extents.back().samples};
    for (Transfer<Dim> const* transfer : transfers) {
      PackedBox<Dim> box{message.end, transfer->start, {}, transfer->block};
      std::int64_t samples = 1;
      for (int a = 0; a < Dim; ++a) {
        box.extents[a] = static_cast<int>(transfer->halo.samples.end[a] - transfer->halo.samples.begin[a]);
        samples *= box.extents[a];
      }
      boxes.push_back(box);
      message.end += samples;
    }
    messages.push_back(message);
    extents.back() = {boxes.size(), messages.size(), message.end};
    if (transfers.front()->reach == Reach::surface) extents.front() = extents.back();
  }
};

/// One rank's part in every halo exchange on a domain.
template <int Dim>
struct HaloRoutes {
  Route<Dim> out;
  Route<Dim> in;
  std::vector<HaloBlock<Dim>> halos;  ///< One for each of `in.boxes`.
  int own_blocks;

  HaloRoutes(int rank, std::size_t block_count, std::vector<Transfer<Dim>> const& transfers)
      : own_blocks(static_cast<int>(block_count)) {
    std::map<std::pair<Reach, int>, std::vector<Transfer<Dim> const*>> leaving;
    auto arriving = leaving;
    for (Transfer<Dim> const& transfer : transfers) {
      if (transfer.supplier == rank) leaving[{transfer.reach, transfer.receiver}].push_back(&transfer);
      if (transfer.receiver == rank) arriving[{transfer.reach, transfer.supplier}].push_back(&transfer);
    }
    for (auto const& [key, message] : leaving) out.add(key.second, message);
    for (auto const& [key, message] : arriving) {
      in.add(key.second, message);
      for (Transfer<Dim> const* transfer : message) halos.push_back(transfer->halo);
    }
  }
};

}  // namespace isoblock::detail
