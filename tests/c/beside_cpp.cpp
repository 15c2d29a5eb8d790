// A program that has Kokkos of its own gets from C what it gets from C++.

#include <isoblock/isoblock.h>
#include <isoblock/runtime.hpp>
#include <isoblock/version.hpp>

#include <gtest/gtest.h>

#include <random>

namespace {

namespace rt = isoblock::runtime;

TEST(BesideCpp, TheDefaultsAreTheSame) {
  isoblock_options const options = isoblock_default_options();
  rt::Options const cpp_options;
  EXPECT_EQ(options.inside, static_cast<int>(cpp_options.inside));
  EXPECT_EQ(options.real, ISOBLOCK_FLOAT_AS_NEEDED);
  EXPECT_EQ(options.normals, cpp_options.normals);
  EXPECT_EQ(options.edges, cpp_options.edges);
  EXPECT_EQ(options.cells, cpp_options.cells);
  isoblock_block_layout const layout = isoblock_default_block_layout();
  rt::BlockLayout const cpp_layout;
  EXPECT_EQ(layout.centring, static_cast<int>(cpp_layout.centring));
  EXPECT_EQ(layout.valid_ghosts, cpp_layout.valid_ghosts);
  EXPECT_EQ(layout.boundaries[2], static_cast<int>(cpp_layout.boundaries[2]));
  EXPECT_EQ(layout.refinement_ratio, cpp_layout.refinement_ratio);
  EXPECT_EQ(layout.seams, static_cast<int>(cpp_layout.seams));
  EXPECT_EQ(isoblock_default_context_options().space, static_cast<int>(rt::Execution().space));
  EXPECT_STREQ(isoblock_version(), ISOBLOCK_VERSION_STRING);
}

TEST(BesideCpp, EachLayoutGivesTheSameSurfaceAndKokkosStaysTheCallers) {
  rt::Session const session;
  std::mt19937 random(1);
  std::vector<float> noise(7 * 8 * 9);
  for (float& value : noise) value = std::uniform_real_distribution<float>()(random);
  isoblock_samples const array{noise.data(), {7, 8, 9}, {1, 7, 56}, {-1, -1, -1}};
  rt::Field const cpp_field{
      isoblock::io::Number::float32, rt::Space::host, {{noise.data(), {7, 8, 9}, {1, 7, 56}, {-1, -1, -1}}}};
  std::array<isoblock_axis, 3> const nodes{{{5, 1, 2, nullptr}, {6, 0, -1, nullptr}, {7, 3, 0.5, nullptr}}};
  isoblock_block const block{{0, 0, 0}, {4, 5, 6}, 0};
  isoblock_context* context = nullptr;
  isoblock_field* field = nullptr;
  ASSERT_EQ(isoblock_context_create(nullptr, &context), ISOBLOCK_OK);
  ASSERT_EQ(isoblock_field_create(ISOBLOCK_FLOAT32, ISOBLOCK_HOST, &array, 1, &field), ISOBLOCK_OK);

  using isoblock::Boundary;
  using isoblock::Centring;
  for (auto const& [centring, cpp_centring] :
       {std::pair{ISOBLOCK_CENTRING_CELL, Centring::cell}, {ISOBLOCK_CENTRING_NODE, Centring::node}}) {
    for (auto const& [boundary, cpp_boundary] : {std::pair{ISOBLOCK_BOUNDARY_OPEN, Boundary::open},
                                                 {ISOBLOCK_BOUNDARY_TO_WALL, Boundary::to_wall},
                                                 {ISOBLOCK_BOUNDARY_CLOSED, Boundary::closed},
                                                 {ISOBLOCK_BOUNDARY_PERIODIC, Boundary::periodic}}) {
      isoblock_block_layout layout = isoblock_default_block_layout();
      layout.centring = centring;
      layout.valid_ghosts = 1;
      layout.boundaries[1] = boundary;
      isoblock_options options = isoblock_default_options();
      options.inside = ISOBLOCK_INSIDE_ABOVE;
      isoblock_domain* domain = nullptr;
      isoblock_mesh* mesh = nullptr;
      double const level = 0.5;
      std::uint64_t fingerprint = 0;
      ASSERT_EQ(isoblock_blocks_create(context, 3, nodes.data(), &block, 1, &layout, &domain), ISOBLOCK_OK);
      ASSERT_EQ(isoblock_extract(nullptr, domain, field, &level, 1, &options, &mesh), ISOBLOCK_OK);
      ASSERT_EQ(isoblock_fingerprint(mesh, &fingerprint), ISOBLOCK_OK);
      isoblock_mesh_destroy(mesh);
      isoblock_domain_destroy(domain);

      rt::Domain const cpp_domain({}, {{5, 1, 2}, {6, 0, -1}, {7, 3, 0.5}}, {{{}, {4, 5, 6}}},
                                  {cpp_centring, 1, {Boundary::to_wall, cpp_boundary, Boundary::to_wall}});
      EXPECT_EQ(fingerprint, rt::fingerprint(rt::Extractor().extract(cpp_domain, cpp_field, {level},
                                                                     {{isoblock::Inside::above}})));
    }
  }
  isoblock_field_destroy(field);
  isoblock_context_destroy(context);
  EXPECT_EQ(isoblock_finalize(), ISOBLOCK_OK);
  EXPECT_TRUE(rt::is_running());
}

}  // namespace
