// Each recipe gets a ball, stored as its code would store it, with NaN wherever nothing may be read.

#include "runs.hpp"

#include <isoblock/measure.hpp>

#include <recipes/athenak.hpp>
#include <recipes/cabana.hpp>
#include <recipes/idefix.hpp>
#include <recipes/parthenon.hpp>

#include <filesystem>

#ifdef ISOBLOCK_HAS_HDF5
#include <hdf5_hl.h>
#endif

namespace recipes {

using iso::testing::pi;
using iso::testing::throws_about;

constexpr double radius = 0.3;
constexpr Point<3> middle{0.45, 0.5, 0.55};
constexpr iso::Options with_edges{iso::Inside::below, true};

/// Across the periodic seam in x, and across refinement levels.
Point<3> off_centre(int dimension) { return {0.125, 0.5, dimension == 3 ? 0.55 : 0}; }

/// The distance from a ball at `centre`, or from its nearest image.
Function ball(Point<3> const& centre) {
  return [centre](Point<3> const& p) {
    auto const offset = [&](int a) { return std::remainder(p[a] - centre[a], 1); };
    return std::hypot(offset(0), offset(1), offset(2)) - radius;
  };
}

/// The vertices lie on that ball, and the mesh has its area.
template <int Dim>
void expect_ball(iso::Mesh<Dim> const& mesh, Point<3> const& centre) {
  auto const host = iso::to_host(Exec(), mesh);
  double worst = 0;
  for (std::int64_t v = 0; v < host.vertex_count(); ++v) {
    Point<3> position{};
    for (int a = 0; a < Dim; ++a) position[a] = host.vertices(v, a);
    worst = std::max(worst, std::abs(ball(centre)(position)));
  }
  EXPECT_LT(worst, 0.005);
  double const area = Dim == 3 ? 4 * pi * radius * radius : 2 * pi * radius;
  EXPECT_NEAR(iso::mesh_measure(Exec(), mesh), area, 0.03 * area);
}

template <class Parts>
auto domain_of(Parts const& parts) {
  auto const& [nodes, blocks, layout] = parts;
  return iso::Blocks(nodes, blocks, layout);
}

template <class Domain, class Field>
void expect_closed_ball(Domain const& domain, Field const& field, Point<3> const& centre) {
  auto const mesh = iso::extract(Exec(), domain, field, 0.0, with_edges);
  expect_ball(mesh, centre);
  auto const found = iso::validate(Exec(), mesh, domain.lattice());
  EXPECT_TRUE(found.closed()) << found;
}

template <int Dim>
void check_athenak() {
  AthenaRun const run(Dim, ball(off_centre(Dim)));
  expect_closed_ball(domain_of(athenak_blocks<Dim>(run.mesh)),
                     athenak_field<Dim>(run.mesh, run.hydro.w0, IDN), off_centre(Dim));
  EXPECT_TRUE(throws_about("Dim", [&] { athenak_blocks<5 - Dim>(run.mesh); }));
}

TEST(Recipes, AthenaK) {
  check_athenak<2>();
  check_athenak<3>();
}

/// AthenaK's blocks, in two trees. The variable is in slot 0 or 1 by turns, and blocks far from the ball lack
/// it.
template <int Dim>
void check_parthenon() {
  AthenaRun const run(Dim, ball(off_centre(Dim)));
  int const blocks = run.pack.nmb_thispack;
  parthenon::MeshData<double> data{{{{16, 16, Dim == 3 ? 16 : 1}}, {}, Dim}, {}};
  std::fill(data.mesh.mesh_bcs.begin() + 2, data.mesh.mesh_bcs.end(), parthenon::BoundaryFlag::user);
  for (LogicalLocation const& place : run.places) {
    int const depth = place.level - 1;
    data.blocks.push_back({{place.lx1 >> depth, depth, {place.lx1 % (1 << depth), place.lx2, place.lx3}},
                           {{4, 8, Dim == 3 ? 8 : 1}}});
  }
  auto const values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), run.hydro.w0);
  int unallocated = 0;
  auto const slots =
      filled(decltype(parthenon::SparsePack::slots)("slots", blocks, 2), -1, [&](auto const& host) {
        for (int b = 0; b < blocks; ++b) {
          double* const first = &values(b, 0, 0, 0, 0);
          double* const end = first + values.stride(1);
          bool const is_near = std::any_of(first, end, [](double distance) { return distance < 0.07; });
          host(b, 1) = is_near ? b % 2 : -1;
          unallocated += is_near ? 0 : 1;
          if (host(b, 1) != 0) std::swap_ranges(first, end, end);
        }
      });
  EXPECT_GT(unallocated, 0);
  Kokkos::deep_copy(run.hydro.w0, values);
  ParthenonField<parthenon::SparsePack, parthenon::PackIdx> const field{{slots, run.hydro.w0}, {1}, 1.0};
  expect_closed_ball(domain_of(parthenon_blocks<Dim>(data)), field, off_centre(Dim));
}

TEST(Recipes, Parthenon) {
  check_parthenon<2>();
  check_parthenon<3>();
}

/// The radius is stretched, and the last axis goes round once. Variable 1 holds the ball.
template <int Dim, int Geometry, class Map>
void check_idefix(Point<3> const& centre, Map const& map) {
  Grid grid{{}, {16, Dim == 3 ? 24 : 48, Dim == 3 ? 48 : 1}, {3, 3, Dim == 3 ? 3 : 0}, {outflow, outflow}};
  grid.lbound[Dim - 1] = periodic;
  auto const face = [](int axis, double n) { return axis == 0 ? 0.1 * std::pow(1.1, n) : pi * n / 24; };
  auto const padded = [&](int a) { return grid.np_int.at(a) + 2 * grid.nghost.at(a); };
  for (int a = 0; a < Dim; ++a) {
    grid.xl.at(a) = filled(Kokkos::View<real*>("xl", padded(a)), 0, [&](auto const& host) {
      for (int n = 0; n < padded(a); ++n) host(n) = face(a, n - 3);
    });
  }
  auto const vc =
      filled(IdefixArray4D<real>("Vc", 3, padded(2), padded(1), padded(0)), NAN, [&](auto const& host) {
        for_each_index<3>({grid.np_int[0], grid.np_int[1], grid.np_int[2]}, [&](Index<3> const& at) {
          Point<Dim> logical{};
          for (int a = 0; a < Dim; ++a) logical[a] = (face(a, at[a]) + face(a, at[a] + 1)) / 2;
          Point<3> world{};
          for (int a = 0; a < Dim; ++a) world[a] = map(logical)[a];
          host(1, at[2] + grid.nghost[2], at[1] + 3, at[0] + 3) = ball(centre)(world);
        });
      });
  DataBlock const data{grid.np_int, grid.nghost, grid.nghost, &grid};
  auto const domain = domain_of(idefix_blocks<Dim, Geometry>(data));
  expect_ball(iso::extract(Exec(), domain, idefix_field(domain, data, vc, 1), 0.0), centre);
}

TEST(Recipes, Idefix) {
  check_idefix<3, SPHERICAL>({0.04, -0.03, 0.02}, iso::Spherical{});
  check_idefix<2, POLAR>({0.04, -0.03, 0}, iso::Cylindrical{});
  Point<2> const on_the_axis = MeridionalPlane{}({2, 0});
  EXPECT_EQ(on_the_axis[0], 0);
  EXPECT_EQ(on_the_axis[1], 2);
}

template <class Entity, class Layout>
void check_cabana(int halo) {
  constexpr bool on_nodes = std::is_same_v<Entity, Cabana::Grid::Node>;
  Point<3> const centre{0.1, 0.5, 0.95};  // across two seams
  Cabana::Grid::Array<Entity, Layout> array{halo, {}};
  int const padded = 16 + 2 * halo + (on_nodes ? 1 : 0);
  array.values =
      filled(decltype(array.values)("array", padded, padded, padded, 3), NAN, [&](auto const& host) {
        for_each_index<3>({16, array.extent(1), 16}, [&](Index<3> const& at) {
          Point<3> position{};
          for (int a = 0; a < 3; ++a) position[a] = (static_cast<double>(at[a]) + (on_nodes ? 0 : 0.5)) / 16;
          host(at[0] + halo, at[1] + halo, at[2] + halo, 2) = ball(centre)(position);
        });
      });
  auto const domain = domain_of(cabana_blocks(array));
  expect_closed_ball(domain, cabana_field(domain, array, 2), centre);
}

TEST(Recipes, Cabana) {
  check_cabana<Cabana::Grid::Cell, Kokkos::LayoutLeft>(0);
  check_cabana<Cabana::Grid::Cell, Kokkos::LayoutRight>(1);
  check_cabana<Cabana::Grid::Node, Kokkos::LayoutLeft>(2);
  check_cabana<Cabana::Grid::Node, Kokkos::LayoutRight>(0);
}

// The examples of the manual.

struct Outwards {
  KOKKOS_FUNCTION Point<3> operator()(iso::Vertex<3> const& vertex) const { return vertex.position; }
};

TEST(Manual, BlocksAndMeasures) {
  Exec const exec;
  std::vector<iso::Block<3>> const boxes{{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 0}, {16, 8, 16}}};
  auto const u = filled(DvceArray5D<double>("u", 2, 2, 20, 12, 20), NAN, [&](auto const& host) {
    for (int b = 0; b < 2; ++b) {
      sample_block({-2, boxes[b].lower[1] - 2, -2}, {20, 12, 20}, 3, 16, ball(middle),
                   [&](Index<3> const& at, double value) { host(b, 1, at[2], at[1], at[0]) = value; });
    }
  });

  auto const nodes = iso::Grid<3>::spanning({17, 17, 17}, {0, 0, 0}, {1, 1, 1});  // 16 cells an axis
  iso::BlockLayout<3> layout;
  layout.valid_ghosts = 2;
  layout.boundaries = {iso::Boundary::periodic, iso::Boundary::closed, iso::Boundary::closed};
  iso::Blocks<3> const domain(nodes, boxes, layout);  // boxes: a std::vector<iso::Block<3>>
  auto const field = iso::block_samples(u, /*variable=*/1, iso::axes::zyx, /*padding=*/2);

  iso::Extractor<3> extractor(exec);
  auto const mesh = extractor.extract(domain, field, 0.0);
  expect_ball(mesh, middle);

  auto const numbers = iso::measure(extractor, domain, field, 0.0, iso::flux(Outwards{}));
  double const outflow = numbers.integrals[0];  // also numbers.area, numbers.volume, numbers.centroid()
  EXPECT_NEAR(outflow, 3 * numbers.volume, 1e-12);
  EXPECT_NEAR(numbers.centroid()[2], middle[2], 1e-3);
}

TEST(Manual, Batch) {
  Exec const exec;
  auto const depth =
      filled(Kokkos::View<double**, Kokkos::LayoutRight>("depth", 5, 8), 0, [](auto const& host) {
        for (int n = 0; n < 40; ++n) host(n / 8, n % 8) = n % 8 - 0.5 - (n >> 3);
      });

  iso::Batch<1> const columns(iso::Grid<1>({8}), /*problems=*/5);
  auto const heights = iso::extract(exec, columns, iso::block_samples(depth, iso::axes::x), 0.0);
  auto const host = iso::to_host(exec, heights);
  ASSERT_EQ(host.vertex_count(), 5);
  for (int n = 0; n < 5; ++n) EXPECT_EQ(host.vertices(host.problem_offsets(n, 0), 0), n + 0.5);
}

#ifdef ISOBLOCK_HAS_HDF5
TEST(RealData, FlashBlocksWithoutGhostsGiveTheJoinedFieldsContour) {
  char const* const folder = std::getenv("ISOBLOCK_DATA_DIR");
  if (folder == nullptr) GTEST_SKIP() << "ISOBLOCK_DATA_DIR is not set";
  std::string const path = std::string(folder) + "/flash_INS_Rayleigh_hdf5_plt_cnt_0060";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is not there";
  hid_t const file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  float bounds[64][3][2] = {};
  EXPECT_GE(H5LTread_dataset_float(file, "bounding box", &bounds[0][0][0]), 0);
  auto const temperature =
      filled(Kokkos::View<float***, Kokkos::LayoutRight>("temperature", 64, 32, 32), 0,
             [&](auto const& host) { EXPECT_GE(H5LTread_dataset_float(file, "temp", host.data()), 0); });
  H5Fclose(file);
  std::vector<iso::Block<2>> blocks;
  for (auto const& box : bounds) {
    auto const first = [&](int a) { return std::lround(32 * box[a][0] / (box[a][1] - box[a][0])); };
    blocks.push_back({{first(0), first(1)}, {32, 32}});
  }
  iso::BlockLayout<2> layout;
  layout.boundaries = {iso::Boundary::open, iso::Boundary::open};
  auto const mesh = iso::extract(Exec(), iso::Blocks<2>(iso::Grid<2>({257, 257}), blocks, layout),
                                 iso::block_samples(temperature, iso::axes::yx), 0.5);
  EXPECT_EQ(mesh.vertex_count(), 4978);
  EXPECT_NEAR(iso::mesh_measure(Exec(), mesh), 4115.2, 0.015 * 4115.2);  // by VTK's flying edges
}
#endif

}  // namespace recipes
