// A simulation that extracts, measures and counts its droplets as it runs. `Observer` is all that it takes.

#include <isoblock/mpi.hpp>
#include <isoblock/mpi/components.hpp>
#include <isoblock/mpi/series.hpp>

#include "cahn_hilliard.hpp"
#include "settings.hpp"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace droplets {
namespace {

namespace iso = isoblock;

struct Observation {
  double area;
  double volume;
  std::int64_t droplets;
  std::uint64_t fingerprint;
};

iso::mpi::Blocks<3> domain_of(MPI_Comm comm, std::int64_t points, CahnHilliard const& solver) {
  std::vector<iso::Block<3>> own;
  if (solver.planes() > 0) own.push_back({{0, 0, solver.first_plane()}, {points, points, solver.planes()}});
  iso::BlockLayout<3> layout;  // cell-centred, with no valid ghosts
  layout.boundaries = {iso::Boundary::periodic, iso::Boundary::periodic, iso::Boundary::periodic};
  return {comm, iso::Grid<3>::spanning({points + 1, points + 1, points + 1}, {0, 0, 0}, {1, 1, 1}), own,
          layout};
}

auto field_of(iso::mpi::Blocks<3> const& domain, std::int64_t points, CahnHilliard const& solver) {
  std::vector<iso::BlockArray<double, 3>> arrays;
  if (solver.planes() > 0)
    arrays.push_back(
        {solver.concentration().data(), {1, points, points * points}, {0, 0, solver.first_plane() - 1}});
  return iso::block_arrays(Kokkos::DefaultExecutionSpace(), domain.local(), arrays);
}

class Observer {
 public:
  Observer(MPI_Comm comm, Settings const& settings, CahnHilliard const& solver)
      : comm_(comm),
        domain_(domain_of(comm, settings.points, solver)),
        field_(field_of(domain_, settings.points, solver)),
        extractor_(exec_),
        finder_(exec_, comm) {
    options_.inside = iso::Inside::above;
    options_.edges = true;  // droplets are joined across ranks by edge ids
    if (!settings.output.empty()) series_.emplace(comm, settings.output + "/droplets.pvd");
  }

  Observation look() {
    mesh_ = extractor_.extract(domain_, field_, 0.0, options_, iso::normals(series_.has_value()));
    auto const measures = extractor_.measure(domain_, field_, 0.0, options_);
    return {measures.area, measures.volume, finder_.find(mesh_, domain_).global_count,
            iso::mpi::fingerprint(exec_, comm_, mesh_)};
  }

  /// Stores the surface of the last look, if a series was asked for.
  void write(double time) const {
    if (!series_) return;
    for (auto const& warning : series_->append(exec_, time, mesh_))
      std::fprintf(stderr, "insitu_droplets: warning: %s\n", warning.c_str());
  }

 private:
  Kokkos::DefaultExecutionSpace exec_;
  MPI_Comm comm_;
  iso::mpi::Blocks<3> domain_;
  decltype(field_of(domain_, 0, std::declval<CahnHilliard>())) field_;
  iso::Options options_;
  iso::mpi::Extractor<3> extractor_;
  iso::mpi::ComponentFinder<3> finder_;
  iso::Mesh<3> mesh_;
  std::optional<iso::mpi::Series> series_;
};

struct Seconds {
  double solving = 0;
  double extracting = 0;
  double writing = 0;

  [[nodiscard]] double total() const { return solving + extracting + writing; }
  [[nodiscard]] double extraction_share() const { return total() > 0 ? extracting / total() : 0; }
};

/// The time since the last lap, once every rank and its device are done.
double lap(MPI_Comm comm, Kokkos::Timer& timer) {
  Kokkos::fence("droplets::lap");
  MPI_Barrier(comm);
  double const seconds = timer.seconds();
  timer.reset();
  return seconds;
}

void report(Settings const& settings, int step, Observation const& seen, Seconds const& seconds) {
  if (settings.json) {
    std::printf("{\"step\": %d, \"time\": %.12g, \"area\": %.12g, \"volume\": %.12g, \"droplets\": %" PRId64
                ", \"fingerprint\": \"%016" PRIx64 "\", \"extraction_share\": %.4f}\n",
                step, step * time_step, seen.area, seen.volume, seen.droplets, seen.fingerprint,
                seconds.extraction_share());
  }
  std::fprintf(settings.json ? stderr : stdout,
               "step %6d of %d: %5" PRId64 " droplets, area %8.4f, volume %.5f, fingerprint %016" PRIx64 "\n",
               step, settings.steps, seen.droplets, seen.area, seen.volume, seen.fingerprint);
  std::fflush(stdout);
}

void simulate(MPI_Comm comm, int ranks, bool speaks, Settings const& settings, CahnHilliard& solver) {
  std::FILE* const progress = settings.json ? stderr : stdout;
  if (speaks) {
    std::fprintf(progress, "Cahn-Hilliard on %d^3 periodic cells, %d rank(s), %s\n", settings.points, ranks,
                 Kokkos::DefaultExecutionSpace::name());
  }
  Seconds seconds;
  Kokkos::Timer timer;
  Observer observer(comm, settings, solver);
  for (int step = 0;;) {
    Observation const seen = observer.look();
    seconds.extracting += lap(comm, timer);
    observer.write(step * time_step);
    seconds.writing += lap(comm, timer);
    if (speaks) report(settings, step, seen, seconds);
    if (step == settings.steps) break;
    for (int const next = std::min(step + settings.every, settings.steps); step < next; ++step) solver.step();
    seconds.solving += lap(comm, timer);
  }
  if (!speaks) return;
  std::fprintf(progress, "extraction took %.1f %% of %.2f s, with the measures and the droplet count\n",
               100 * seconds.extraction_share(), seconds.total());
  if (!settings.output.empty())
    std::fprintf(progress, "wrote %s/droplets.pvd in %.2f s\n", settings.output.c_str(), seconds.writing);
}

int run(MPI_Comm comm, int argc, char** argv) {
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  Settings settings;
  if (auto const status = parse(argc, argv, rank == 0, settings)) return *status;

  // Ranks that each started a thread for every core would spend their time waiting for one another.
  Kokkos::InitializationSettings threads;
  if (ranks > 1 && std::getenv("OMP_NUM_THREADS") == nullptr && std::getenv("KOKKOS_NUM_THREADS") == nullptr)
    threads.set_num_threads(1);
  Kokkos::ScopeGuard const kokkos(threads.set_disable_warnings(true));

  std::optional<CahnHilliard> solver;
  try {
    solver.emplace(comm, settings.points);
    simulate(comm, ranks, rank == 0, settings, *solver);
  } catch (std::exception const& error) {
    // isoblock raises its errors on every rank. The solver's want of memory may be this rank's alone.
    if (rank == 0 || !solver) std::fprintf(stderr, "insitu_droplets: %s\n", error.what());
    if (ranks > 1 && !solver) MPI_Abort(comm, 1);
    return 1;
  }
  return 0;
}

}  // namespace
}  // namespace droplets

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int const status = droplets::run(MPI_COMM_WORLD, argc, argv);
  MPI_Finalize();
  return status;
}
