// The caller's memory and instances: buffers, resources, limits, and what a call launches and waits for.

#include "guest.hpp"
#include "split.hpp"
#include "tool_events.hpp"
#include "tuning_tests.hpp"

#include <isoblock/host_staging.hpp>
#include <isoblock/streamed.hpp>

#include <cfenv>
#include <map>
#include <thread>

namespace isoblock::testing {
namespace {

using DeviceMemory = Device::memory_space;

TEST_F(Guest, AWarmCallMakesOneFenceOnItsInstanceAndNoCopyOrAllocation) {
  Device const instance = other_instance();
  Extractor<3> extractor(instance);
  ToolEvents const cold = ToolEvents::during([&] { sphere(extractor, 15); });
  ToolEvents const warm = ToolEvents::during([&] { sphere(extractor, 12); });
  EXPECT_EQ(warm.allocations.size(), 0U);
  EXPECT_EQ(warm.copies, 0);
  EXPECT_EQ(warm.fences.size(), 1U);
  EXPECT_EQ(warm.kernels.size(), detail::is_device<Device> ? 3U : 5U);
  EXPECT_EQ(extractor.statistics().reallocations, 0);
  for (auto const* events : {&cold.kernels, &warm.kernels, &warm.fences, &cold.allocations, &cold.regions}) {
    ASSERT_FALSE(events->empty());
    for (auto const& event : *events) EXPECT_EQ(event.label.rfind("isoblock::", 0), 0U) << event.label;
  }
  for (auto const* events : {&cold.kernels, &warm.kernels, &warm.fences}) {
    for (auto const& event : *events)
      EXPECT_EQ(event.instance, Kokkos::Tools::Experimental::device_id(instance)) << event.label;
  }
}

TEST_F(Guest, OnlyEmissionIsRepeatedWhenTheSurfaceOutgrowsABuffer) {
  Extractor<3> extractor;
  sphere(extractor, 5);
  Extractor<3>::mesh_type mesh;
  ToolEvents const events = ToolEvents::during([&] { mesh = sphere(extractor, 15); });
  EXPECT_EQ(events.launches_of("isoblock::classify"), 1);
  EXPECT_EQ(events.launches_of("isoblock::count"), detail::is_device<Device> ? 0 : 1);
  EXPECT_EQ(events.launches_of("isoblock::emit"), 2);
  EXPECT_EQ(events.copies, 0);
  EXPECT_TRUE(same_bytes(on_host(mesh), expected(15)));
}

TEST_F(Guest, AMeshThatIsHeldStaysAndALoopStillAllocatesNothing) {
  Extractor<3> extractor;
  auto const first = sphere(extractor, 15);
  auto const only_vertices = sphere(extractor, 14).vertices;
  extractor.output(Output::simplices).set_growth(Growth::fixed);
  auto last = sphere(extractor, 13);
  EXPECT_TRUE(same_bytes(on_host(first), expected(15)));
  EXPECT_NE(last.vertices.data(), only_vertices.data());

  last = sphere(extractor, 13);
  ToolEvents const warm = ToolEvents::during([&] {
    for (int radius = 12; radius >= 9; --radius) last = sphere(extractor, radius);
  });
  EXPECT_EQ(warm.allocations.size(), 0U);
  EXPECT_TRUE(same_bytes(on_host(last), expected(9)));
}

// These are made before Kokkos starts, and go after it has ended. The program would abort.
Extractor<3> global_extractor;
Extractor<3>::mesh_type global_mesh;
Mesh<3, Kokkos::HostSpace> global_copy;

TEST_F(Guest, WhatIsGlobalDoesNoHarm) {
  global_mesh = extract(Device(), grid, stored.field, 15.0, normals());
  global_copy = to_host(Device(), sphere(global_extractor, 15));
  EXPECT_TRUE(same_bytes(on_host(global_mesh), global_copy));
}

#if defined(__GLIBC__) && defined(__x86_64__)
TEST_F(Guest, NothingTrapsAndTheTrapsAreLeftOn) {
  for (int k = 0; k < 90; ++k) table[{20, 5, k}] = not_a_number;
  stored = Stored<3>(table);
  auto const reference = expected(15);
  int const traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  Extractor<3> extractor;
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(traps);
  auto const mesh = sphere(extractor, 15);
  EXPECT_EQ(fedisableexcept(traps), traps);
  EXPECT_TRUE(same_bytes(on_host(mesh), reference));
}
#endif

TEST_F(Guest, LaunchesDoNotGrowWithTheBlocks) {
  std::mt19937 random(1);
  std::vector<std::size_t> launches;
  for (int const cuts : {0, 300}) {
    Blocks<3> const domain(Grid<3>({42, 41, 91}), random_split<3>(table.extents, cuts, random));
    Scattered<3> const scattered(table, domain);
    auto const field = block_arrays(Device(), domain, scattered.arrays);
    Extractor<3> extractor;
    extractor.extract(domain, field, 15);
    ToolEvents const warm = ToolEvents::during([&] { extractor.extract(domain, field, 15); });
    EXPECT_EQ(warm.copies, 0);
    EXPECT_EQ(warm.allocations.size(), 0U);
    launches.push_back(warm.kernels.size());
  }
  EXPECT_EQ(launches, (std::vector<std::size_t>{5, 5}));
}

TEST_F(Guest, AnAsynchronousCallWaitsForNothingUntilAsked) {
  Extractor<3> extractor(other_instance());
  sphere(extractor, 15);
  auto const start = [&] { return extractor.extract_async(grid, stored.field, 12.0, normals()); };
  std::vector<decltype(start())> pending;
  EXPECT_EQ(ToolEvents::during([&] { pending.push_back(start()); }).fences.size(), 0U);
  EXPECT_TRUE(same_bytes(on_host(pending[0].wait()), expected(12)));
  EXPECT_TRUE(throws_about<std::logic_error>("twice", [&] { pending[0].wait(); }));
  auto overtaken = start();
  sphere(extractor, 3);
  EXPECT_TRUE(throws_about<std::logic_error>("next call", [&] { overtaken.wait(); }));
}

TEST_F(Guest, ExtractorsOnDifferentInstancesRunFromDifferentThreads) {
  if (std::string(Device::name()) == "Threads") GTEST_SKIP() << "this back end launches from one thread only";
  std::vector<Device> const streams = instances();
  std::vector<Extractor<3>::mesh_type> meshes(streams.size());
  std::vector<std::thread> threads;
  for (std::size_t n = 0; n < streams.size(); ++n) {
    threads.emplace_back([&, n] {
      Extractor<3> extractor(streams[n]);
      for (int radius = 5; radius <= 10; ++radius)
        meshes[n] = sphere(extractor, radius + static_cast<double>(n));
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_TRUE(same_bytes(on_host(meshes[0]), expected(10)));
  EXPECT_TRUE(same_bytes(on_host(meshes[1]), expected(11)));
}

TEST_F(Guest, BuffersGrowAsTheirPoliciesSay) {
  std::map<Growth, int> reallocations;
  for (Growth const growth : {Growth::exact, Growth::geometric}) {
    Extractor<3> extractor;
    for (Output const output : {Output::vertices, Output::simplices, Output::normals})
      extractor.output(output).set_growth(growth);
    extractor.scratch().reserve(1 << 22);  // So that a GPU has room to park.
    sphere(extractor, 15);
    for (int step = 1; step <= 4; ++step) {
      sphere(extractor, 15 + 0.5 * step);
      reallocations[growth] += extractor.statistics().reallocations;
    }
  }
  EXPECT_EQ(reallocations[Growth::exact], 12);
  EXPECT_EQ(reallocations[Growth::geometric], 3);

  Extractor<3> extractor;
  std::int64_t const needed = extractor.count(grid, stored.field, 15.0)[0].simplices.size();
  extractor.output(Output::simplices).set_growth(Growth::fixed).reserve(needed - 1);
  try {
    sphere(extractor, 15);
    ADD_FAILURE() << "nothing was thrown";
  } catch (CapacityError const& error) {
    EXPECT_EQ(error.needed(), needed);
  }
  extractor.output(Output::simplices).reserve(needed);
  EXPECT_TRUE(same_bytes(on_host(sphere(extractor, 15)), expected(15)));
  extractor.release();
  EXPECT_EQ(extractor.statistics().bytes_held, 0U);
  extractor.scratch().set_growth(Growth::fixed).reserve(100);
  EXPECT_TRUE(throws_about<CapacityError>("scratch", [&] { sphere(extractor, 15); }));
}

TEST_F(Guest, OutputGoesToTheCallersMemoryAndNeverPastIt) {
  auto const reference = expected(10);
  std::int64_t const rows = reference.simplex_count();
  Kokkos::View<float* [3], Kokkos::LayoutRight> const vertices("vertices", reference.vertex_count());
  Kokkos::View<std::uint32_t*> const indices("indices", 3 * rows + 1);
  Extractor<3> extractor;
  extractor.output(Output::vertices).use(vertices);
  extractor.output(Output::simplices).use(indices.data(), rows);
  EXPECT_TRUE(throws_about<CapacityError>("vertices", [&] { sphere(extractor, 15); }));
  auto const mesh = sphere(extractor, 10);
  EXPECT_EQ(mesh.vertices.data(), vertices.data());
  EXPECT_EQ(static_cast<void*>(mesh.simplices.data()), indices.data());
  EXPECT_TRUE(same_bytes(on_host(mesh), reference));
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), indices)(3 * rows), 0U);

  extractor.output(Output::vertices).use(stored.memory.data(), 10);
  EXPECT_TRUE(throws_about("another type", [&] { sphere(extractor, 10); }));
  extractor.output(Output::vertices).use_own();
  EXPECT_TRUE(same_bytes(on_host(sphere(extractor, 10)), reference));
}

/// A synchronous resource that keeps books, and fails when told to.
struct Ledger {
  std::map<void*, std::size_t> live;
  std::size_t held = 0;
  std::size_t peak = 0;
  int requests = 0;
  int fails_at = -1;

  Ledger() = default;
  Ledger(Ledger const&) = delete;
  Ledger& operator=(Ledger const&) = delete;
  ~Ledger() { EXPECT_TRUE(live.empty()); }

  void* allocate(std::size_t bytes) {
    if (requests++ == fails_at) throw std::bad_alloc();
    void* const memory = Kokkos::kokkos_malloc<DeviceMemory>("ledger", bytes);
    peak = std::max(peak, held += live[memory] = bytes);
    return memory;
  }

  void deallocate(void* memory, std::size_t bytes) {
    EXPECT_EQ(live[memory], bytes);
    held -= bytes;
    live.erase(memory);
    Kokkos::kokkos_free<DeviceMemory>(memory);
  }
};

/// A stream-ordered one, with no synchronous pair.
struct OrderedLedger {
  Device expected_instance;
  Ledger books;

  void* allocate_async(std::size_t bytes, Device const& instance) {
    EXPECT_TRUE(instance == expected_instance);
    return books.allocate(bytes);
  }

  void deallocate_async(void* memory, std::size_t bytes, Device const& instance) {
    EXPECT_TRUE(instance == expected_instance);
    instance.fence();
    books.deallocate(memory, bytes);
  }
};

TEST_F(Guest, AResourceSeesEveryRequestAndGrowthFreesFirst) {
  OrderedLedger resource{other_instance(), {}};
  Extractor<3>::mesh_type kept;
  {
    Extractor<3> extractor(resource.expected_instance, resource);
    extractor.scratch().reserve(1 << 22);
    sphere(extractor, 5);
    ToolEvents const events = ToolEvents::during([&] { kept = sphere(extractor, 15); });
    for (auto const& allocation : events.allocations) EXPECT_EQ(allocation.label, "ledger");
    EXPECT_EQ(extractor.statistics().reallocations, 3);
    EXPECT_EQ(resource.books.held, extractor.statistics().bytes_held);
    EXPECT_EQ(resource.books.peak, resource.books.held);
  }
  EXPECT_EQ(resource.books.live.size(), 3U);
  EXPECT_TRUE(same_bytes(on_host(kept), expected(15)));
}

TEST_F(Guest, AfterAFailureAtAnyAllocationNothingLeaksAndTheNextCallWorks) {
  table[{20, 20, 20}] = not_a_number;
  stored = Stored<3>(table);
  auto const reference = expected(13);
  int failures = 0;
  for (int allocation = 0; allocation < 14; ++allocation) {
    Ledger resource;
    resource.fails_at = allocation;
    Extractor<3> extractor(Device(), resource);
    bool const failed = static_cast<bool>(throws_about<std::bad_alloc>("", [&] {
      sphere(extractor, 5);
      sphere(extractor, 13);
    }));
    resource.fails_at = -1;
    failures += failed ? 1 : 0;
    EXPECT_EQ(resource.held, extractor.statistics().bytes_held);
    EXPECT_TRUE(same_bytes(on_host(sphere(extractor, 13)), reference));
  }
  // A GPU does without room to park, and what it has may spare it one growth of the scratch.
  EXPECT_LE(failures, 9);
  EXPECT_GE(failures, detail::is_device<Device> ? 8 : 9);
}

TEST_F(Guest, TheScratchLimitHoldsOrSaysWhatIsNeeded) {
  Extractor<3> extractor;
  sphere(extractor, 15);
  Statistics const unlimited = extractor.statistics();
  EXPECT_EQ(unlimited.tiles_seen, 2 * 2 * 12);
  EXPECT_GT(unlimited.tiles_active, 8);
  EXPECT_LT(unlimited.tiles_active, unlimited.tiles_seen);
  EXPECT_EQ(unlimited.seconds.classify, 0);

  extractor.set_scratch_limit(1);
  std::size_t least = 0;
  try {
    sphere(extractor, 15);
  } catch (CapacityError const& error) {
    least = static_cast<std::size_t>(error.needed());
  }
  // It allows for NaN, which this field turns out not to have.
  ASSERT_LT(least, unlimited.scratch_bytes * 2 / 3);
  extractor.set_scratch_limit(least);
  extractor.set_pass_timing(true);
  EXPECT_TRUE(same_bytes(on_host(sphere(extractor, 15)), expected(15)));
  EXPECT_LE(extractor.statistics().scratch_bytes, least);
  EXPECT_GE(extractor.statistics().rounds, 4);
  EXPECT_GT(extractor.statistics().seconds.classify, 0);
}

TEST_F(Guest, ScratchIsAtMostAThirdOfAByteASample) {
  Kokkos::View<double> const one_value("one value");
  Grid<3> const large({257, 257, 257});
  Extractor<3> extractor;
  extractor.extract(large, samples<3>(one_value.data(), large.extents(), {0, 0, 0}), 1.0, normals());
  EXPECT_LT(static_cast<double>(extractor.statistics().scratch_bytes), 0.3 * 257 * 257 * 257);
}

TEST_F(Guest, AHostFieldStreamsThroughInSlabs) {
  std::vector<Device> const streams = instances();
  Extractor<3> extractor(streams[0]);
  Grid<3> const window = grid.window({1, 0, 2}, {39, 40, 87}, {1, 0, 2}, {1, 0, 1});
  auto const reference = on_host(extractor.extract(window, stored.field, 21.0, normals()));
  auto const field =
      streamed(samples<3>(table.values.data(), table.extents, stored.field.strides), streams[1]);
  for (std::size_t const limit : {0, 1200000}) {
    extractor.release();
    extractor.set_scratch_limit(limit);
    EXPECT_TRUE(same_bytes(on_host(extractor.extract(window, field, 21.0, normals())), reference));
    EXPECT_EQ(extractor.statistics().rounds > 3, limit > 0);
  }
}

TEST_F(Guest, StagingKeepsItsMemoryAndAMeshOutlivesItsExtractor) {
  HostStaging<> staging;
  auto const mesh = extract(Device(), grid, stored.field, 15.0, normals());
  EXPECT_TRUE(same_bytes(staging.copy(Device(), mesh), expected(15)));
  EXPECT_EQ(ToolEvents::during([&] { staging.copy(Device(), mesh); }).allocations.size(), 0U);
  EXPECT_EQ(staging.copy(Device(), extract(Device(), grid, stored.field, -1.0, normals())).vertex_count(), 0);
}

}  // namespace
}  // namespace isoblock::testing
