// What a rank sends and holds as ranks grow: `mpirun -np P isoblock_scaling` prints one row of the table in
// docs/scaling.md. Each rank has the same 64^3 doubles of a periodic gyroid, as 64 blocks without ghosts.

#include <isoblock/mpi.hpp>

#include <malloc.h>

#include <cstdio>

namespace {

using namespace isoblock;
using Exec = Kokkos::DefaultExecutionSpace;

constexpr std::int64_t block_cells = 16;
constexpr std::int64_t blocks_across = 4;
constexpr std::int64_t rank_cells = block_cells * blocks_across;
constexpr detail::IndexBox<3> own_places{{0, 0, 0}, {blocks_across, blocks_across, blocks_across}};

Kokkos::View<double****, Kokkos::LayoutRight> gyroid() {
  Kokkos::View<double****, Kokkos::LayoutRight> const values(
      "gyroid", blocks_across * blocks_across * blocks_across, block_cells, block_cells, block_cells);
  auto const host = Kokkos::create_mirror_view(values);
  double* next = host.data();
  own_places.for_each([&](Index<3> const& place) {
    detail::IndexBox<3>{}.grown(0, block_cells).for_each([&](Index<3> const& at) {
      auto const angle = [&](int a) {
        return 2 * Kokkos::numbers::pi * static_cast<double>(place[a] * block_cells + at[a]) / rank_cells;
      };
      *next = 0;
      for (int a = 0; a < 3; ++a) *next += std::sin(angle(a)) * std::cos(angle((a + 1) % 3));
      ++next;
    });
  });
  detail::copy_bytes(Exec(), values, host);
  Exec().fence();
  return values;
}

mpi::Blocks<3> periodic_domain(int rank, int ranks) {
  std::array<int, 3> shape{};
  MPI_Dims_create(ranks, 3, shape.data());
  Index<3> const corner{rank % shape[0], rank / shape[0] % shape[1], rank / shape[0] / shape[1]};
  std::vector<Block<3>> blocks;
  own_places.for_each([&](Index<3> const& place) {
    Block<3>& block = blocks.emplace_back();
    for (int a = 0; a < 3; ++a) {
      block.lower[a] = corner[a] * rank_cells + place[a] * block_cells;
      block.cells[a] = block_cells;
    }
  });
  BlockLayout<3> layout;
  layout.boundaries = {Boundary::periodic, Boundary::periodic, Boundary::periodic};
  Grid<3> const nodes({shape[0] * rank_cells + 1, shape[1] * rank_cells + 1, shape[2] * rank_cells + 1});
  return {MPI_COMM_WORLD, nodes, blocks, layout};
}

std::int64_t heap_bytes() {
  auto const heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

void print_row() {
  detail::Collective ranks(MPI_COMM_WORLD);
  auto const field = block_samples(gyroid(), axes::zyx);
  Options options;
  options.edges = true;
  std::int64_t const heap_before = heap_bytes();
  mpi::Blocks<3> const domain = periodic_domain(ranks.rank(), ranks.size());
  mpi::Extractor<3> extractor;
  Mesh<3> const mesh = extractor.extract(domain, field, 0.1, options, normals(false));
  std::int64_t const heap_growth = heap_bytes() - heap_before;
  mpi::Traffic const surface = extractor.traffic();
  auto const extractor_bytes = static_cast<std::int64_t>(extractor.local().statistics().bytes_held);
  std::int64_t const vertices = mpi::global_ids(Exec(), domain, mesh).global_count;
  std::int64_t const id_bytes =
      detail::SpreadAccess::state(domain).ranks.bytes_sent() - domain.setup_bytes_sent();
  extractor.extract(domain, field, 0.1, options, normals(true));

  std::string heading = "| Ranks | Vertices |";
  std::string row = "| " + std::to_string(ranks.size()) + " | " + std::to_string(vertices) + " |";
  auto const column = [&](std::string const& name, std::int64_t own) {
    std::vector<std::int64_t> const all = ranks.all_gather(own);
    std::int64_t const mean = ranks.sum(own) / ranks.size();
    std::int64_t const most = *std::max_element(all.begin(), all.end());
    heading += " " + name + " |";
    row += " " + std::to_string(mean) + (most == mean ? "" : " (" + std::to_string(most) + ")") + " |";
  };
  column("Set-up sent", domain.setup_bytes_sent());
  column("Halo sent", surface.bytes_sent);
  column("Messages", surface.messages_sent);
  column("Halo sent, normals", extractor.traffic().bytes_sent);
  column("Ids sent", id_bytes);
  column("Halo held", static_cast<std::int64_t>(surface.bytes_held));
  column("Extractor held", extractor_bytes);
  column("Heap growth", heap_growth);
  if (ranks.rank() == 0) std::printf("%s\n%s\n", heading.c_str(), row.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  {
    Kokkos::ScopeGuard const kokkos(argc, argv);
    print_row();
  }
  MPI_Finalize();
}
