// The AMReX recipe and its hook, with no Kokkos, on two balls in levels that are spread over the ranks.

#include "../c/check.h"

#include <recipes/amrex_hook.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace {

constexpr int dimension = AMREX_SPACEDIM;
constexpr double radius = 0.17;
int rank = 0;
int ranks = 1;

/// Positive in two balls that cross refinement levels. One also crosses the periodic seam.
double depth(std::array<double, 3> const& p) {
  double const z = dimension == 3 ? p[2] - 0.55 : 0;
  return radius -
         std::min(std::hypot(std::remainder(p[0], 1), p[1] - 0.55, z), std::hypot(p[0] - 0.5, p[1] - 0.4, z));
}

/// `box` counts from the corner of a level of `cells`, whose own indices start below 0. Component 0 holds
/// 0.5 + depth and component 1 -depth, with NaN in the ghosts.
amrex::FArrayBox fab_of(amrex::Box const& box, int cells) {
  amrex::FArrayBox fab{{{}, {1, 1, 1}}, {{}, {1, 1, 1}}, {}};
  for (int a = 0; a < dimension; ++a) {
    fab.valid.first.at(a) = box.smallEnd(a) - cells / 2;
    fab.valid.lengths.at(a) = box.length(a);
    fab.with_ghosts.first.at(a) = fab.valid.smallEnd(a) - (1 + a);
    fab.with_ghosts.lengths.at(a) = box.length(a) + 2 * (1 + a);
  }
  int const count = fab.box().length(0) * fab.box().length(1) * fab.box().length(2);
  fab.values.assign(std::size_t{2} * count, NAN);
  for (int n = 0; n < count; ++n) {
    std::array<double, 3> centre{};
    bool is_valid = true;
    for (int a = 0, rest = n; a < dimension; rest /= fab.box().length(a++)) {
      int const cell = rest % fab.box().length(a) - (1 + a);
      is_valid &= cell >= 0 && cell < box.length(a);
      centre.at(a) = (box.smallEnd(a) + cell + 0.5) / cells;
    }
    if (!is_valid) continue;
    fab.values[n] = 0.5 + depth(centre);
    fab.values[count + n] = -depth(centre);
  }
  return fab;
}

struct Level {
  int cells;
  amrex::Box box;
};

/// Up to three overlapping levels of two boxes each. Of three ranks, the first has boxes of levels 0 and 2.
struct Run {
  amrex::Vector<amrex::Geometry> geometry;
  std::array<amrex::MultiFab, 3> data;
  recipes::AmrexLevels levels;

  explicit Run(std::vector<Level> const& finer) {
    add({16, {{0, 0, 0}, {16, 16, 16}}});
    for (Level const& level : finer) add(level);
  }

  void add(Level const& level) {
    constexpr int owners[3][2] = {{0, 1}, {1, 2}, {0, 2}};
    int const shift = -level.cells / 2;
    amrex::MultiFab& boxes = data.at(levels.size());
    for (int const half : {0, 1}) {
      amrex::Box box = level.box;
      box.lengths[0] /= 2;
      box.first[0] += half * box.lengths[0];
      if (owners[levels.size()][half] % ranks == rank) boxes.own.push_back(fab_of(box, level.cells));
    }
    geometry.push_back({{{shift, shift, shift}, {level.cells, level.cells, level.cells}}});
    levels.push_back(&boxes);
  }
};

double result(isoblock_analysis const* analysis, char const* table, char const* column, int row = 0) {
  double value = 0;
  OK(isoblock_result(analysis, table, column, row, &value));
  return value;
}

/// `other` measures where the field "outside" is negative.
void expect_two_droplets(isoblock_analysis* other, Run const& run, int step) {
  isoblock_analysis* const hook = recipes::amrex_droplets(run.geometry, run.levels, step, 0.1 * step);
  std::int64_t droplets = 0;
  OK(isoblock_result_shape(hook, "droplets", &droplets, nullptr));
  CHECK(droplets == 2);
  char const* const size = dimension == 3 ? "volume" : "area";
  double const volume = dimension == 3 ? 4 * PI / 3 * std::pow(radius, 3) : PI * radius * radius;
  for (int const row : {0, 1}) NEAR(result(hook, "droplets", "volume", row) / volume, 1, 0.15);
  CHECK(result(hook, "droplets", "track", 0) + result(hook, "droplets", "track", 1) == 0 + 1);
  double const both = result(hook, "liquid", size);
  NEAR(both / (2 * volume), 1, dimension == 3 ? 0.1 : 0.05);
  OK(isoblock_flush(hook));
  recipes::amrex_publish_boxes(other, run.geometry, run.levels);
  recipes::amrex_publish(other, "outside", run.geometry, run.levels, 1);
  OK(isoblock_execute(other, step, 0.1 * step));
  NEAR(result(other, "measure", size), both, 1e-6);
}

/// The ratio is the run's, also at a step that has one level.
void expect_tracks_at_a_ratio_of_3(isoblock_context_options const& where) {
  isoblock_analysis* analysis = nullptr;
  OK(isoblock_analysis_from_text("[[bodies]]\nfield = 'outside'\nbelow = 0\ntrack = true", &where,
                                 &analysis));
  Run run({{48, {{0, 6, 12}, {24, 30, 24}}}});
  for (int const step : {0, 1}) {
    recipes::amrex_publish_boxes(analysis, run.geometry, run.levels);
    recipes::amrex_publish(analysis, "outside", run.geometry, run.levels, 1);
    OK(isoblock_execute(analysis, step, step));
    CHECK(result(analysis, "bodies", "track", 0) + result(analysis, "bodies", "track", 1) == 0 + 1);
    for (int const row : {0, 1}) NEAR(result(analysis, "bodies", "diameter", row), 2 * radius, 0.02);
    run.levels.pop_back();
  }
  isoblock_analysis_destroy(analysis);
}

bool is_refused(isoblock_analysis* analysis, Run const& run, char const* words) {
  try {
    recipes::amrex_publish_boxes(analysis, run.geometry, run.levels);
    recipes::amrex_publish(analysis, "outside", run.geometry, run.levels, 0);
    return false;
  } catch (std::invalid_argument const& error) {
    return strstr(error.what(), words) != nullptr;
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  // The hook writes below the working directory.
  std::string const folder = "amrex_" + std::to_string(dimension) + "d";
  if (rank == 0) {
    std::filesystem::remove_all(folder);
    std::filesystem::create_directory(folder);
    std::filesystem::copy(RECIPES "/amrex.toml", folder);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  std::filesystem::current_path(folder);
  isoblock_context_options where = isoblock_default_context_options();
  isoblock_set_communicator(&where, MPI_COMM_WORLD);
  isoblock_analysis* other = nullptr;
  OK(isoblock_analysis_from_text("[[measure]]\nfield = 'outside'\nbelow = 0", &where, &other));

  // The ratios 2 and 4, where a finest box ends within a cell of level 0; then one level.
  Run run({{32, {{0, 4, 8}, {16, 20, 16}}}, {128, {{32, 40, 48}, {24, 32, 32}}}});
  expect_two_droplets(other, run, 0);
  expect_two_droplets(other, Run({}), 10);
  expect_tracks_at_a_ratio_of_3(where);
  std::ifstream index("surfaces/droplets.pvd");
  int times = 0;
  for (std::string word; index >> word;) times += word.rfind("timestep=", 0) == 0 ? 1 : 0;
  CHECK(times == 2);

  run.data[0].memory.on_device = true;
  CHECK(is_refused(other, run, "GPU") == !isoblock_has_device());
  run.geometry[2].cells.lengths[1] /= 2;
  CHECK(is_refused(other, run, "ratios"));
  run.data[1].on_cells = false;
  CHECK(is_refused(other, run, "cell-centred"));
  isoblock_analysis_destroy(other);
  OK(isoblock_finalize());
  MPI_Finalize();
}
