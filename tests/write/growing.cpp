// Meshes that are written while they are still being filled in.

#include <isoblock/io/write_data.hpp>

#include "fixture.hpp"

#include <algorithm>

namespace {

TEST_F(Write, ReadsNoRowBeforeItHasWaitedForIt) {
  // Its simplices are several runs.
  io::MeshData const whole = strip<float>(3, 400000);
  for (std::string const extension : {".vtp", ".ply"}) {
    std::vector<float> vertices(3 * whole.vertex_count, -1);
    std::vector<std::uint32_t> simplices(3 * whole.simplex_count, ~0U);
    io::MeshData growing = whole;
    growing.vertices.data = vertices.data();
    growing.simplices.data = simplices.data();
    int waits = 0;
    io::StagedFiles files;
    io::write(files, folder / ("early" + extension), growing, [&](std::int64_t points, std::int64_t cells) {
      std::copy_n(static_cast<float const*>(whole.vertices.data), 3 * points, vertices.begin());
      std::copy_n(static_cast<std::uint32_t const*>(whole.simplices.data), 3 * cells, simplices.begin());
      ++waits;
    });
    io::write(files, folder / ("late" + extension), whole);
    files.commit();
    EXPECT_TRUE(contents(folder / ("early" + extension)) == contents(folder / ("late" + extension)));
    EXPECT_EQ(waits > 2, extension == ".vtp");
  }
}

TEST_F(Write, LeavesNothingOfAMeshThatIsNeverFinished) {
  EXPECT_TRUE(fails_with("given up", [&] {
    io::StagedFiles files;
    io::write(files, folder / "a.vtp", mesh,
              [](std::int64_t, std::int64_t) { throw std::runtime_error("given up"); });
  }));
  EXPECT_TRUE(listing().empty());
}

}  // namespace
