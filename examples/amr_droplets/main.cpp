// Counts two droplets as they merge, on a mesh that is refined anew at every step and spread over the ranks.
// With a folder as its argument, it writes the surfaces there, and a picture of the last.

#include <isoblock/io/png.hpp>
#include <isoblock/mpi.hpp>
#include <isoblock/mpi/components.hpp>
#include <isoblock/mpi/picture.hpp>
#include <isoblock/mpi/series.hpp>

#include "refined_mesh.hpp"

#include <cstdio>

namespace merging {
namespace {

namespace iso = isoblock;

constexpr int steps = 5;

iso::mpi::Blocks<3> domain_of(MPI_Comm comm, RefinedMesh const& mesh) {
  constexpr std::int64_t cells = block_cells;
  std::vector<iso::Block<3>> own;
  for (auto const& [level, place] : mesh.leaves())
    own.push_back({{cells * place[0], cells * place[1], cells * place[2]}, {cells, cells, cells}, level});
  iso::BlockLayout<3> layout;  // cell-centred, with no valid ghosts and a ratio of 2
  return {comm, iso::Grid<3>::spanning({4 * cells + 1, 2 * cells + 1, 2 * cells + 1}, {0, 0, 0}, {2, 1, 1}),
          own, layout};
}

struct RefinementLevel {
  KOKKOS_FUNCTION float operator()(iso::Vertex<3> const& vertex) const {
    return static_cast<float>(vertex.edge.sheet);
  }
};

void report(double time, RefinedMesh const& mesh, std::vector<iso::Component<3>> const& droplets) {
  std::printf("time %.1f, %4d blocks: %zu droplet%s", time, mesh.total_leaves(), droplets.size(),
              droplets.size() == 1 ? "" : "s");
  for (iso::Component<3> const& droplet : droplets)
    std::printf("; %s, volume %.6f", droplet.closed ? "closed" : "open", droplet.volume);
  std::printf("\n");
}

template <class Mesh>
void save_picture([[maybe_unused]] MPI_Comm comm, [[maybe_unused]] int rank,
                  [[maybe_unused]] std::string const& path, [[maybe_unused]] Mesh const& surface) {
#ifdef ISOBLOCK_HAS_PNG
  iso::PictureOptions view;
  view.width = 1000;
  view.height = 560;
  view.colour_by = view.legend.name = "refinement level";
  view.azimuth = -80;
  view.elevation = 15;
  iso::Picture const picture = iso::mpi::draw(Kokkos::DefaultExecutionSpace(), comm, surface, view);
  if (rank == 0) iso::io::write_png(path, picture);
#endif
}

void simulate(MPI_Comm comm, int rank, int ranks, std::string const& folder) {
  Kokkos::DefaultExecutionSpace const exec;
  iso::mpi::Extractor<3> extractor(exec);
  iso::mpi::ComponentFinder<3> finder(exec, comm);
  iso::Options options;
  options.edges = true;  // droplets are joined across ranks by edge ids
  for (int step = 0; step <= steps; ++step) {
    double const time = static_cast<double>(step) / steps;
    RefinedMesh const mesh(time, rank, ranks);
    auto const surface =
        extractor.extract(domain_of(comm, mesh), iso::block_samples(mesh.field(), iso::axes::zyx), 0.0,
                          options, iso::normals(), iso::property("refinement level", RefinementLevel{}));
    auto const droplets = iso::mpi::gather_table(exec, comm, finder.find(surface));
    if (rank == 0) report(time, mesh, droplets);
    if (folder.empty()) continue;
    iso::mpi::Series(comm, folder + "/droplets.pvd").append(exec, time, surface);
    if (step == steps) save_picture(comm, rank, folder + "/droplets.png", surface);
  }
}

int run(MPI_Comm comm, int argc, char** argv) {
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  Kokkos::ScopeGuard const kokkos(argc, argv);
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    if (rank == 0) std::fprintf(stderr, "usage: amr_droplets [FOLDER]\n");
    return 2;
  }
  try {
    simulate(comm, rank, ranks, argc == 2 ? argv[1] : "");
  } catch (std::exception const& error) {
    if (rank == 0) std::fprintf(stderr, "amr_droplets: %s\n", error.what());
    return 1;
  }
  return 0;
}

}  // namespace
}  // namespace merging

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int const status = merging::run(MPI_COMM_WORLD, argc, argv);
  MPI_Finalize();
  return status;
}
