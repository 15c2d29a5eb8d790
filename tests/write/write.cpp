// What needs no VTK: refusals, warnings, and that a failure leaves nothing behind.

#include <isoblock/io/series.hpp>
#include <isoblock/io/write.hpp>

#include "checks/hand_mesh.hpp"
#include "fixture.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef ISOBLOCK_HAS_HDF5
#include <hdf5.h>
#endif

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

namespace {

#ifdef ISOBLOCK_HAS_HDF5
std::vector<std::string> const extensions{".vtp", ".ply", ".stl", ".obj", ".vtkhdf"};
#else
std::vector<std::string> const extensions{".vtp", ".ply", ".stl", ".obj"};
#endif

/// While it lives, writes fail as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    rlimit const limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }

  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST_F(Write, AMeshGivesTheFileOfItsNumbers) {
  using Space = hand::Exec::memory_space;
  using Pair = Kokkos::Array<std::int16_t, 2>;
  auto const copy = [](auto& view, io::ArrayData const& array, std::size_t rows) {
    using View = std::decay_t<decltype(view)>;
    auto const* const first = static_cast<typename View::value_type const*>(array.data);
    view = hand::upload<View>({first, first + rows * (View::rank == 2 ? 3 : 1)}, rows);
  };
  isoblock::Mesh<3, Space, float, std::uint32_t> stored;
  copy(stored.vertices, mesh.vertices, 10);
  copy(stored.simplices, mesh.simplices, 8);
  copy(stored.normals, mesh.normals, 10);
  copy(stored.edge_ids, mesh.edge_ids, 10);
  copy(stored.cell_ids, mesh.cell_ids, 8);
  stored.levels = {{0.5, {0, 5}, {0, 4}}, {-2, {5, 10}, {4, 8}}};
  stored.attributes = {{"pair", isoblock::format_of<Pair>(), {}},
                       {"range", isoblock::format_of<isoblock::Range>(), {}}};
  copy(stored.attributes[0].bytes, mesh.vertex_arrays[0], 10 * sizeof(Pair));

  for (auto const& extension : extensions) {
    io::write(folder / ("a" + extension), mesh);
    auto const warnings = io::write(hand::Exec(), folder / ("b" + extension), stored);
    EXPECT_EQ(contents(folder / ("a" + extension)), contents(folder / ("b" + extension))) << extension;
    EXPECT_NE(warnings.at(0).find("'range' is left out"), std::string::npos);
  }
  copy(stored.normals, mesh.normals, 9);
  EXPECT_TRUE(fails_with("'normals' must have 10 rows", [&] { io::describe(hand::Exec(), stored); }));
  stored.levels.pop_back();
  EXPECT_TRUE(fails_with("mesh.levels", [&] { io::describe(hand::Exec(), stored); }));
}

TEST_F(Write, RefusalsLeaveNothing) {
  EXPECT_TRUE(
      fails_with(".vtp, .vtkhdf, .ply, .stl, .obj or .glb", [&] { io::write(folder / "a.vtk", mesh); }));
  EXPECT_TRUE(fails_with("only triangles", [&] { io::check_format("a.STL", 2); }));
  EXPECT_TRUE(fails_with("none/a.vtp': No such file", [&] { io::write(folder / "none/a.vtp", mesh); }));
  EXPECT_TRUE(
      fails_with("too large for STL", [&] { io::write(folder / "a.stl", strip<double>(3, 5, 1e39)); }));
  mesh.vertex_arrays[0].name = "caf\xe9";
  EXPECT_TRUE(fails_with("not UTF-8", [&] { io::write(folder / "a.vtp", mesh); }));
  mesh.vertex_count = 9;
  mesh.levels.clear();
  EXPECT_TRUE(fails_with("no vertex", [&] { io::write(folder / "a.stl", mesh); }));
  EXPECT_TRUE(listing().empty());
  fs::create_directory(folder / "a.ply");
  EXPECT_TRUE(fails_with("Is a directory", [&] { io::write(folder / "a.ply", strip<float>(3, 5)); }));
}

TEST_F(Write, RefusesAMeshThatItsNumbersCollapse) {
  io::MeshData const collapsed = strip<float>(3, 50, 5.4e6);
  for (auto const& extension : extensions) {
    EXPECT_TRUE(
        fails_with("option precision = double", [&] { io::write(folder / ("a" + extension), collapsed); }));
  }
  EXPECT_TRUE(fails_with("cannot resolve", [&] { io::write(folder / "a.vtp", strip<float>(2, 50, 5.4e6)); }));
  EXPECT_TRUE(fails_with("doubles cannot", [&] { io::write(folder / "a.vtp", strip<double>(3, 50, 1e17)); }));
  EXPECT_TRUE(
      fails_with("STL's floats cannot", [&] { io::write(folder / "a.stl", strip<double>(3, 50, 5.4e6)); }));
  EXPECT_TRUE(listing().empty());
  EXPECT_TRUE(fails_with("cannot resolve", [&] { io::Series(folder / "run.pvd").append(0, collapsed); }));
  EXPECT_TRUE(io::write(folder / "a.vtp", strip<double>(3, 50, 5.4e6)).empty());
  EXPECT_TRUE(io::write(folder / "a.vtp", strip<float>(3, 50, 1e5)).empty());

  // As when a droplet is about to vanish.
  std::vector<float> const one_place(30, 100);
  mesh.vertices.data = one_place.data();
  EXPECT_TRUE(io::write(folder / "a.vtp", mesh).empty());
}

TEST_F(Write, AnStlHasNoTriangleWithTwoCornersAtOnePlace) {
  mesh = strip<double>(3, 10);
  auto const* const first = static_cast<double const*>(mesh.vertices.data);
  std::vector<double> vertices(first, first + 30);
  for (int axis = 0; axis < 3; ++axis) vertices[15 + axis] = vertices[12 + axis] * (1 + 1e-12);
  mesh.vertices.data = vertices.data();
  io::write(folder / "a.stl", mesh);
  std::string const bytes = contents(folder / "a.stl");
  EXPECT_EQ(bytes.size(), 84U + 6 * 50);
  EXPECT_EQ(bytes[80], 6);
}

TEST_F(Write, PlyKeepsLongIntegersExactly) {
  EXPECT_TRUE(io::write(folder / "a.ply", mesh).empty());
  std::vector<std::int64_t> const ids(10, (std::int64_t{1} << 53) + 1);
  mesh.edge_ids.data = ids.data();
  EXPECT_NE(io::write(folder / "a.ply", mesh).at(0).find("'edge_id' is stored in two"), std::string::npos);
  std::string const bytes = contents(folder / "a.ply");
  EXPECT_NE(bytes.find("property uint edge_id_0\nproperty uint edge_id_1\n"), std::string::npos);
  EXPECT_NE(bytes.find(std::string(reinterpret_cast<char const*>(ids.data()), 8)), std::string::npos);
}

TEST_F(Write, ASignalHandlerCanRemoveTheStagedFiles) {
  std::ofstream(folder / "old.obj") << "earlier";
  io::write(folder / "done.ply", mesh);
  auto const handler = std::signal(SIGTERM, [](int /*signal*/) { io::remove_staged_files(); });
  io::StagedFiles some;
  io::StagedFiles others;
  for (char const* name : {"old.obj", "new.ply"}) io::write(some, folder / name, mesh);
  others.stage(folder / "table.csv");
  EXPECT_EQ(listing().size(), 5U);
  std::raise(SIGTERM);
  std::signal(SIGTERM, handler);
  EXPECT_EQ(listing(), (std::set<std::string>{"done.ply", "old.obj"}));
  EXPECT_TRUE(fails_with("old.obj", [&] { some.commit(); }));
  EXPECT_EQ(contents(folder / "old.obj"), "earlier");
  io::write(folder / "later.ply", mesh);
  EXPECT_EQ(listing().size(), 3U);
}

TEST_F(Write, AFullDiskLeavesTheEarlierFileWhole) {
  for (auto const& extension : extensions) {
    fs::path const path = folder / ("a" + extension);
    io::write(path, mesh);
    std::string const earlier = contents(path);
    for (int const vertices : {20, 5000}) {  // fails on closing, and while writing
      testing::AssertionResult const failed = fails_with("a" + extension + "': File too large", [&] {
        FileSizeLimit const limit(100);
        io::write(path, strip<float>(3, vertices));
      });
      EXPECT_TRUE(failed);
    }
    EXPECT_EQ(contents(path), earlier);
  }
  EXPECT_EQ(listing().size(), extensions.size());
}

TEST_F(Write, StagedFilesAppearTogetherOrNotAtAll) {
  std::ofstream(folder / "old.obj") << "earlier";
  auto const write_three = [&](bool block_the_last) {
    io::StagedFiles files;
    for (char const* name : {"old.obj", "new.ply", "last.stl"}) io::write(files, folder / name, mesh);
    EXPECT_EQ(contents(folder / "old.obj"), "earlier");
    if (block_the_last) fs::create_directory(folder / "last.stl");
    files.commit();
  };
  EXPECT_TRUE(fails_with("last.stl", [&] { write_three(true); }));
  fs::remove(folder / "last.stl");
  EXPECT_EQ(listing(), std::set<std::string>{"old.obj"});
  write_three(false);
  EXPECT_EQ(listing(), (std::set<std::string>{"last.stl", "new.ply", "old.obj"}));
  EXPECT_NE(contents(folder / "old.obj"), "earlier");
}

TEST_F(Write, KeepsLinksAndPermissions) {
  auto const owner_only = fs::perms::owner_read | fs::perms::owner_write;
  std::ofstream(folder / "target") << "earlier";
  fs::permissions(folder / "target", owner_only);
  fs::create_symlink("target", folder / "link.ply");
  io::write(folder / "link.ply", mesh);
  EXPECT_TRUE(fs::is_symlink(folder / "link.ply"));
  EXPECT_EQ(contents(folder / "target").substr(0, 4), "ply\n");
  EXPECT_EQ(fs::status(folder / "target").permissions(), owner_only);
}

TEST_F(Write, ADanglingLinkGetsItsTarget) {
  fs::create_directory(folder / "inner");
  fs::create_symlink("inner/second", folder / "first.ply");
  fs::create_symlink("../target", folder / "inner/second");
  io::write(folder / "first.ply", mesh);
  EXPECT_TRUE(fs::is_symlink(folder / "first.ply") && fs::is_symlink(folder / "inner/second"));
  EXPECT_EQ(contents(folder / "target").substr(0, 4), "ply\n");

  for (auto const& name : index_names) {
    fs::create_symlink("behind-" + name, folder / name);
    for (double const time : {1, 2}) io::Series(folder / name).append(time, mesh);
    EXPECT_TRUE(fs::is_symlink(folder / name) && fs::is_regular_file(folder / ("behind-" + name)));
    EXPECT_EQ(io::Series(folder / name).times(), (std::vector<double>{1, 2}));
  }

  fs::create_symlink("none/target", folder / "lost.ply");
  fs::create_symlink("loop.ply", folder / "loop.ply");
  EXPECT_TRUE(fails_with("lost.ply': No such file", [&] { io::write(folder / "lost.ply", mesh); }));
  EXPECT_TRUE(fails_with("loop.ply': Too many levels", [&] { io::write(folder / "loop.ply", mesh); }));
  EXPECT_TRUE(fs::is_symlink(folder / "lost.ply") && fs::is_symlink(folder / "loop.ply"));
}

#ifdef ISOBLOCK_HAS_HDF5
herr_t count_errors(hid_t /*stack*/, void* count) { return ++*static_cast<int*>(count); }

TEST_F(Write, LeavesTheCallersHdf5HandlerAlone) {
  int errors = 0;
  H5Eset_auto2(H5E_DEFAULT, count_errors, &errors);
  io::write(folder / "a.vtkhdf", mesh);
  EXPECT_EQ(errors, 0);
  EXPECT_EQ(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
  H5Dclose(H5I_INVALID_HID);
  EXPECT_EQ(errors, 1);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}
#endif

template <class MeshType>
void write_as_in_the_manual(hand::Exec const& exec, MeshType const& mesh, double time) {
  for (auto const& warning : isoblock::io::write(exec, "surface.ply", mesh)) std::cerr << warning << '\n';

  auto const data = isoblock::io::describe(exec, mesh);
  isoblock::io::StagedFiles files;
  isoblock::io::write(files, "surface.vtp", data);
  isoblock::io::write(files, "surface.stl", data);
  files.commit();

  isoblock::io::Series const series("out/run.pvd");
  series.append(time, isoblock::io::describe(exec, mesh));
}

TEST_F(Write, TakesRelativePaths) {
  fs::path const before = fs::current_path();
  fs::current_path(folder);
  EXPECT_NO_THROW(write_as_in_the_manual(hand::Exec(), hand::octahedron().mesh(), 0.25));
  fs::current_path(before);
  EXPECT_EQ(fs::file_size(folder / "surface.stl"), 84U + 8 * 50);
  EXPECT_TRUE(fs::exists(folder / "surface.ply") && fs::exists(folder / "surface.vtp"));
  EXPECT_EQ(io::Series(folder / "out/run.pvd").times(), std::vector<double>{0.25});
}

}  // namespace
