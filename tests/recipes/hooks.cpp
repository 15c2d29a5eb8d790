// The hooks of the recipes, on two discs in refined meshes that are spread over the ranks.

#include "runs.hpp"

#include <isoblock/runtime/series.hpp>
#include <recipes/athenak_hook.hpp>

#include <filesystem>
#include <fstream>
#include <thread>

namespace recipes {
namespace {

using iso::testing::pi;

constexpr double radius = 0.17;

/// Positive in two discs that cross refinement levels. One also crosses the periodic seam.
double depth(Point<3> const& p) {
  return radius -
         std::min(std::hypot(std::remainder(p[0], 1), p[1] - 0.55), std::hypot(p[0] - 0.5, p[1] - 0.4));
}

/// The hooks write below the working directory, so each test has an empty one.
class Hooks : public ::testing::Test {
 protected:
  int rank = 0;
  int ranks = 1;

  void SetUp() override {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0) {
      std::filesystem::remove_all("hook_output");
      std::filesystem::create_directory("hook_output");
      std::filesystem::copy(RECIPES "/athenak.toml", "hook_output");
    }
    MPI_Barrier(MPI_COMM_WORLD);
    std::filesystem::current_path("hook_output");
  }

  void TearDown() override {
    // The hook keeps its analysis to itself, so nothing here can flush it.
    auto const times = [] { return iso::runtime::Series("surfaces/droplets.pvd").times(); };
    for (int n = 0; n < 6000 && times().size() < 2; ++n)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_EQ(times(), (std::vector{0.0, 0.5}));
    std::ifstream table("surfaces/droplets.csv");
    EXPECT_EQ(std::count(std::istreambuf_iterator<char>(table), {}, '\n'), 1 + 2 * 2);
    std::filesystem::current_path("..");
    MPI_Barrier(MPI_COMM_WORLD);
  }
};

TEST_F(Hooks, AthenaKsHistorySumsToTheWholeSurfacesNumbers) {
  global_variable::my_rank = rank;
  AthenaRun run(
      2, [](Point<3> const& p) { return 2 + depth(p); }, rank, ranks);
  HistoryData history{};
  // AthenaK repeats its last output when the run ends.
  for (double const time : {0.0, 0.5, 0.5}) {
    run.mesh.time = time;
    run.mesh.ncycle = time > 0 ? 7 : 0;
    athenak_droplets<2>(&history, &run.mesh);
  }
  EXPECT_EQ(history.nhist, 2);
  MPI_Allreduce(MPI_IN_PLACE, history.hdata, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  EXPECT_EQ(history.label[0], "droplets");
  EXPECT_EQ(history.hdata[0], 2);
  EXPECT_NEAR(history.hdata[1] / (2 * pi * radius * radius), 1, 0.05);
}

}  // namespace
}  // namespace recipes

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  Kokkos::initialize(argc, argv);
  int const status = RUN_ALL_TESTS();
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
