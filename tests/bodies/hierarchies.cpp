// Seeded hierarchies against a flood fill, on any number of ranks.

#include "../amr/random_hierarchy.hpp"
#include "flood_fill.hpp"
#include "tables.hpp"

#ifdef ISOBLOCK_HAS_MPI
#include <mpi.h>
#endif

#include <deque>

namespace isoblock::testing {
namespace {

/// A host copy of 32-bit integers in the default space's memory.
std::vector<std::int32_t> integers_of(std::shared_ptr<void> const& data, std::int64_t count) {
  rt::Mesh carrier;
  carrier.levels.emplace_back().vertex_count = count;
  carrier.attributes = {{"labels", {io::Number::int32, 1, data}}};
  rt::Mesh const copy = rt::moved_to({rt::Space::host}, carrier);
  auto const* const first = static_cast<std::int32_t const*>(copy.attributes[0].values.data.get());
  return {first, first + count};
}

/// A hierarchy cut into blocks, with the fields that a census is asked for.
template <int Dim>
struct Dealt {
  using Cell = typename Hierarchy<Dim>::Cell;

  Hierarchy<Dim> const& hierarchy;
  std::vector<Block<Dim>> blocks;
  std::deque<StoredLeaves<Dim, Host>> stored;
  rt::Domain domain;
  rt::BodyFields fields;

  static double noise(Cell const& cell, int salt) {
    std::uint64_t hash = detail::hash_pair(salt, cell.level);
    for (int a = 0; a < Dim; ++a) hash = detail::hash_pair(hash, cell.index[a]);
    return static_cast<double>(hash >> 11U) * 0x1p-53;
  }
  static double weight(Cell const& cell) { return 0.01 + noise(cell, 0); }
  static double quantity(Cell const& cell) { return noise(cell, 1) - 0.5; }
  static double velocity(Cell const& cell, int axis) { return 2 * noise(cell, 2 + axis) - 1; }

  /// With `is_spread`, every rank gets some of the blocks.
  Dealt(Hierarchy<Dim> const& given, bool is_spread, bool has_weight, bool is_listed, Dice& dice)
      : hierarchy(given),
        blocks(share_of(random_blocks(given, dice), is_spread, dice)),
        domain(domain_of(is_spread, is_listed)) {
    std::array<int, 3> order = dice.axis_order();
    if (is_spread && dice.one_in(4)) std::rotate(order.begin(), order.begin() + world.rank % 3, order.end());
    fields.field = store(&Cell::value, order);
    if (has_weight) fields.weight = store(weight, dice.axis_order());
    rt::Field const other = store(quantity, order);
    fields.integrals = {{"g", other}};
    fields.means = {{"m", other}};
    fields.extremes = {{"e", other}};
    for (int a = 0; a < Dim; ++a)
      fields.velocity.push_back(store([a](Cell const& cell) { return velocity(cell, a); }, order));
  }

  /// The same blocks, as regions that each rank takes some of.
  [[nodiscard]] rt::BodyParts in_regions(Dice& dice) const {
    std::vector<rt::Block> regions{{{}, {1, 1, 1}, hierarchy.finest_level()}};
    for (int a = 0; a < Dim; ++a)
      regions[0].cells[a] = hierarchy.root_cells[a] * hierarchy.refinement(regions[0].level);
    for (int cuts = dice.below(4); cuts > 0; --cuts) {
      int const axis = dice.below(Dim);
      rt::Block& lower = regions[dice.below(static_cast<int>(regions.size()))];
      rt::Block upper = lower;
      lower.cells[axis] = dice.below(lower.cells[axis] + 1);
      upper.lower[axis] += lower.cells[axis];
      upper.cells[axis] -= lower.cells[axis];
      regions.push_back(upper);
    }
    return [this, own = share_of(regions, true, dice)](auto const& visit) {
      for (rt::Block const& region : own) visit({domain, fields, region});
    };
  }

 private:
  template <class T>
  static std::vector<T> share_of(std::vector<T> const& all, bool is_spread, Dice& dice) {
    std::vector<T> own;
    for (T const& some : all) {
      if (!is_spread || dice.below(world.size) == world.rank) own.push_back(some);
    }
    return own;
  }

  [[nodiscard]] rt::Domain domain_of(bool is_spread, bool is_listed) const {
    rt::DomainDescription described;
    described.blocks.emplace(blocks.size());
    described.layout = {Centring::cell, hierarchy.layout.valid_ghosts, {}, hierarchy.layout.refinement_ratio};
    for (int a = 0; a < Dim; ++a) {
      std::vector<double> const& nodes = hierarchy.nodes[a];
      described.axes.push_back({hierarchy.root_cells[a] + 1, nodes[0], nodes[1] - nodes[0],
                                is_listed ? nodes : std::vector<double>{}});
      described.layout.boundaries[a] = hierarchy.layout.boundaries[a];
      for (std::size_t n = 0; n < blocks.size(); ++n) {
        rt::Block& block = (*described.blocks)[n];
        std::tie(block.lower[a], block.cells[a], block.level) =
            std::tuple(blocks[n].lower[a], blocks[n].cells[a], blocks[n].level);
      }
    }
    return rt::Domain::from(described, is_spread ? world.ranks : std::nullopt);
  }

  rt::Field store(typename StoredLeaves<Dim, Host>::Value const& value, std::array<int, 3> const& order) {
    rt::Field field{io::Number::float64, rt::Space::host, {}};
    for (BlockArray<double, Dim> const& array : stored.emplace_back(hierarchy, blocks, order, value).arrays) {
      Block<Dim> const& block = blocks[field.arrays.size()];
      rt::Samples& samples = field.arrays.emplace_back(rt::Samples{array.data});
      for (int a = 0; a < Dim; ++a) {
        samples.extents[a] = block.cells[a] + 2 * (block.lower[a] - array.lower[a]);
        samples.strides[a] = array.strides[a];
        samples.lower[a] = array.lower[a];
      }
    }
    return field;
  }
};

template <int Dim>
void expect_rows(BodyTable const& table, FloodFill<Dim> const& expected, bool has_weight) {
  ASSERT_EQ(table.rows, static_cast<std::int64_t>(expected.leaves.size()));
  auto const weight = [&](auto const& cell) { return has_weight ? Dealt<Dim>::weight(cell) : 1; };
  for (int body = -1; body < table.rows; ++body) {
    std::map<std::string, double> row = expected.row(body, weight, Dealt<Dim>::quantity);
    // The flood fill leaves a body where its first leaf is. The table's centroid is within the domain.
    for (int a = 0; a < Dim && body >= 0; ++a) {
      std::string const axis{"xyz"[a]};
      double const centroid = table["centroid_" + axis][body];
      double const turns = std::round((centroid - row["centroid_" + axis]) / expected.length(a));
      if (std::isnan(turns)) continue;
      for (char const* const name : {"centroid_", "min_", "max_"})
        row[name + axis] += turns * expected.length(a);
      ASSERT_NEAR((centroid - expected.hierarchy.nodes[a][0]) / expected.length(a), 0.5, 0.5 + 1e-12);
    }
    for (auto const& [name, value] : row) {
      double const found = body < 0 ? table.rest(name) : table[name][body];
      if (std::isnan(value) && std::isnan(found)) continue;
      ASSERT_NEAR(found, value, 1e-11 * (1 + std::abs(value))) << name << " of body " << body;
    }
  }
}

template <int Dim>
void expect_labels(rt::Census& census, Dealt<Dim> const& dealt, FloodFill<Dim> const& expected) {
  std::vector<std::int32_t> labels;
  for (Block<Dim> const& block : dealt.blocks) {
    for_each_index<Dim>(block.cells, [&](Index<Dim> index) {
      for (int a = 0; a < Dim; ++a) index[a] += block.lower[a];
      labels.push_back(expected.bodies[dealt.hierarchy.find(block.level, index)]);
    });
  }
  EXPECT_EQ(integers_of(census.labels(dealt.domain).owner, static_cast<std::int64_t>(labels.size())), labels);
}

/// Every vertex has a body, and the bodies' areas add up to the free surface.
template <int Dim>
void expect_vertices(rt::Census& census, Dealt<Dim> const& dealt, BodyTable const& table,
                     FloodFill<Dim> const& expected, Inside inside) {
  rt::Extractor extractor;
  rt::Options options;
  options.inside = inside;
  options.edges = true;
  options.real = io::Number::float64;
  rt::Mesh const mesh = extractor.extract(dealt.domain, dealt.fields.field, {0.0}, options);
  std::vector<std::int32_t> const bodies =
      integers_of(census.bodies_at(mesh, dealt.domain).data, mesh.vertex_count());
  Hierarchy<Dim> const& hierarchy = dealt.hierarchy;
  Lattice<Dim> const lattice = Blocks<Dim>(hierarchy.grid(), {}, hierarchy.layout).lattice();
  rt::Mesh const on_host = rt::moved_to({rt::Space::host}, mesh);
  for (std::int64_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    Edge<Dim> const edge =
        lattice.edge(static_cast<std::int64_t const*>(on_host.edge_ids.data.get())[vertex]);
    int body = -1;
    for (int end = 0; end < 2; ++end) {
      Index<Dim> index = edge.lower;
      index[edge.axis] += end;
      for (int a = 0; a < Dim; ++a) {
        std::int64_t const count = lattice.cells[a] * lattice.refinement(edge.sheet);
        index[a] = lattice.periodic[a] ? (index[a] + count) % count
                                       : std::clamp<std::int64_t>(index[a], 0, count - 1);
      }
      body = std::max(body, expected.bodies[hierarchy.find(edge.sheet, index)]);
    }
    EXPECT_TRUE(body >= 0 && bodies[vertex] == body)
        << "vertex " << vertex << ": " << bodies[vertex] << ", not " << body;
  }
  auto const& boundaries = hierarchy.layout.boundaries;
  if (std::count(boundaries.data(), boundaries.data() + Dim, Boundary::closed) > 0) return;
  double const area = extractor.measure(dealt.domain, dealt.fields.field, 0, inside).area;
  EXPECT_NEAR(std::accumulate(table["area"], table["area"] + table.rows, 0.0), area, 1e-11 * area + 1e-12);
}

/// Another refinement of the same root cells, with other values.
template <int Dim>
Hierarchy<Dim> regridded(Hierarchy<Dim> const& old, Dice& dice) {
  Hierarchy<Dim> fresh(old.root_cells, old.layout.refinement_ratio);
  std::tie(fresh.layout, fresh.nodes) = std::pair(old.layout, old.nodes);
  refine_at_random(fresh, static_cast<int>(old.cells.size()), 3, dice);
  fill_at_random(fresh, MissingData::sometimes, dice);
  return fresh;
}

template <int Dim>
void try_hierarchy(int seed) {
  Dice dice(seed);
  Hierarchy<Dim> before = random_hierarchy<Dim>(dice);
  bool const is_listed = dice.one_in(3);
  for (int a = 0; a < Dim && is_listed; ++a) {
    for (double& node : before.nodes[a]) node += dice.between(0, 0.1);
  }
  Hierarchy<Dim> const after = regridded(before, dice);
  bool const has_weight = dice.one_in(2);
  BodyOptions options;
  options.inside = dice.one_in(2) ? Inside::above : Inside::below;
  options.wall_area = options.overlaps = true;
  options.area = dice.one_in(4);
  options.elapsed = dice.between(0, 1);

  rt::Census spread, alone, in_parts;
  std::optional<FloodFill<Dim>> old;
  for (Hierarchy<Dim> const* const hierarchy : {static_cast<Hierarchy<Dim> const*>(&before), &after}) {
    Dealt<Dim> const share(*hierarchy, true, has_weight, is_listed, dice);
    Dealt<Dim> const whole(*hierarchy, false, has_weight, is_listed, dice);
    SCOPED_TRACE("seed " + std::to_string(seed) + (old ? ", regridded: " : ": ") +
                 to_text(*hierarchy, share.blocks));
    FloodFill<Dim> const expected(*hierarchy, options.inside);
    BodyTable const table = spread.take(share.domain, share.fields, 0, options);
    expect_rows(table, expected, has_weight);
    expect_labels(spread, share, expected);
    if (options.area) expect_vertices(spread, share, table, expected, options.inside);
    if (old) {
      auto const overlaps = expected.overlaps(
          *old, [&](auto const& cell, int a) { return options.elapsed * Dealt<Dim>::velocity(cell, a); });
      EXPECT_EQ(table.overlaps.size(), overlaps.size());
      for (Overlap const& found : table.overlaps) {
        auto const pair = overlaps.find({found.body, found.old_body});
        EXPECT_NEAR(found.volume, pair == overlaps.end() ? 0 : pair->second, 1e-11 * found.volume);
      }
    }
    expect_same_bits(alone.take(whole.domain, whole.fields, 0, options), table);
    expect_same_bits(in_parts.take({}, whole.in_regions(dice), 0, options, world.ranks), table);
    if (!old && dice.one_in(2)) {  // A restart, at which the runs go to any ranks.
      BodyFootprint footprint = alone.footprint();
      auto const is_anothers = [&](BodyRun const& /*run*/) { return dice.below(world.size) != world.rank; };
      footprint.runs.erase(std::remove_if(footprint.runs.begin(), footprint.runs.end(), is_anothers),
                           footprint.runs.end());
      spread = rt::Census();
      spread.restore(footprint);
    }
    old.emplace(expected);
  }
}

/// Ranks take turns on few cores, so more of them try fewer hierarchies. All stop at the first failure.
template <int Dim>
void try_hierarchies() {
  char const* const wanted = std::getenv("ISOBLOCK_TEST_HIERARCHIES");
  int const count = wanted != nullptr ? std::stoi(wanted)
                                      : (is_sanitized || has_device ? 60 : 500) / world.size / world.size + 3;
  for (int seed = 0, failed = 0; seed < count && failed == 0; ++seed) {
    try_hierarchy<Dim>(100'000 * world.size + seed);
    failed = ::testing::Test::HasFailure() ? 1 : 0;
#ifdef ISOBLOCK_HAS_MPI
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
#endif
  }
}

TEST(Bodies, AreThoseOfAFloodFillIn2D) { try_hierarchies<2>(); }
TEST(Bodies, AreThoseOfAFloodFillIn3D) { try_hierarchies<3>(); }

TEST(Bodies, FillWholeTilesAndCrossTheirFaces) {
  Dice dice(1);
  for (double const share_inside : {0.25, 0.35, 0.97}) {
    Hierarchy<3> hierarchy({35, 66, 18}, 2, Boundary::periodic);
    hierarchy.refine_to({{60, 58, 12}, {8, 12, 8}, 1});
    hierarchy.fill([&](auto const& /*centre*/) { return dice.between(0, 1) - share_inside; });
    Dealt<3> const share(hierarchy, true, false, false, dice);
    BodyOptions options;
    options.wall_area = true;
    BodyTable const table = rt::Census().take(share.domain, share.fields, 0, options);
    if (world.rank == 0) expect_rows(table, FloodFill<3>(hierarchy, Inside::below), false);
  }
}

TEST(Bodies, AMistakeOnOneRankIsAnErrorOnAll) {
  Dice dice(2);
  Hierarchy<2> const hierarchy = random_hierarchy<2>(dice);
  Dealt<2> share(hierarchy, true, false, false, dice);
  rt::Census census;
  bool const is_last = world.rank + 1 == world.size;
  auto const unreadable = [&](auto const& /*visit*/) {
    if (is_last) throw std::runtime_error("unreadable");
  };
  EXPECT_THROW((void)census.take({}, unreadable, 0, {}, world.ranks), std::runtime_error);
  EXPECT_THROW((void)census.take(share.domain, share.fields, is_last ? infinity : 0), std::invalid_argument);
  BodyOptions options;
  options.moments = is_last;
  if (world.size > 1) {
    EXPECT_THROW((void)census.take(share.domain, share.fields, 0, options), std::invalid_argument);
  }
  options = {};
  options.on_all_ranks = false;
  std::int64_t const rows = census.take(share.domain, share.fields, 0).rows;
  EXPECT_EQ(census.take(share.domain, share.fields, 0, options).rows, world.rank == 0 ? rows : 0);
}

}  // namespace
}  // namespace isoblock::testing
