// Each recipe gets a ball, stored as its code would store it, with NaN wherever nothing may be read.

#include <isoblock/checks.hpp>
#include <isoblock/measure.hpp>

#include <gtest/gtest.h>
#include <recipes/amrex.hpp>
#include <recipes/athenak.hpp>
#include <recipes/cabana.hpp>
#include <recipes/idefix.hpp>
#include <recipes/parthenon.hpp>

#include <filesystem>

#ifdef ISOBLOCK_HAS_HDF5
#include <hdf5_hl.h>
#endif

namespace recipes {

using Exec = Kokkos::DefaultExecutionSpace;
using iso::Index;
using iso::Point;
using Box = iso::detail::IndexBox<3>;

constexpr double pi = 3.141592653589793;
constexpr double radius = 0.3;
constexpr double ball_area = 4 * pi * radius * radius;
constexpr Point<3> middle{0.45, 0.5, 0.55};

double ball(Point<3> const& p, Point<3> const& centre = middle) {
  return std::hypot(p[0] - centre[0], p[1] - centre[1], p[2] - centre[2]) - radius;
}

/// At the centre of a cell of the unit cube.
double ball_at(Index<3> const& first, Index<3> const& offset, double cells) {
  Point<3> p{};
  for (int a = 0; a < 3; ++a) p[a] = (static_cast<double>(first[a] + offset[a]) + 0.5) / cells;
  return ball(p);
}

iso::Grid<3> unit_cube() { return iso::Grid<3>::spanning({17, 17, 17}, {0, 0, 0}, {1, 1, 1}); }

/// A View of `blank`, after `fill` has written to its host mirror.
template <class View, class Fill>
View filled(View const& view, typename View::value_type blank, Fill const& fill) {
  auto const host = Kokkos::create_mirror_view(view);
  std::fill_n(host.data(), host.span(), blank);
  fill(host);
  iso::detail::copy_bytes(Exec(), view, host);
  Exec().fence();
  return view;
}

/// The vertices lie on a ball of the right area, at `centre` or its images one `period` away.
void expect_ball(iso::Mesh<3> const& mesh, Point<3> const& centre = middle, double period = 100) {
  auto const host = iso::to_host(Exec(), mesh);
  double worst = 0;
  for (std::int64_t v = 0; v < host.vertex_count(); ++v) {
    Point<3> offset{};
    for (int a = 0; a < 3; ++a) offset[a] = std::remainder(host.vertices(v, a) - centre[a], period);
    worst = std::max(worst, std::abs(ball(offset, {})));
  }
  EXPECT_LT(worst, 0.005);
  EXPECT_NEAR(iso::mesh_measure(Exec(), mesh), ball_area, 0.03 * ball_area);
}

void expect_closed_ball(iso::Mesh<3> const& mesh) {
  expect_ball(mesh);
  auto const found = iso::validate(Exec(), mesh);
  EXPECT_TRUE(found.closed()) << found;
  EXPECT_GT(found.signed_volume, 0);
}

/// 16 blocks of 8 x 4 x 8 cells with two layers of padding, in an array with room for more.
struct EqualBlocks {
  using Array = Kokkos::View<double*****, Kokkos::LayoutRight>;

  Index<3> cells{8, 4, 8};
  std::vector<Index<3>> places;
  std::vector<iso::Block<3>> blocks;
  Array u;

  explicit EqualBlocks(int valid_ghosts) {
    Box{{}, {2, 4, 2}}.for_each([&](Index<3> const& place) {
      places.push_back(place);
      blocks.push_back({{8 * place[0], 4 * place[1], 8 * place[2]}, cells});
    });
    u = filled(Array("u", 20, 2, 12, 8, 12), NAN, [&](auto const& host) {
      for (std::size_t b = 0; b < blocks.size(); ++b) {
        Box{{}, cells}.grown(valid_ghosts, valid_ghosts).for_each([&](Index<3> const& at) {
          host(b, 1, at[2] + 2, at[1] + 2, at[0] + 2) = ball_at(blocks[b].lower, at, 16);
        });
      }
    });
  }
};

TEST(Recipes, AthenaK) {
  for (int const ghosts : {0, 2}) {
    EqualBlocks const stored(ghosts);
    expect_closed_ball(iso::extract(Exec(), athenak_domain(unit_cube(), stored.places, stored.cells, ghosts),
                                    athenak_field(stored.u, 1, 2), 0.0));
  }
}

/// A View of Views, with a separate array for each block of the one variable that is allocated.
struct Pack {
  using Array = Kokkos::View<double***, Kokkos::LayoutRight, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  Kokkos::View<Array**, Kokkos::LayoutRight> arrays;

  KOKKOS_FUNCTION double operator()(int block, int variable, int k, int j, int i) const {
    return arrays(block, variable)(k, j, i);
  }
};

TEST(Recipes, Parthenon) {
  for (bool const ghosts_are_filled : {false, true}) {
    EqualBlocks const stored(ghosts_are_filled ? 2 : 0);
    Pack const pack{filled(decltype(Pack::arrays)("pack", 16, 4), {}, [&](auto const& host) {
      for (std::size_t b = 0; b < 16; ++b)
        host(b, 3) = Pack::Array(stored.u.data() + b * stored.u.stride(0) + stored.u.stride(1), 12, 8, 12);
    })};
    expect_closed_ball(iso::extract(Exec(),
                                    parthenon_domain(unit_cube(), stored.blocks, 2, ghosts_are_filled),
                                    ParthenonField<Pack>{pack, 3, 2}, 0.0));
  }
}

TEST(Recipes, Idefix) {
  Index<3> const cells{16, 24, 48};
  Point<3> const centre{0.04, -0.03, 0.02};
  std::array<std::vector<double>, 3> faces;
  for (int n = 0; n <= cells[0]; ++n) faces[0].push_back(0.1 * std::pow(1.1, n));
  for (int n = 0; n <= cells[1]; ++n) faces[1].push_back(pi * n / 24);
  for (int n = 0; n <= cells[2]; ++n) faces[2].push_back(pi * n / 24);
  auto const vc =
      filled(Kokkos::View<double****, Kokkos::LayoutRight>("vc", 2, 54, 30, 22), NAN, [&](auto const& host) {
        Box{{}, cells}.for_each([&](Index<3> const& at) {
          Point<3> logical{};
          for (int a = 0; a < 3; ++a) logical[a] = (faces[a][at[a]] + faces[a][at[a] + 1]) / 2;
          host(1, at[2] + 3, at[1] + 3, at[0] + 3) = ball(iso::Spherical{}(logical), centre);
        });
      });
  auto const domain = idefix_domain(faces, {{}, cells});
  expect_ball(iso::extract(Exec(), domain, idefix_field(domain, vc, 1, 3), 0.0), centre);
}

template <class Layout>
void check_cabana(bool on_nodes, int halo) {
  Point<3> const centre{0.1, 0.5, 0.95};  // across two seams
  Index<3> const counts{16, on_nodes ? 17 : 16, 16};
  Kokkos::View<double****, Layout> const view("array", 16 + 2 * halo, counts[1] + 2 * halo, 16 + 2 * halo, 3);
  filled(view, NAN, [&](auto const& host) {
    Box{{}, counts}.for_each([&](Index<3> const& at) {
      Point<3> offset{};
      for (int a = 0; a < 3; ++a)
        offset[a] = std::remainder((static_cast<double>(at[a]) + (on_nodes ? 0 : 0.5)) / 16 - centre[a], 1);
      host(at[0] + halo, at[1] + halo, at[2] + halo, 2) = ball(offset, {});
    });
  });
  auto const domain = cabana_domain(counts, {0, 0, 0}, 1.0 / 16, on_nodes, {true, false, true}, {{}, counts});
  expect_ball(iso::extract(Exec(), domain, cabana_field(domain, view, 2, {halo, halo, halo}), 0.0), centre,
              1);
}

TEST(Recipes, Cabana) {
  for (bool const on_nodes : {false, true}) {
    check_cabana<Kokkos::LayoutLeft>(on_nodes, 0);
    check_cabana<Kokkos::LayoutRight>(on_nodes, 1);
  }
}

TEST(Recipes, AMReX) {
  // Level 0 starts at -8. Level 1 covers its upper half in x.
  std::vector<AmrexBox> boxes{{0, {-8, -8, -8}, {7, -3, 7}, {}, {}},
                              {0, {-8, -2, -8}, {7, 7, 7}, {}, {}},
                              {1, {0, -16, -16}, {15, 15, 3}, {}, {}},
                              {1, {0, -16, 4}, {15, 15, 15}, {}, {}}};
  std::vector<Kokkos::View<double***, Kokkos::LayoutLeft>> values;
  std::vector<Kokkos::View<int***, Kokkos::LayoutLeft>> flags;
  for (AmrexBox& box : boxes) {
    Index<3> const n{box.hi[0] - box.lo[0] + 1, box.hi[1] - box.lo[1] + 1, box.hi[2] - box.lo[2] + 1};
    std::int64_t const half = 8 << box.level;
    values.push_back(filled(
        decltype(values)::value_type("values", n[0] + 2, n[1] + 2, n[2] + 2), NAN, [&](auto const& host) {
          Box{{}, n}.for_each([&](Index<3> const& at) {
            host(at[0] + 1, at[1] + 1, at[2] + 1) = ball_at(
                {box.lo[0] + half, box.lo[1] + half, box.lo[2] + half}, at, 2.0 * static_cast<double>(half));
          });
        }));
    flags.push_back(filled(decltype(flags)::value_type("flags", n[0], n[1], n[2]), 0, [&](auto const& host) {
      Box{{8, 0, 0}, n}.for_each([&](Index<3> const& at) { host(at[0], at[1], at[2]) = box.level == 0; });
    }));
    box.values = {values.back().data(),
                  {1, n[0] + 2, (n[0] + 2) * (n[1] + 2)},
                  {box.lo[0] - 1, box.lo[1] - 1, box.lo[2] - 1}};
    box.covered = {flags.back().data(), {1, n[0], n[0] * n[1]}, box.lo};
  }
  auto const [domain, field] = amrex_inputs(unit_cube(), {-8, -8, -8}, boxes);
  auto const mesh = iso::extract(Exec(), domain, field, 0.0);
  // The seam is the zone between the last coarse centres and the first fine ones.
  double const seam = 2 * pi * radius * (0.5 / 16 + 0.5 / 32);
  EXPECT_NEAR(iso::mesh_measure(Exec(), mesh), ball_area - seam, 0.015 * ball_area);
  auto const found = iso::validate(Exec(), mesh);
  EXPECT_TRUE(found.valid() && !found.closed()) << found;
}

// The examples of docs/in-situ.md.

struct Outwards {
  KOKKOS_FUNCTION Point<3> operator()(iso::Vertex<3> const& vertex) const { return vertex.position; }
};

TEST(Manual, BlocksAndMeasures) {
  Exec const exec;
  EqualBlocks const stored(2);
  auto const& u = stored.u;
  auto const& boxes = stored.blocks;

  auto const nodes = iso::Grid<3>::spanning({17, 17, 17}, {0, 0, 0}, {1, 1, 1});  // 16 cells an axis
  iso::BlockLayout<3> layout;
  layout.valid_ghosts = 2;
  layout.boundaries = {iso::Boundary::periodic, iso::Boundary::closed, iso::Boundary::closed};
  iso::Blocks<3> const domain(nodes, boxes, layout);  // boxes: a std::vector<iso::Block<3>>
  auto const field = iso::block_samples(u, /*variable=*/1, iso::axes::zyx, /*padding=*/2);

  iso::Extractor<3> extractor(exec);
  auto const mesh = extractor.extract(domain, field, 0.0);
  expect_closed_ball(mesh);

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
  auto const mesh = iso::extract(Exec(), iso::Blocks<2>(iso::Grid<2>({257, 257}), blocks),
                                 iso::block_samples(temperature, iso::axes::yx), 0.5);
  EXPECT_EQ(mesh.vertex_count(), 4978);
  EXPECT_NEAR(iso::mesh_measure(Exec(), mesh), 4115.2, 0.015 * 4115.2);  // by VTK's flying edges
}
#endif

}  // namespace recipes
