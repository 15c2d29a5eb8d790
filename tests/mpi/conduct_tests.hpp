#pragma once

#include <isoblock/mpi/series.hpp>

#include "scene.hpp"

#include <analysis/pool.hpp>

#include <gtest/gtest.h>

#include <filesystem>

// Traffic, errors and series, on slabs along z.
namespace spread {

/// A cube of noise, periodic along z, with four planes for each rank, in `across` x `across` blocks.
inline Scene<3> slabs(int ghosts = 0, int across = 1) {
  Scene<3> scene;
  scene.cells = {12, 12, 4 * ranks()};
  scene.layout.valid_ghosts = ghosts;
  scene.layout.boundaries[2] = Boundary::periodic;
  scene.is_noise = true;
  std::int64_t const width = 12 / across;
  detail::IndexBox<3>{{}, {across, across, ranks()}}.for_each([&](Index<3> const& at) {
    scene.blocks.push_back({{at[0] * width, at[1] * width, at[2] * 4}, {width, width, 4}});
    scene.holders.push_back(static_cast<int>(at[2]));
  });
  return scene;
}

/// The same, stitched, with the first rank's slab one level finer.
inline Scene<3> refined_slabs() {
  Scene<3> scene = slabs();
  scene.layout.seams = Seams::stitched;
  scene.blocks.front() = {{}, {24, 24, 8}, 1};
  return scene;
}

struct Job {
  mpi::Blocks<3> domain;
  Stored<3> stored;
  mpi::Extractor<3> extractor;

  explicit Job(Scene<3> const& scene) : domain(scene.domain()), stored(scene, domain.local(), 0) {}

  Mesh<3> run(std::vector<double> const& levels = {0}, bool with_normals = false,
              Options const& options = with_ids()) {
    return extractor.extract(domain, stored.field, levels, options, normals(with_normals),
                             interpolated("other", stored.field));
  }
};

inline bool is_last() { return rank() == ranks() - 1; }

template <class Error = std::invalid_argument, class Work>
void expect_error(std::string const& words, Work const& work) {
  try {
    work();
    ADD_FAILURE() << "no error with '" << words << "'";
  } catch (Error const& error) {
    EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
  }
}

TEST(Traffic, IsOnlyWhatBlocksAndGhostsLack) {
  struct Case {
    int ghosts;
    bool normals;
    int planes;  ///< Of the field and of the interpolated one together.
  };
  for (Case const c : {Case{0, false, 2}, {0, true, 4}, {1, false, 0}, {1, true, 1}, {2, true, 0}}) {
    Job job(slabs(c.ghosts, 3));
    job.run({0}, c.normals);
    EXPECT_EQ(job.extractor.traffic().bytes_sent, ranks() == 1 ? 0 : c.planes * 12 * 12 * 8);
    EXPECT_LE(job.extractor.traffic().messages_sent, c.planes);
  }
}

TEST(Traffic, AcrossStitchedLevelsIsOneLayerOfTheCoarser) {
  Job job(refined_slabs());
  job.run();
  EXPECT_EQ(job.extractor.traffic().bytes_sent, rank() == 0 ? 0 : 4 * 12 * 12 * 8);

  Scene<3> one_level = slabs(1);
  one_level.layout.seams = Seams::stitched;
  Job with_ghosts(one_level);
  with_ghosts.run();
  EXPECT_EQ(with_ghosts.extractor.traffic().bytes_sent, 0);
}

TEST(Traffic, WarmCallsAllocateNothingAndLaunchesDoNotGrowWithBlocks) {
  static int launches = 0;
  static int allocations = 0;
  namespace tools = Kokkos::Tools::Experimental;
  std::vector<int> counts;
  for (int const across : {1, 6}) {
    Job job(slabs(0, across));
    job.run({0}, true);
    launches = allocations = 0;
    tools::set_begin_parallel_for_callback([](char const*, std::uint32_t, std::uint64_t*) { ++launches; });
    tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle, char const*, void const*,
                                         std::uint64_t bytes) { allocations += bytes > 0 ? 1 : 0; });
    job.run({0}, true);
    tools::set_begin_parallel_for_callback(nullptr);
    tools::set_allocate_data_callback(nullptr);
    EXPECT_EQ(allocations, 0);
    counts.push_back(launches);
    EXPECT_EQ(job.extractor.traffic().bytes_held > 0, ranks() > 1);
    job.extractor.release();
    EXPECT_EQ(job.extractor.traffic().bytes_held, 0U);
    EXPECT_GT(job.run().vertex_count(), 0);
  }
  EXPECT_GT(counts[0], 0);
  EXPECT_EQ(counts[0], counts[1]);
}

TEST(Traffic, TakesItsMemoryFromTheExtractorsResource) {
  scenes::Pool pool;
  Job job(slabs());
  std::uint64_t const expected = fingerprint(Exec(), job.run({0}, true));
  job.extractor = mpi::Extractor<3>(Exec(), pool);
  for (int call = 0; call < 2; ++call) {
    Mesh<3> mesh;
    EXPECT_EQ(scenes::Pool::bypassed_by([&] {
                mesh = job.run({0}, true);
                mpi::global_ids(Exec(), job.domain, mesh, pool);
              }),
              scenes::Labels{"isoblock::mpi::global_ids"});
    EXPECT_EQ(fingerprint(Exec(), mesh), expected);
    job.extractor.release();
  }
  EXPECT_EQ(pool.bytes_in_use, 0U);
}

TEST(Domain, MayHaveNoBlocksAnywhere) {
  Scene<3> scene = slabs();
  scene.blocks.clear();
  Job job(scene);
  EXPECT_EQ(mpi::gather(Exec(), MPI_COMM_WORLD, job.run()).vertex_count(), 0);
  EXPECT_EQ(mpi::global_ids(Exec(), job.domain, job.run()).global_count, 0);
  EXPECT_EQ(job.extractor.measure(job.domain, job.stored.field, 0.0, Options{}).volume, 0);
}

TEST(Domain, WorksOnAnyCommunicator) {
  Scene<3> const scene = slabs();
  Job job(scene);
  std::uint64_t const expected = mpi::fingerprint(Exec(), MPI_COMM_WORLD, job.run());
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank(), &reversed);
  job.domain = mpi::Blocks<3>(reversed, scene.nodes(), scene.own_blocks(), scene.layout);
  MPI_Comm_free(&reversed);
  EXPECT_EQ(mpi::fingerprint(Exec(), MPI_COMM_WORLD, job.run()), expected);
}

TEST(Domain, ServesSingleCalls) {
  Job job(slabs());
  auto const& field = job.stored.field;
  auto const mesh = mpi::extract(Exec(), job.domain, field, 0.0, Options{});
  EXPECT_GT(mesh.simplex_count(), 0);
  EXPECT_EQ(fingerprint(Exec(), mesh), fingerprint(Exec(), job.run()));
  EXPECT_EQ(mpi::measure(Exec(), job.domain, field, 0.0, Options{}).area,
            job.extractor.measure(job.domain, field, 0.0, Options{}).area);
}

// The example of docs/mpi.md.
TEST(Manual, Mpi) {
  namespace iso = isoblock;
  Scene<3> const scene = slabs();
  Job const job(scene);
  Exec const exec;
  MPI_Comm comm = MPI_COMM_WORLD;
  auto const [nodes, own_boxes, layout, field] =
      std::tuple(scene.nodes(), scene.own_blocks(), scene.layout, job.stored.field);

  iso::mpi::Blocks<3> const domain(comm, nodes, own_boxes, layout);
  iso::mpi::Extractor<3> extractor(exec);
  iso::Options options;
  options.edges = true;  // for global_ids and gather

  auto const mesh = extractor.extract(domain, field, 0.0, options);
  auto const numbers = extractor.measure(domain, field, 0.0, options);
  auto const numbering = iso::mpi::global_ids(exec, domain, mesh);
  auto const whole = iso::mpi::gather(exec, comm, mesh);
  EXPECT_GT(numbers.area, 0);
  EXPECT_EQ(whole.vertex_count(), rank() == 0 ? numbering.global_count : 0);
}

TEST(Errors, InBlocksAreRaisedOnAllRanks) {
  auto const with_block = [](Block<3> const& block, int holder) {
    Scene<3> scene = slabs();
    scene.blocks.push_back(block);
    scene.holders.push_back(holder);
    return scene.domain();
  };
  expect_error("outside the domain", [&] { with_block({{12, 0, 0}, {1, 1, 1}}, ranks() - 1); });
  expect_error("negative level", [&] { with_block({{0, 0, 0}, {1, 1, 1}, -1}, ranks() - 1); });
  for (int const holder : {0, ranks() - 1})
    expect_error("overlap on level 0", [&] { with_block({{11, 11, 3}, {1, 1, 1}}, holder); });
  EXPECT_NO_THROW(with_block({{11, 11, 3}, {1, 1, 1}, 1}, ranks() - 1));
}

TEST(Errors, InStitchedLevelsAreRaisedOnAllRanks) {
  // The first of `more` goes to rank 0, which holds the block under them, and the rest to the last rank.
  auto const with_blocks = [](std::vector<Block<3>> const& more) {
    Scene<3> scene = slabs();
    scene.layout.seams = Seams::stitched;
    for (Block<3> const& block : more) {
      scene.blocks.push_back(block);
      scene.holders.push_back(&block == more.data() ? 0 : ranks() - 1);
    }
    return scene.domain();
  };
  Block<3> const half{{2, 2, 2}, {1, 2, 2}, 1};
  EXPECT_NO_THROW(with_blocks({half, {{6, 4, 4}, {2, 4, 4}, 2}}));
  expect_error("cell (1, 1, 1) on level 0, in block 0 of rank 0, partly covered", [&] {
    with_blocks({half, {{6, 4, 4}, {2, 4, 3}, 2}});
  });
  Block<3> const whole{{2, 2, 2}, {2, 2, 2}, 1};
  expect_error("overlap on level 1", [&] { with_blocks({whole, half}); });
  expect_error("overlap on level 0", [&] { with_blocks({{{}, {1, 1, 1}, 0}}); });
  expect_error("too deep", [&] { with_blocks({whole, {{}, {1, 1, 1}, 30}}); });
}

TEST(Errors, InACallAreRaisedOnAllRanksAndLeaveTheExtractorUsable) {
  Job job(slabs());
  std::uint64_t const expected = mpi::fingerprint(Exec(), MPI_COMM_WORLD, job.run());
  expect_error("level must be finite", [&] { job.run({is_last() ? NAN : 0.0}); });

  auto const field = job.stored.field;
  if (is_last()) job.stored.field = {};
  expect_error("other blocks", [&] { job.run(); });
  job.stored.field = field;

  Mesh<3> bare = job.run();
  if (is_last()) bare.edge_ids = {};
  expect_error("Options::edges", [&] { mpi::gather(Exec(), MPI_COMM_WORLD, bare); });
  expect_error("Options::edges", [&] { mpi::global_ids(Exec(), job.domain, bare); });
  expect_error("root", [&] { mpi::gather(Exec(), MPI_COMM_WORLD, job.run(), is_last() ? -1 : 0); });

  Mesh<3>::Rows<float> const one_vertex("one vertex", 1);
  if (is_last()) job.extractor.local().output(Output::vertices).use(one_vertex);
  expect_error<CapacityError>("are needed", [&] { job.run(); });
  Mesh<3>::Rows<float> const plenty("plenty", 3000);
  job.extractor.local().output(Output::vertices).use(plenty);
  EXPECT_EQ(mpi::fingerprint(Exec(), MPI_COMM_WORLD, job.run()), expected);
}

TEST(Errors, ComeFromRanksThatDisagree) {
  if (ranks() == 1) GTEST_SKIP() << "needs two ranks";
  auto const with_change = [](auto const& change) {
    Scene<3> scene = slabs();
    if (is_last()) change(scene);
    return scene.domain();
  };
  expect_error("nodes must", [&] { with_change([](Scene<3>& scene) { ++scene.cells[0]; }); });
  expect_error("layout must", [&] { with_change([](Scene<3>& scene) { scene.layout.valid_ghosts = 1; }); });
  expect_error("layout must", [&] { with_change([](Scene<3>& scene) { scene.layout.boundaries = {}; }); });
  expect_error("layout must",
               [&] { with_change([](Scene<3>& scene) { scene.layout.seams = Seams::stitched; }); });

  Job job(slabs());
  expect_error("levels must", [&] { job.run({is_last() ? 1.0 : 0.0}); });
  expect_error("same call", [&] { job.run({0}, is_last()); });
  expect_error("same call",
               [&] { job.run({0}, false, with_ids(is_last() ? Inside::above : Inside::below)); });
  expect_error("same call", [&] {
    if (is_last()) job.run();
    job.extractor.measure(job.domain, job.stored.field, 0.0, Options{});
  });
  expect_error("root must be the same", [&] { mpi::gather(Exec(), MPI_COMM_WORLD, job.run(), rank()); });
  expect_error("same call", [&] { job.run({0}, false, {Inside::below, true, is_last()}); });
  Mesh<3> mesh = job.run();
  if (is_last()) mesh.weights = {};
  expect_error("same arrays", [&] { mpi::gather(Exec(), MPI_COMM_WORLD, mesh); });
}

TEST(Attributes, AreMatchedByName) {
  Scene<3> const scene = slabs();
  Job job(scene);
  Stored<3> const other(scene, job.domain.local(), 1);
  auto const a = interpolated("a", job.stored.field);
  auto const b = interpolated("b", other.field);
  auto const whole = [&](auto const& first, auto const& second) {
    return mpi::gather(Exec(), MPI_COMM_WORLD,
                       job.extractor.extract(job.domain, job.stored.field, 0.0, with_ids(), first, second));
  };
  bool const swaps = rank() % 2 == 1;
  auto const found = whole(swaps ? b : a, swaps ? a : b);
  auto const expected = whole(a, b);
  for (std::size_t n = 0; n < 2; ++n) {
    auto const& bytes = found.attributes[n].bytes;
    EXPECT_TRUE(std::equal(bytes.data(), bytes.data() + bytes.size(), expected.attributes[n].bytes.data()));
  }
  if (ranks() > 1)
    expect_error("same requests", [&] { whole(a, is_last() ? interpolated("c", other.field) : b); });
}

// test_rank_series.py runs this with a folder of its own, and reads the files with VTK.
TEST(Series, HasEmptyStepsAndRanksAndIsCarriedOn) {
  char const* const kept = std::getenv("ISOBLOCK_SERIES_DIR");
  std::uint32_t const tag = detail::Collective(MPI_COMM_WORLD).all_gather(std::random_device()())[0];
  std::string const folder =
      kept != nullptr ? kept : ::testing::TempDir() + "isoblock-" + std::to_string(tag);
  Scene<3> corner = slabs();
  corner.is_noise = false;
  corner.layout.boundaries = {};
  Job everywhere(slabs());
  Job first_ranks(corner);
  Job refined(refined_slabs());
  std::vector<std::string> paths{folder + "/run.pvd"};
#ifdef ISOBLOCK_HAS_HDF5
  paths.push_back(folder + "/run.vtkhdf");
#endif
  for (std::string const& path : paths) {
    std::vector<double> times;
    auto const append = [&](mpi::Series const& series, Mesh<3> const& mesh) {
      times.push_back(static_cast<double>(times.size()));
      EXPECT_TRUE(series.append(Exec(), times.back(), mesh).empty());
      EXPECT_EQ(series.times(), times);
      auto const whole = mpi::gather(Exec(), MPI_COMM_WORLD, mesh);
      if (rank() == 0)
        io::write(folder + "/whole-" + std::to_string(times.size() - 1) + ".vtp",
                  io::describe(Exec(), whole));
    };
    {
      mpi::Series const series(MPI_COMM_WORLD, path);
      append(series, everywhere.run({0}, true));
      append(series, everywhere.run({1000}, true));
    }
    mpi::Series const restarted(MPI_COMM_WORLD, path);
    append(restarted, first_ranks.run({0}, true));
    expect_error("time must",
                 [&] { restarted.append(Exec(), is_last() ? NAN : 9.0, everywhere.run({0}, true)); });
    if (ranks() > 1)
      expect_error("time must be the same",
                   [&] { restarted.append(Exec(), 9.0 + rank(), everywhere.run()); });
    append(restarted, refined.run({8}, true));
  }
  expect_error(".pvd", [&] { mpi::Series(MPI_COMM_WORLD, is_last() ? folder + "/run.txt" : paths[0]); });
  expect_error<std::runtime_error>("run.pvd", [&] {
    mpi::Series(MPI_COMM_WORLD, paths[0] + "/below-a-file.pvd").append(Exec(), 0, everywhere.run());
  });
  if (kept == nullptr && rank() == 0) std::filesystem::remove_all(folder);
}

}  // namespace spread
