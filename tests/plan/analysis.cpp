// Plans in a simulation: their numbers, their schedule and restarts.

#include "simulation.hpp"

#include <isoblock/io/series.hpp>

#include <Kokkos_Core.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <mpi.h>
#endif

namespace plan_tests {

std::optional<rt::Communicator> world() {
#ifdef ISOBLOCK_HAS_MPI
  return rt::Communicator{MPI_Comm_c2f(MPI_COMM_WORLD)};
#else
  return std::nullopt;
#endif
}

namespace {

TEST_F(Simulation, MeasuresIntegralsAndFluxesOfDerivedFields) {
  Analysis analysis = started(R"(
    parameters = { gain = 3 }
    [fields]
    heat = "twice + gain"
    twice = "a = 2; a * r"
    [[measure]]
    field = "r"
    below = [0.3, 0.2]
    integrals = { heat = "heat", all = "1" }
    fluxes = { out = ["0", "y", "z"] }
  )");
  isoblock::Table const table = analysis.execute(7, 0.5)["measure"];
  for (std::size_t row : {0, 1}) {
    double const level = table["level"][row];
    EXPECT_EQ(table["step"][row], 7);
    EXPECT_NEAR(table["area"][row] / (4 * pi * level * level), 1, 0.02);
    EXPECT_NEAR(table["volume"][row] / (4 * pi / 3 * level * level * level), 1, 0.04);
    EXPECT_NEAR(table["centroid_z"][row], 0.5, 1e-3);
    EXPECT_NEAR(table["all"][row], table["area"][row], 1e-12);
    EXPECT_NEAR(table["heat"][row], (2 * level + 3) * table["area"][row], 1e-12);
    EXPECT_NEAR(table["out"][row], 2 * table["volume"][row], 1e-12);
  }
  analysis.set("gain", 4);
  EXPECT_NEAR(analysis.execute(8, 1)["measure"]["heat"][0], table["heat"][0] + table["area"][0], 1e-12);
}

TEST_F(Simulation, ASurfaceIsThatOfTheWholeDomainOnEveryRank) {
  for (std::string const more : {"", "clean = true", "min_volume = 0.05"}) {
    Analysis analysis = started(R"(
      [[surface]]
      name = "ball"
      field = "r"
      below = [0.3, 0.2, -1]
      carry = { height = "z" }
      summary = true
      components = true
      write = ["out/ball.pvd", "out/ball-{step:03}.vtp"]
    )" + more);
    isoblock::Results const& results = analysis.execute(4, 0);
    isoblock::Table const& components = results["ball.components"];
    ASSERT_EQ(components.row_count(), more.rfind("min", 0) == 0 ? 1 : 2);
    EXPECT_EQ(components["euler"][0], 2);
    EXPECT_NEAR(components["volume"][0] / (4 * pi / 3 * std::pow(radius, 3)), 1, 0.02);
    EXPECT_NEAR(components["mean_height"][0], 0.5, 1e-3);
    EXPECT_EQ(results["ball"]["simplices"][0], components["simplices"][0]);
    EXPECT_NEAR(results["ball"]["area"][0], components["area"][0], 1e-12);
    EXPECT_EQ(results["ball"]["vertices"][2], 0);
    analysis.flush();
    EXPECT_HAS(contents_of("out/ball-004.vtp"), "height");
    EXPECT_EQ(analysis.mesh("ball").levels.size(), 3);
  }
}

TEST_F(Simulation, SmallComponentsAreDroppedWhereTheyLie) {
  Analysis analysis =
      started("[[surface]]\nfield = 'r'\nbelow = [0.3, 0.1]\nmin_volume = 0.05\nwrite = 's.pvd'");
  isoblock::Table const& table = analysis.execute(0, 0)["surface"];
  EXPECT_EQ(table["dropped"][0], 0);
  EXPECT_EQ(table["dropped"][1], 1);
  rt::Mesh const& own = analysis.mesh("surface");
  EXPECT_GT(own.levels[0].simplex_count, 0);
  EXPECT_EQ(own.levels[1].simplex_count, 0);
}

TEST_F(Simulation, AStepThatIsNotDueNeedsNoOtherRank) {
  Analysis analysis = started("[[measure]]\nfield = 'r'\nbelow = 0.3\nevery = 5");
  EXPECT_TRUE(analysis.is_due(3, 0));
  EXPECT_TRUE(analysis.execute(3, 0).tables.empty());
  if (ranks.is_first()) {
    EXPECT_FALSE(analysis.is_due(4, 1));
    EXPECT_TRUE(analysis.execute(4, 1).tables.empty());
  }
  EXPECT_EQ(analysis.execute(5, 2).tables.size(), 1);
  EXPECT_HAS(mistake_in([&] { static_cast<void>(analysis.execute(6, 3)["measure"]); }), "nothing was due");
  EXPECT_EQ(analysis.result("measure")["step"][0], 5);
}

std::vector<std::string> allocations;

TEST_F(Simulation, TheSameBlocksKeepTheirPlanAndTheirBuffers) {
  Analysis analysis = started("[[measure]]\nfield = 'r'\nbelow = 0.3\n[[surface]]\nfield = 'r'\nbelow = 0.3");
  auto const allocations_in_step = [&](int step, rt::DomainDescription const& described) {
    analysis.publish(described);
    analysis.publish("r", field());
    allocations.clear();
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, char const* name, void const*, std::uint64_t bytes) {
          // On CUDA, Kokkos reports team scratch of no bytes at each launch.
          if (bytes > 0) allocations.emplace_back(name);
        });
    Kokkos::Tools::Experimental::set_push_region_callback([](char const* name) {
      if (std::string(name) == "isoblock::mpi::blocks") allocations.emplace_back(name);
    });
    analysis.execute(step, step);
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    Kokkos::Tools::Experimental::set_push_region_callback(nullptr);
    return allocations;
  };
  for (int step : {0, 1}) allocations_in_step(step, domain());
  EXPECT_EQ(allocations_in_step(2, domain()), std::vector<std::string>());

  double const volume = analysis.result("measure")["volume"][0];
  rt::DomainDescription larger = domain();
  larger.axes[1].spacing *= 2;
  analysis.publish(larger);
  EXPECT_HAS(mistake_in([&] { analysis.execute(3, 3); }), "publish it again");
  allocations_in_step(3, larger);
  EXPECT_NEAR(analysis.result("measure")["volume"][0], 2 * volume, 1e-12);
}

TEST_F(Simulation, FarNodesGetDoubleVertices) {
  for (double const origin : {0.0, 5.4e6}) {
    std::array const x{origin, origin + 0.1, origin, origin + 0.1};
    std::array const y{0.0, 0.0, 0.1, 0.1};
    rt::Samples const xs{x.data(), {2, 2}, {1, 2}};
    rt::Samples const ys{y.data(), {2, 2}, {1, 2}};
    using isoblock::io::Number;
    Analysis analysis = Analysis::from_text("[[surface]]\nfield = 'y'\nbelow = 0.05");
    analysis.publish(rt::Domain::curvilinear({}, {Number::float64, rt::Space::host, {xs, ys}}));
    analysis.execute(0, 0);
    EXPECT_EQ(analysis.mesh("surface").vertices.type, origin > 0 ? Number::float64 : Number::float32);
  }
}

TEST_F(Simulation, ARestartGivesTheUnbrokenRunsFiles) {
  auto const run = [&](std::string const& folder, int first, int last) {
    Analysis analysis = started("[[measure]]\nfield = 'r'\nbelow = 0.3\ninterval = 0.3\nwrite = '" + folder +
                                "/m.csv'\n" + "[[surface]]\nfield = 'r'\nbelow = 0.3\nevery = 4\nwrite = '" +
                                folder + "/s.pvd'\n" + "components = '" + folder + "/c.csv'");
    for (int step = first; step <= last; ++step) analysis.execute(step, step * 0.1);
    analysis.flush();
  };
  run("whole", 0, 13);
  EXPECT_HAS(contents_of("whole/m.csv"), "\n9,0.9,");
  for (int const restart : {0, 3, 4, 5, 6, 11}) {
    std::string const folder = "from" + std::to_string(restart);
    run(folder, 0, 10);
    run(folder, restart, 13);
    for (char const* const table : {"/m.csv", "/c.csv"})
      EXPECT_EQ(contents_of(folder + table), contents_of(std::string("whole") + table)) << restart;
    EXPECT_EQ(isoblock::io::Series(folder + "/s.pvd").times(), isoblock::io::Series("whole/s.pvd").times());
  }
  // It goes back at once, and not only when a step is next due.
  run("whole", 5, 5);
  EXPECT_EQ(isoblock::io::Series("whole/s.pvd").times().size(), 2);
  EXPECT_EQ(contents_of("whole/m.former-1.csv"), contents_of("from0/m.csv"));
}

}  // namespace
}  // namespace plan_tests

int main(int argc, char** argv) {
#ifdef ISOBLOCK_HAS_MPI
  MPI_Init(&argc, &argv);
#endif
  testing::InitGoogleTest(&argc, argv);
  int failed = 0;
  {
    isoblock::runtime::Session const session;
    failed = RUN_ALL_TESTS();
  }
#ifdef ISOBLOCK_HAS_MPI
  MPI_Finalize();
#endif
  return failed;
}
