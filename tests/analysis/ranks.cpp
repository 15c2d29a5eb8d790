#include "periodic_scenes.hpp"
#include "pool.hpp"
#include "reference.hpp"
#include "stitched_scenes.hpp"

#include <checks/hand_mesh.hpp>
#include <isoblock/domain/curved_grids.hpp>
#include <isoblock/mpi/blocks.hpp>
#include <isoblock/mpi/components.hpp>

namespace scenes {
namespace {

namespace mpi = isoblock::mpi;
using isoblock::detail::Collective;
using isoblock::detail::Mail;

/// This rank's share of boxes `size` cells wide, dealt at random. Of three ranks or more, rank 1 gets none.
template <int Dim>
std::vector<isoblock::Block<Dim>> deal(Index<Dim> const& cells, std::int64_t size, unsigned seed) {
  Collective const ranks(MPI_COMM_WORLD);
  std::mt19937 random(seed);
  std::vector<isoblock::Block<Dim>> own;
  for (isoblock::Block<Dim> block; block.lower[Dim - 1] < cells[Dim - 1];) {
    for (int a = 0; a < Dim; ++a) block.cells[a] = std::min(size, cells[a] - block.lower[a]);
    auto const owner = static_cast<int>(random() % ranks.size());
    if ((owner == 1 && ranks.size() > 2 ? 2 : owner) == ranks.rank()) own.push_back(block);
    for (int a = 0; (block.lower[a] += size) >= cells[a] && a < Dim - 1; ++a) block.lower[a] = 0;
  }
  return own;
}

template <int Dim>
void expect_as_on_one_rank(Mesh<Dim> const& whole_mesh, Mesh<Dim> const& mesh,
                           isoblock::Blocks<Dim> const& domain) {
  Exec const exec;
  Collective ranks(MPI_COMM_WORLD);
  auto const whole = isoblock::find_components(exec, whole_mesh, domain);
  auto const whole_table = isoblock::host_table(exec, whole);
  auto const whole_means = values(isoblock::component_means(exec, whole_mesh, whole, whole_mesh.weights));
  std::map<std::pair<int, std::int64_t>, std::size_t> whole_rows;
  for (std::size_t row = 0; row < whole_table.size(); ++row)
    whole_rows[{whole_table[row].level_index, whole_table[row].id}] = row;

  auto const components = mpi::find_components(exec, MPI_COMM_WORLD, mesh, domain);
  EXPECT_EQ(components.global_count, whole.count());
  int const root = ranks.size() - 1;
  EXPECT_EQ(bits_of(mpi::gather_table(exec, MPI_COMM_WORLD, components, root)),
            ranks.rank() == root ? bits_of(by_id(whole_table)) : std::vector<std::int64_t>{});

  auto const table = isoblock::host_table(exec, components);
  auto const means = values(mpi::component_means(exec, MPI_COMM_WORLD, mesh, components, mesh.weights));
  for (std::size_t row = 0; row < table.size(); ++row) {
    std::size_t const same = whole_rows[{table[row].level_index, table[row].id}];
    EXPECT_EQ(bits_of<Dim>({table[row]}), bits_of<Dim>({whole_table[same]}));
    EXPECT_EQ(means[row], whole_means[same]);
  }
  isoblock::SizeRange const range{0.2, 5, 0.5};
  EXPECT_EQ(ranks.sum(isoblock::keep_components(exec, mesh, components, range).simplex_count()),
            isoblock::keep_components(exec, whole_mesh, whole, range).simplex_count());
}

template <int Dim>
void expect_as_on_one_rank(Scene<Dim> const& scene, std::int64_t block_size, unsigned seed) {
  expect_as_on_one_rank(scene.mesh(), scene.mesh(deal<Dim>(scene.cells, block_size, seed)), scene.domain());
}

/// This rank's share of a mesh of one level, whose simplices are dealt at random by their cell ids.
template <int Dim>
Mesh<Dim> deal_cells(Mesh<Dim> const& whole) {
  Collective const ranks(MPI_COMM_WORLD);
  auto const cells = values(whole.cell_ids);
  auto const corners = values(whole.simplices);
  auto const points = values(whole.vertices);
  auto const ids = values(whole.edge_ids);
  auto const all_weights = values(whole.weights);
  hand::Shape<Dim> shape;
  std::vector<double> weights;
  std::map<int, int> rows;
  for (std::size_t s = 0; s < cells.size(); ++s) {
    if (static_cast<int>(isoblock::detail::scramble(cells[s]) % ranks.size()) != ranks.rank()) continue;
    auto& simplex = shape.cells.emplace_back();
    for (int n = 0; n < Dim; ++n) {
      auto const v = static_cast<std::size_t>(corners[Dim * s + n]);
      auto const [entry, is_new] = rows.try_emplace(static_cast<int>(v), static_cast<int>(rows.size()));
      simplex[n] = entry->second;
      if (!is_new) continue;
      std::copy_n(&points[Dim * v], Dim, shape.points.emplace_back().begin());
      shape.edge_ids.push_back(ids[v]);
      weights.push_back(all_weights[v]);
    }
  }
  Mesh<Dim> mesh = shape.mesh();
  mesh.weights = hand::upload<decltype(mesh.weights)>(weights, weights.size());
  return mesh;
}

template <int Dim>
void expect_stitched_as_on_one_rank(int seed) {
  Dice dice(seed);
  Stitched<Dim> const whole(seeded_hierarchy<Dim>(seed, dice), dice);
  expect_as_on_one_rank(whole.mesh, deal_cells(whole.mesh), whole.domain);
}

TEST(Ranks, GetTheTableOfOneRankAcrossRefinementLevels) {
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    expect_stitched_as_on_one_rank<2>(seed);
    expect_stitched_as_on_one_rank<3>(seed);
  }
}

TEST(Ranks, GetTheTableOfOneRankOnNoise) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    double const missing = seed % 3 == 1 ? 0.04 : 0;
    Scene<3> solid = noise<3>({10, 7, 9}, seed, missing, seed % 4 == 2 ? 10 : 0);
    solid.periodic = {(seed & 1U) != 0, (seed & 2U) != 0, (seed & 4U) != 0};
    solid.levels = {0.2, 0.3};
    solid.origin = {0.1, 100, -7};
    solid.spacing = {0.3, -1.1, 2};
    expect_as_on_one_rank(solid, 3 + seed % 2, seed);
    Scene<2> flat = noise<2>({30, 9}, seed, missing);
    flat.periodic = {(seed & 1U) != 0, (seed & 2U) != 0};
    flat.levels = {0.55};
    expect_as_on_one_rank(flat, 4, seed);
  }
}

TEST(Ranks, CountADropletAcrossThemAndTheSeamsOnce) {
  Scene<3> scene{{12, 12, 12}, [](Point<3> const& p) {
                   return distance<3>(p, {0.2, 11.3, 1.4}, {12, 12, 12}) - 4;
                 }};
  scene.periodic = {true, true, true};
  EXPECT_EQ(table_of(scene).size(), 1U);
  expect_as_on_one_rank(scene, 3, 1);
  scene.levels = {-100};
  expect_as_on_one_rank(scene, 6, 1);
}

TEST(Ranks, GetTheTableOfOneRankOnShortPeriodicAxes) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    expect_as_on_one_rank(thin_noise<3>(seed), 1 + seed % 3, seed);
    expect_as_on_one_rank(thin_noise<2>(seed), 1 + seed % 2, seed);
  }
  for (std::int64_t const n : {1, 2})
    expect_as_on_one_rank(
        Scene<3>{{8, n, 8}, [](Point<3> const& p) { return p[0] - 4; }, {false, true, false}}, 4, 1);
}

TEST(Ranks, MeasureADropletThatCrossesASeamAThousandTimes) {
  expect_as_on_one_rank(winding_band<2>(1050, 0, 1), 300, 1);
}

TEST(Ranks, TakeTheirMemoryFromAResource) {
  Scene<2> scene = noise<2>({12, 12}, 1);
  scene.levels = {0.5};
  auto const mesh = scene.mesh(deal<2>(scene.cells, 3, 1));
  Pool pool;
  mpi::ComponentFinder<2> finder(Exec(), MPI_COMM_WORLD, pool);
  EXPECT_EQ(Pool::bypassed_by([&] { EXPECT_GT(finder.find(mesh).global_count, 1); }), Labels{});
  EXPECT_GT(pool.bytes_in_use, 0U);
}

TEST(Ranks, SendNothingOfDropletsThatTouchNoBorder) {
  Collective const ranks(MPI_COMM_WORLD);
  Scene<3> const scene{{12, 12, 12}, [](Point<3> const& p) {
                         return distance<3>(p, {3.5, 3.5, 3.5}, {6, 6, 6}) - 1.5;
                       }};
  auto const components =
      mpi::find_components(Exec(), MPI_COMM_WORLD, scene.mesh(deal<3>(scene.cells, 6, 2)));
  EXPECT_EQ(components.global_count, 8);
  EXPECT_EQ(components.bytes_sent, 0);
}

TEST(Ranks, KnowThatAFullTurnClosesInSpace) {
  Scene<2> scene{{8, 16}, [](Point<2> const& p) { return p[0] - 4; }, {false, true}};
  scene.spacing = {1, 2 * pi / 16};
  auto const own = deal<2>(scene.cells, 4, 5);
  auto const flat = scene.domain(own);
  mpi::Blocks const polar(MPI_COMM_WORLD, mapped(Exec(), flat.nodes(), isoblock::Cylindrical{}), own,
                          flat.layout());
  auto const components = mpi::find_components(Exec(), MPI_COMM_WORLD, scene.mesh(own), polar);
  EXPECT_EQ(components.global_count, 1);
  for (auto const& ring : host_table(Exec(), components)) EXPECT_TRUE(ring.closed && !ring.wraps[1]);
}

TEST(Ranks, AllRaiseTheErrorOfOne) {
  Collective ranks(MPI_COMM_WORLD);
  Scene<3> const scene = ball(3);
  mpi::ComponentFinder<3> finder(Exec(), MPI_COMM_WORLD);
  auto broken = ranks.rank() == ranks.size() - 1 ? scene.mesh() : Mesh<3>{};
  broken.edge_ids = {};
  EXPECT_THROW(finder.find(broken), std::invalid_argument);
  EXPECT_EQ(finder.find(scene.mesh(deal<3>(scene.cells, 4, 3))).global_count, 1);

  std::int64_t needed = 0;
  try {
    ranks.together([&] {
      ranks.sum(1);
      if (ranks.rank() == ranks.size() / 2) throw isoblock::CapacityError("a test", 42, 1, "rows");
      ranks.together([&] { ranks.exchange(Mail<int>{{0, {1}}}); });
    });
  } catch (isoblock::CapacityError const& error) {
    needed = error.needed();
    EXPECT_NE(std::string(error.what()).find("a test has room for 1 rows"), std::string::npos);
  }
  EXPECT_EQ(needed, 42);
  EXPECT_EQ(ranks.sum(1), ranks.size());
  EXPECT_THROW(Collective{MPI_COMM_NULL}, std::invalid_argument);
}

TEST(Ranks, ExchangeWithoutMeetingTheCallersMessages) {
  Collective ranks(MPI_COMM_WORLD);
  int callers = -1;
  MPI_Request pending = MPI_REQUEST_NULL;
  MPI_Irecv(&callers, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
  for (int round = 0; round < 6; ++round) {
    auto const letter = [round](int from, int to) {
      return std::vector<int>((from + 2 * to + round) % 3 * std::size_t{20000}, 100 * from + to);
    };
    Mail<int> outgoing;
    Mail<int> expected;
    for (int other = 0; other < ranks.size(); ++other) {
      outgoing[other] = letter(ranks.rank(), other);
      if (!letter(other, ranks.rank()).empty()) expected[other] = letter(other, ranks.rank());
    }
    EXPECT_EQ(ranks.exchange(outgoing), expected);
  }
  int const message = 7;
  MPI_Send(&message, 1, MPI_INT, ranks.rank(), 1, MPI_COMM_WORLD);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  EXPECT_EQ(callers, 7);
}

}  // namespace
}  // namespace scenes

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  Kokkos::initialize(argc, argv);
  int const failed = RUN_ALL_TESTS();
  Kokkos::finalize();
  MPI_Finalize();
  return failed;
}
