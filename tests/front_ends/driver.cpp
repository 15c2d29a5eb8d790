// Runs plan.toml on fields.raw, from Views in the default memory space: 18 padded blocks, dealt out to the
// ranks.

#include <isoblock/analysis.hpp>

#include <fstream>
#include <iostream>

namespace {

namespace iso = isoblock;

constexpr int nx = 24;
constexpr int ny = 12;
constexpr int nz = 18;
constexpr int steps = 5;
constexpr int padding = 1;

void run(iso::Analysis& analysis, int rank, int ranks) {
  iso::Grid<3> const nodes({nx + 1, ny + 1, nz + 1}, {}, {0.0625, 0.0625, 0.0625});
  iso::BlockLayout<3> layout;
  layout.boundaries = {iso::Boundary::periodic, iso::Boundary::periodic, iso::Boundary::periodic};
  std::vector<iso::Block<3>> blocks;
  for (std::int64_t n = rank; n < 18; n += ranks)
    blocks.push_back({{n % 3 * 8, n / 3 % 2 * 6, n / 6 * 6}, {8, 6, 6}});
  Kokkos::View<double*****, Kokkos::LayoutRight> const state("state", blocks.size(), 2, 8, 8, 10);
  auto const host = Kokkos::create_mirror_view(state);
  std::fill_n(host.data(), host.span(), NAN);
  Kokkos::View<double****, Kokkos::LayoutRight, Kokkos::HostSpace> const whole("whole", 2, nz, ny, nx);

  std::ifstream file("fields.raw", std::ios::binary);
  for (int step = 0; step < steps; ++step) {
    file.read(reinterpret_cast<char*>(whole.data()),
              static_cast<std::streamsize>(whole.size() * sizeof(double)));
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      iso::Index<3> const& lower = blocks[b].lower;
      for (int n = 0; n < 2 * 6 * 6 * 8; ++n) {
        auto const [variable, k, j, i] = std::array{n / 288, n / 48 % 6, n / 8 % 6, n % 8};
        host(b, variable, k + padding, j + padding, i + padding) =
            whole(variable, lower[2] + k, lower[1] + j, lower[0] + i);
      }
    }
    Kokkos::deep_copy(state, host);

    analysis.publish(nodes, blocks, layout);
    analysis.publish("alpha", iso::block_samples(state, 0, iso::axes::zyx, padding));
    analysis.publish("T", iso::block_samples(state, 1, iso::axes::zyx, padding));
    analysis.execute(step, 0.25 * step);
  }
  if (rank != ranks - 1) return;
  for (auto const& column : analysis.result("drops").columns)
    std::cout << column.name << ' ' << column.text(0) << ' ' << column.text(1) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 1;
  // It is static, as in a hook, and so outlives Kokkos and MPI.
#ifdef ISOBLOCK_HAS_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Kokkos::initialize(argc, argv);
  static iso::Analysis analysis(Kokkos::DefaultExecutionSpace(), "plan.toml", MPI_COMM_WORLD);
#else
  Kokkos::initialize(argc, argv);
  static iso::Analysis analysis(Kokkos::DefaultExecutionSpace(), "plan.toml");
#endif
  run(analysis, rank, ranks);
  Kokkos::finalize();
#ifdef ISOBLOCK_HAS_MPI
  MPI_Finalize();
#endif
}
