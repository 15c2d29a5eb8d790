// The host's plan for stitched levels. No kernel runs here.

#include "painted_levels.hpp"
#include "random_levels.hpp"

#include <gtest/gtest.h>

namespace isoblock::testing {
namespace {

template <int Dim>
BlockLayout<Dim> stitched() {
  BlockLayout<Dim> layout;
  for (int a = 0; a < Dim; ++a) layout.boundaries[a] = Boundary::open;
  return layout;
}

template <class Work>
std::string error_of(Work const& work) {
  try {
    work();
  } catch (std::invalid_argument const& error) {
    return error.what();
  }
  return "no error";
}

/// ISOBLOCK_MORE_SCENES multiplies their number, for a longer search.
template <int Dim>
void check_random_levels(unsigned count) {
  char const* const factor = std::getenv("ISOBLOCK_MORE_SCENES");
  count *= factor != nullptr ? static_cast<unsigned>(std::stoi(factor)) : 1;
  std::int64_t seam_cells = 0;
  std::int64_t gap_ghosts = 0;
  for (unsigned seed = 0; seed < count; ++seed) {
    RandomLevels<Dim> const levels(seed);
    PlanCheck<Dim> check(Blocks<Dim>(Grid<Dim>(levels.nodes()), levels.blocks, levels.layout), seed % Dim);
    ASSERT_EQ(check.first_fault(), "") << "seed " << seed;
    seam_cells += check.seam_cells;
    gap_ghosts += check.gap_ghosts;
  }
  EXPECT_GT(seam_cells, count);
  EXPECT_GT(gap_ghosts, count / 4);
}

TEST(BlockPlans, MatchAPaintingIn2D) { check_random_levels<2>(50); }
TEST(BlockPlans, MatchAPaintingIn3D) { check_random_levels<3>(20); }

TEST(BlockPlans, MatchAPaintingWhereLongBlocksTouchManyShortOnes) {
  std::vector<Block<3>> blocks{{{0, 0, 0}, {60, 2, 2}, 0}, {{0, 0, 0}, {120, 2, 2}, 1}};
  for (std::int64_t x = 0; x < 120; ++x) blocks.push_back({{x, 2, 0}, {1, 2, 2}, 1});
  PlanCheck<3> check(Blocks<3>(Grid<3>({61, 3, 3}), blocks, stitched<3>()), 0);
  EXPECT_EQ(check.first_fault(), "");
  EXPECT_EQ(check.seam_cells, 119 * 3);
}

TEST(BlockPlans, HaveOnePatchForAFaceAndShareTheirSeams) {
  BlockLayout<3> layout = stitched<3>();
  layout.boundaries = {Boundary::open, Boundary::closed, Boundary::to_wall};
  Blocks<3> const domain(Grid<3>({33, 33, 33}), {{{}, {32, 32, 32}, 0}, {{32, 0, 0}, {32, 64, 64}, 1}},
                         layout);
  auto const seams = PlanReader<3>(domain, 0).plan->seams;
  EXPECT_EQ(seams->patches.size(), 3U);  // The face, and the cells of a cap at either end of y.
  EXPECT_EQ(seams->skins.size(), 2U);
  EXPECT_EQ(seams, PlanReader<3>(domain, 2).plan->seams);
}

TEST(BlockPlans, NameWhatCannotBeStitched) {
  auto const error = [](std::vector<Block<3>> const& blocks, BlockLayout<3> const& layout = stitched<3>()) {
    return error_of([&] { Blocks<3>(Grid<3>({65, 65, 65}), blocks, layout); });
  };
  auto const expect_words = [](std::string const& message, char const* words) {
    EXPECT_NE(message.find(words), std::string::npos) << message;
  };
  Block<3> const root{{}, {64, 64, 64}, 0};
  BlockLayout<3> on_nodes = stitched<3>();
  on_nodes.centring = Centring::node;
  expect_words(error({root}, on_nodes), "no error");
  expect_words(error({root, {{}, {2, 2, 2}, 1}}, on_nodes), "option seams = open");
  expect_words(error({{{2, 4, 6}, {3, 2, 2}, 1}, root}),
               "cell (2, 2, 3) on level 0, in block 1, partly covered");
  expect_words(error({root, {{2, 4, 6}, {3, 2, 2}, 1}, {{10, 8, 12}, {2, 4, 3}, 2}}), "partly covered");
  expect_words(error({root, {{2, 4, 6}, {3, 2, 2}, 1}, {{10, 8, 12}, {2, 4, 4}, 2}}), "no error");
  expect_words(error({{{}, {1, 1, 1}, 0}, {{}, {2, 2, 2}, 1}, root}), "blocks 0 and 2 overlap on level 0");
  expect_words(error({root, {{}, {1, 1, 1}, 14}}), "level 14 is too deep");
  expect_words(error({root, {{}, {1, 1, 1}, 1000}}), "levels up to 13");
  expect_words(error({{{1, 0, 0}, {1, 1, 1}, 0}, {{8191, 0, 0}, {1, 1, 1}, 13}}), "no error");
}

// Lookups and sorts over all tiles at once miss the cache more often the more there are.
TEST(TileLister, WorksOnNoMoreTilesAtOnceAsTheBlocksGrow) {
  auto const most_at_once = [](std::int64_t layers) {
    std::vector<detail::Piece<3>> pieces;
    for (std::int64_t n = 9 * layers - 1; n >= 0; --n) {
      Index<3> const lower{32 * (n / layers % 3), 32 * (n / layers / 3), 32 * (n % layers)};
      pieces.push_back({detail::IndexBox<3>{lower, lower}.grown(0, 32), lower,
                        static_cast<int>(pieces.size()), 0, detail::Provenance::owned});
    }
    detail::TileLister<3> const found(pieces, detail::Order<3>::fastest(0), false);
    EXPECT_EQ(found.tiles.size(), 4 * pieces.size());
    EXPECT_EQ(found.links.size(), found.tiles.size());
    EXPECT_TRUE(std::is_sorted(found.tiles.begin(), found.tiles.end(),
                               [](auto const& a, auto const& b) { return a.key < b.key; }));
    return found.most_at_once;
  };
  EXPECT_EQ(most_at_once(200), most_at_once(2));
}

TEST(RefinementLevels, SkipLevelsForLargerRatios) {
  auto const expect = [](std::vector<int> const& ratios, int ratio, std::vector<int> const& levels) {
    EXPECT_EQ(refinement_levels(ratios).ratio, ratio);
    EXPECT_EQ(refinement_levels(ratios).levels, levels);
  };
  expect({}, 2, {0});
  expect({2, 4}, 2, {0, 1, 3});
  expect({4, 4}, 4, {0, 1, 2});
  expect({8, 4}, 2, {0, 3, 5});
  expect({9, 3, 27}, 3, {0, 2, 3, 6});
  for (std::vector<int> const& ratios : {std::vector{2, 3}, {2, 6}, {4, 2, 12}})
    EXPECT_NE(error_of([&] { refinement_levels(ratios); }).find("powers of one number"), std::string::npos);
  for (std::vector<int> const& ratios : {std::vector{1}, {2, 0}, {-2, 4}})
    EXPECT_NE(error_of([&] { refinement_levels(ratios); }).find("at least 2"), std::string::npos);
}

}  // namespace
}  // namespace isoblock::testing
