// `Analysis` takes each kind of domain and field of the core, and finds the shape that is known to be there.

#include <isoblock/analysis.hpp>

#include <gtest/gtest.h>

#include <cfenv>

namespace {

namespace iso = isoblock;
using Exec = Kokkos::DefaultExecutionSpace;
using Box = Kokkos::View<double***, Kokkos::LayoutRight>;

constexpr double pi = 3.14159265358979323846;
constexpr char const* plan = "[[measure]]\nfield = 'f'\nbelow = 2.5\n";

/// Indexed (k, j, i).
template <class Function>
Box box_of(int nx, int ny, int nz, Function const& function) {
  Box const box("box", nz, ny, nx);
  auto const host = Kokkos::create_mirror_view(box);
  for (int n = 0; n < nx * ny * nz; ++n) host.data()[n] = function(n % nx, n / nx % ny, n / (nx * ny));
  Kokkos::deep_copy(box, host);
  return box;
}

/// The first index, less `shift`. Nothing else holds the View.
auto ramp(int nx, int ny, int nz, double shift = 0) {
  return iso::samples(box_of(nx, ny, nz, [shift](int i, int, int) { return i - shift; }), iso::axes::zyx);
}

template <class Domain, class Field>
double volume_of(Domain const& domain, Field const& field) {
  auto analysis = iso::Analysis::from_text(plan);
  analysis.publish(domain);
  analysis.publish("f", field);
  return analysis.execute(0, 0)["measure"]["volume"][0];
}

template <class Domain, class Field>
std::string refusal_of(Domain const& domain, Field const& field) {
  try {
    volume_of(domain, field);
  } catch (std::invalid_argument const& error) {
    return error.what();
  }
  return "";
}

#define EXPECT_REFUSED(words, ...) EXPECT_PRED_FORMAT2(testing::IsSubstring, words, refusal_of(__VA_ARGS__))

TEST(AnalysisOfViews, TakesEveryKindOfGrid) {
  iso::Grid<3> const even({5, 4, 3}, {1, 0, 0}, {2, 1, 0.5});
  EXPECT_NEAR(volume_of(even, ramp(5, 4, 3)), 5 * 3 * 1, 1e-12);
  std::array<std::vector<double>, 3> const lists{{{0, 1, 3, 7, 8}, {0, 1, 2, 6}, {0, 1, 2}}};
  EXPECT_NEAR(volume_of(iso::rectilinear(Exec(), lists), ramp(5, 4, 3)), 5 * 6 * 2, 1e-12);

  auto const turn = iso::Grid<3>::spanning({5, 65, 3}, {1, 0, 0}, {5, 2 * pi, 1});
  EXPECT_NEAR(volume_of(iso::mapped(Exec(), turn, iso::Cylindrical{}), ramp(5, 65, 3, 0.5)), pi * (4 * 4 - 1),
              0.1);
  auto const shell = iso::Grid<3>::spanning({5, 33, 65}, {1, 0, 0}, {5, pi, 2 * pi});
  EXPECT_NEAR(volume_of(iso::mapped(Exec(), shell, iso::Spherical{}), ramp(5, 33, 65, 0.5)),
              4 * pi / 3 * (4 * 4 * 4 - 1), 5);

  auto const nodes = [](auto const& position) {
    return iso::samples(box_of(5, 4, 3, position), iso::axes::zyx);
  };
  auto const sheared = iso::curvilinear(Exec(), nodes([](int i, int j, int) { return 2 * i + j; }),
                                        nodes([](int, int j, int) { return j; }),
                                        nodes([](int, int j, int k) { return 3 * k - j; }));
  EXPECT_NEAR(volume_of(sheared, ramp(5, 4, 3)), 5 * 3 * 6, 1e-12);
}

TEST(AnalysisOfViews, TakesHostMemoryAndPointers) {
  Kokkos::View<float**, Kokkos::LayoutLeft, Kokkos::HostSpace> const plane("plane", 5, 4);
  for (int n = 0; n < 20; ++n) plane(n % 5, n / 5) = static_cast<float>(n % 5);
  auto analysis = iso::Analysis::from_text(plan);
  analysis.publish(iso::Grid<2>({5, 4}));
  analysis.publish("f", iso::samples(plane, iso::axes::xy));
  EXPECT_NEAR(analysis.execute(0, 0)["measure"]["area"][0], 2.5 * 3, 1e-6);

  auto const stored = ramp(5, 4, 3);
  EXPECT_NEAR(volume_of(iso::Grid<3>({5, 4, 3}), iso::samples<3>(stored.data, {5, 4, 3}, {1, 5, 20})), 15,
              1e-12);
}

#ifdef __GLIBC__
TEST(AnalysisOfViews, TrapsNoFloatingPointException) {
  auto const field = ramp(5, 4, 3);
  int const traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  if (feenableexcept(traps) < 0) GTEST_SKIP() << "this processor has no traps";
  // Nothing is inside, so the centroid is NaN.
  auto analysis = iso::Analysis::from_text("[[measure]]\nfield = 'f'\nbelow = -1\ninterval = 1\n");
  analysis.publish(iso::Grid<3>({5, 4, 3}));
  analysis.publish("f", field);
  for (int step = 0; step < 3; ++step) {
    EXPECT_EQ(analysis.is_due(step, 0.5 * step), step != 1);
    analysis.execute(step, 0.5 * step);
  }
  EXPECT_EQ(fedisableexcept(traps), traps);
  EXPECT_TRUE(std::isnan(analysis.result("measure")["centroid_x"][0]));
}
#endif

/// Two blocks of 4 x 2 x 3 cells, side by side along y, in which the field is the cell's index along x.
class AnalysisOfBlocks : public testing::Test {
 protected:
  iso::Grid<3> nodes{{5, 5, 4}};
  std::vector<iso::Block<3>> boxes{{{0, 0, 0}, {4, 2, 3}}, {{0, 2, 0}, {4, 2, 3}}};
  iso::BlockLayout<3> layout{
      iso::Centring::cell, 0, {iso::Boundary::to_wall, iso::Boundary::to_wall, iso::Boundary::to_wall}};
  Box padded = box_of(6, 4, 2 * 5, [](int i, int, int) { return i - 1; });
  Kokkos::View<double****, Kokkos::LayoutRight> by_block{padded.data(), 2, 5, 4, 6};
  double volume = 3 * 4 * 3;
};

TEST_F(AnalysisOfBlocks, ReadsEachWayOfStoringThem) {
  for (int const ghosts : {0, 1}) {
    layout.valid_ghosts = ghosts;
    iso::Blocks<3> const domain(nodes, boxes, layout);
    EXPECT_NEAR(volume_of(domain, iso::block_samples(by_block, iso::axes::zyx, 1)), volume, 1e-12);
    std::vector<iso::BlockArray<double, 3>> const arrays{{padded.data(), {1, 6, 24}, {-1, -1, -1}},
                                                         {padded.data() + 120, {1, 6, 24}, {-1, 1, -1}}};
    EXPECT_NEAR(volume_of(std::tuple(nodes, boxes, layout), arrays), volume, 1e-12);
    EXPECT_NEAR(volume_of(domain, iso::block_arrays(Exec(), domain, arrays)), volume, 1e-12);
  }
  EXPECT_NEAR(volume_of(iso::Blocks<3>(nodes, {{{}, {4, 4, 3}}}, layout), ramp(6, 6, 5, 1)), volume, 1e-12);
}

TEST_F(AnalysisOfBlocks, RefusesWhatDoesNotFit) {
  iso::Blocks<3> const domain(nodes, boxes, layout);
  EXPECT_REFUSED("padding", iso::Blocks<3>(nodes, {{{}, {4, 4, 3}}}, layout), ramp(6, 6, 5));
  EXPECT_REFUSED("2 block", domain, ramp(4, 2, 3));
  EXPECT_REFUSED("hold their blocks", domain, iso::block_samples(by_block, iso::axes::zyx, 3));
  EXPECT_REFUSED("fewer blocks", domain,
                 iso::block_samples(decltype(by_block)(padded.data(), 1, 5, 4, 6), iso::axes::zyx, 1));
  EXPECT_REFUSED("not block_samples", nodes, iso::block_samples(by_block, iso::axes::zyx, 1));
  EXPECT_REFUSED("as many axes", iso::Grid<2>({5, 4}), ramp(5, 4, 3));
  EXPECT_REFUSED("window", nodes.window({}, {2, 2, 2}), ramp(2, 2, 2));
}

}  // namespace
