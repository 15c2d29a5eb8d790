#pragma once

#include <isoblock/mpi/detail/buckets.hpp>

// Works out who sends which samples to whom. Ranks post their blocks to the homes of the buckets that they
// reach. Each home settles its buckets, and tells both ends of every transfer.
namespace isoblock::detail {

/// What samples are wanted for. Gradients need those of the surface too.
enum class Reach { surface, gradients };

/// A box of samples that one rank lacks and another holds.
template <int Dim>
struct Transfer {
  HaloBlock<Dim> halo;
  Index<Dim> start;  ///< Of the box, as the supplier's block counts.
  int block;
  int supplier;
  int receiver;
  Reach reach;
};

/// A block, or a periodic image of it, near one bucket.
template <int Dim>
struct Visitor {
  IndexBox<Dim> cells;
  int rank;
  int block;
};

/// Replaces `boxes` by boxes that cover what they did outside `hole`.
template <int Dim>
void cut_out(std::vector<IndexBox<Dim>>& boxes, IndexBox<Dim> const& hole) {
  std::vector<IndexBox<Dim>> left;
  for (IndexBox<Dim> box : boxes) {
    if (common_part(box, hole).is_empty()) {
      left.push_back(box);
      continue;
    }
    for (int a = Dim - 1; a >= 0; --a) {
      if (box.begin[a] < hole.begin[a]) box.begin[a] = left.emplace_back(box).end[a] = hole.begin[a];
      if (box.end[a] > hole.end[a]) box.end[a] = left.emplace_back(box).begin[a] = hole.end[a];
    }
  }
  boxes = std::move(left);
}

/// Settles one bucket.
template <int Dim>
struct Meeting {
  using Box = IndexBox<Dim>;

  BlockLayout<Dim> const& layout;
  int level;
  Box bucket;
  std::vector<Visitor<Dim>> const& visitors;  ///< In the order of their ranks.
  Mail<Transfer<Dim>>& transfers;

  void settle() const {
    if (visitors.front().rank == visitors.back().rank) return;
    refuse_overlaps();
    for (auto first = visitors.begin(), last = first; first != visitors.end(); first = last) {
      std::vector<Box> held;
      for (; last != visitors.end() && last->rank == first->rank; ++last) held.push_back(with_ghosts(*last));
      for (Reach const reach : {Reach::surface, Reach::gradients}) {
        for (auto visitor = first; visitor != last; ++visitor) supply(*visitor, reach, held);
      }
    }
  }

 private:
  void refuse_overlaps() const {
    auto const name = [](Visitor<Dim> const& visitor) {
      return "block " + std::to_string(visitor.block) + " of rank " + std::to_string(visitor.rank);
    };
    for (auto one = visitors.begin(); one != visitors.end(); ++one) {
      for (auto other = one + 1; other != visitors.end(); ++other) {
        if (common_part(one->cells, other->cells).is_empty()) continue;
        throw std::invalid_argument("isoblock: blocks overlap on level " + std::to_string(level) + ": " +
                                    name(*one) + " and " + name(*other));
      }
    }
  }

  [[nodiscard]] Box with_ghosts(Visitor<Dim> const& visitor) const {
    return with_useful_ghosts(visitor.cells, layout);
  }

  /// `held` is what the receiver's rank has or is already promised.
  void supply(Visitor<Dim> const& receiver, Reach reach, std::vector<Box>& held) const {
    Box const wanted = common_part(
        bucket, reach == Reach::surface ? receiver.cells.grown(0, 1)
                                        : receiver.cells.grown(gradient_layers_below, gradient_layers_above));
    if (wanted.is_empty()) return;
    std::vector<Box> lacking{wanted};
    for (Box const& box : held) {
      if (!common_part(wanted, box).is_empty()) cut_out(lacking, box);
    }
    // Beside a gap, the only copy of a sample may be another rank's ghost.
    for (bool const from_ghosts : {false, true}) {
      for (Visitor<Dim> const& supplier : visitors) {
        if (lacking.empty()) return;
        Box const offered = common_part(wanted, from_ghosts ? with_ghosts(supplier) : supplier.cells);
        if (offered.is_empty()) continue;
        for (Box const& box : lacking) {
          Box const part = common_part(box, offered);
          if (!part.is_empty()) arrange(held.emplace_back(part), supplier, receiver.rank, reach);
        }
        cut_out(lacking, offered);
      }
    }
  }

  void arrange(Box const& samples, Visitor<Dim> const& supplier, int receiver, Reach reach) const {
    Transfer<Dim> transfer{{samples, level}, samples.begin, supplier.block, supplier.rank, receiver, reach};
    for (int a = 0; a < Dim; ++a) transfer.start[a] -= supplier.cells.begin[a];
    transfers[supplier.rank].push_back(transfer);
    transfers[receiver].push_back(transfer);
  }
};

/// The transfers that this rank is an end of. Any two ranks list the ones between them in the same order.
template <int Dim>
std::vector<Transfer<Dim>> find_transfers(Collective& ranks, Buckets<Dim> const& buckets,
                                          std::vector<Block<Dim>> const& blocks,
                                          BlockLayout<Dim> const& layout) {
  using Address = std::array<std::int64_t, Dim + 1>;  // The place, and then the level.
  struct Posting {
    Address address;
    Visitor<Dim> visitor;
  };
  if (ranks.size() == 1) return {};
  Mail<Posting> postings;
  for (std::size_t n = 0; n < blocks.size(); ++n) {
    buckets.for_each_near(blocks[n], [&](Index<Dim> const& place, IndexBox<Dim> const& cells) {
      Posting posting{{}, {cells, ranks.rank(), static_cast<int>(n)}};
      for (int a = 0; a < Dim; ++a) posting.address[a] = place[a];
      posting.address[Dim] = blocks[n].level;
      postings[buckets.home(blocks[n].level, place)].push_back(posting);
    });
  }
  std::map<Address, std::vector<Visitor<Dim>>> hosted;
  for (Posting const& posting : joined(ranks.exchange(postings)))
    hosted[posting.address].push_back(posting.visitor);

  Mail<Transfer<Dim>> transfers;
  for (auto const& [address, visitors] : hosted) {
    Index<Dim> place{};
    for (int a = 0; a < Dim; ++a) place[a] = address[a];
    auto const level = static_cast<int>(address[Dim]);
    Meeting<Dim>{layout, level, buckets.samples_in(level, place), visitors, transfers}.settle();
  }
  return joined(ranks.exchange(transfers));
}

}  // namespace isoblock::detail
