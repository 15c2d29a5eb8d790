// A simulation that extracts, measures and tracks its droplets as it runs. `Observer` is all that it takes.

#include <isoblock/analysis.hpp>

#include "cahn_hilliard.hpp"
#include "settings.hpp"

#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <sstream>

namespace droplets {
namespace {

namespace iso = isoblock;

/// With no folder, it writes nothing.
std::string plan_for(std::string const& folder) {
  auto const in_folder = [&](char const* name) {
    std::ostringstream path;
    path << std::quoted(folder + '/' + name);
    return path.str();
  };
  std::string bodies = R"toml(
    [[bodies]]
    name = "droplets"
    field = "c"
    above = 0
    means = { concentration = "c" }
    track = true
  )toml";
  std::string surface = R"toml(
    [[surface]]
    field = "c"
    above = 0
    summary = true
  )toml";
  std::string const measure = R"toml(
    [[measure]]
    field = "c"
    above = 0
  )toml";
  if (folder.empty()) return bodies + surface + measure;

  bodies += "write = " + in_folder("droplets.csv") + "\nevents = " + in_folder("events.csv");
  surface += R"toml(
    normals = true
    bodies = "droplets"
    picture = { colour_by = "track" }
    write = [)toml" +
             in_folder("droplets.pvd");
#ifdef ISOBLOCK_HAS_PNG
  surface += ", " + in_folder("tracks-{step:06}.png");
#endif
  return bodies + surface + ']' + measure;
}

class Observer {
 public:
  Observer(MPI_Comm comm, Settings const& settings, CahnHilliard const& solver)
      : analysis_(iso::Analysis::from_text(plan_for(settings.output), comm)) {
    std::int64_t const points = settings.points;
    std::vector<iso::Block<3>> blocks;
    std::vector<iso::BlockArray<double, 3>> arrays;
    if (solver.planes() > 0) {
      blocks.push_back({{0, 0, solver.first_plane()}, {points, points, solver.planes()}});
      arrays.push_back(
          {solver.concentration().data(), {1, points, points * points}, {0, 0, solver.first_plane() - 1}});
    }
    iso::BlockLayout<3> layout;  // cell-centred, with no valid ghosts
    layout.boundaries = {iso::Boundary::periodic, iso::Boundary::periodic, iso::Boundary::periodic};
    analysis_.publish(iso::Grid<3>::spanning({points + 1, points + 1, points + 1}, {0, 0, 0}, {1, 1, 1}),
                      blocks, layout);
    analysis_.publish("c", arrays);
  }

  iso::Results const& look(int step) { return analysis_.execute(step, step * time_step); }
  void flush() { analysis_.flush(); }

 private:
  iso::Analysis analysis_;
};

struct Seconds {
  double solving = 0;
  double extracting = 0;

  [[nodiscard]] double total() const { return solving + extracting; }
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

void report(Settings const& settings, int step, iso::Results const& seen, Seconds const& seconds) {
  for (std::string const& warning : seen.warnings)
    std::fprintf(stderr, "insitu_droplets: warning: %s\n", warning.c_str());
  double const area = seen["measure"]["area"][0];
  double const volume = seen["measure"]["volume"][0];
  std::size_t const droplets = seen["droplets"].row_count();
  std::size_t const events = seen["droplets.events"].row_count();
  std::string const fingerprint = seen["surface"]["fingerprint"].text(0).substr(2);  // without 0x
  if (settings.json) {
    std::printf(
        "{\"step\": %d, \"time\": %.12g, \"area\": %.12g, \"volume\": %.12g, \"droplets\": %zu, "
        "\"events\": %zu, \"fingerprint\": \"%s\", \"extraction_share\": %.4f}\n",
        step, step * time_step, area, volume, droplets, events, fingerprint.c_str(),
        seconds.extraction_share());
  }
  std::fprintf(settings.json ? stderr : stdout,
               "step %6d of %d: %5zu droplets, %4zu events, area %8.4f, volume %.5f, fingerprint %s\n", step,
               settings.steps, droplets, events, area, volume, fingerprint.c_str());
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
    iso::Results const& seen = observer.look(step);
    seconds.extracting += lap(comm, timer);
    if (speaks) report(settings, step, seen, seconds);
    if (step == settings.steps) break;
    for (int const next = std::min(step + settings.every, settings.steps); step < next; ++step) solver.step();
    seconds.solving += lap(comm, timer);
  }
  observer.flush();
  seconds.extracting += lap(comm, timer);
  if (!speaks) return;
  std::fprintf(progress, "extraction took %.1f %% of %.2f s, with the measures, the tracks and the files\n",
               100 * seconds.extraction_share(), seconds.total());
  if (!settings.output.empty())
    std::fprintf(progress, "wrote %s/droplets.pvd, and beside it the droplets' tables\n",
                 settings.output.c_str());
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
