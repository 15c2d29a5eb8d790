// Series: what an index refuses, and that it lists no step whose files may be missing.

#include <isoblock/io/series.hpp>
#include <isoblock/io/write.hpp>

#include "fixture.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cmath>
#include <functional>

namespace {

/// While it is set, it hears of each file or folder that is flushed, and gives the error number or 0.
std::function<int(std::filesystem::path const&)> on_flush;

}  // namespace

/// Takes the place of the C library's in this program.
extern "C" int fsync(int descriptor) {
  if (!on_flush) return static_cast<int>(syscall(SYS_fsync, descriptor));
  errno = on_flush(std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor)));
  return errno == 0 ? 0 : -1;
}

namespace {

class Series : public Write {
 protected:
  ~Series() override { on_flush = nullptr; }
};

TEST_F(Series, EveryNameOfAStepIsOnTheDiskBeforeTheIndexListsIt) {
  fs::path const index = folder / "new/out/run.pvd";
  std::set<fs::path> on_disk;
  std::set<fs::path> before_the_index;
  on_flush = [&](fs::path const& flushed) {
    if (fs::is_directory(flushed)) on_disk.insert(fs::directory_iterator(flushed), {});
    if (!fs::exists(index)) before_the_index = on_disk;
    return 0;
  };
  io::Series(index).append(0, mesh);
  EXPECT_EQ(on_disk.count(index), 1U);
  int names = 0;
  for (auto const& entry : fs::recursive_directory_iterator(folder)) {
    EXPECT_EQ(before_the_index.count(entry), entry.path() == index ? 0U : 1U) << entry.path();
    ++names;
  }
  EXPECT_EQ(names, 7);
}

TEST_F(Series, AFailedFlushLeavesNoListedStepWithoutItsFiles) {
  io::Series const series(folder / "run.pvd");
  series.append(0, mesh);
  int failures = 0;
  for (bool failed = true; failed; failures += failed ? 1 : 0) {
    on_flush = [flushes = 0, failures](fs::path const& /*unused*/) mutable {
      return flushes++ == failures ? EIO : 0;
    };
    failed = static_cast<bool>(fails_with("Input/output error", [&] { series.append(1 + failures, mesh); }));
    std::string const index = contents(series.index_path());
    std::string const last = index.substr(index.rfind("run-pvtp/"), std::string("run-pvtp/000000").size());
    EXPECT_TRUE(fs::exists(folder / last / "piece-0.vtp")) << failures;
  }
  EXPECT_EQ(failures, 7);
}

TEST_F(Series, AStepAtTheLastTimeReplacesItQuietly) {
  for (auto const& name : index_names) {
    io::Series const series(folder / name);
    for (double const time : {1, 1, 2, 2, 2}) EXPECT_TRUE(series.append(time, mesh).empty());
    EXPECT_EQ(series.times(), (std::vector<double>{1, 2}));
  }
  EXPECT_EQ(listing().size(), 2 * index_names.size());
  EXPECT_NE(io::Series(folder / "run.pvd").append(1, mesh).at(0).find("last 2 step"), std::string::npos);
}

#ifdef ISOBLOCK_HAS_HDF5
TEST_F(Series, AVtkhdfSeriesKeepsItsArrays) {
  io::write(folder / "mesh.vtkhdf", mesh);
  EXPECT_TRUE(fails_with("move it away", [&] { io::Series(folder / "mesh.vtkhdf").append(0, mesh); }));
  io::Series const series(folder / "run.vtkhdf");
  series.append(0, strip<double>(3, 0));
  series.append(1, mesh);
  EXPECT_TRUE(fails_with("of the earlier steps", [&] { series.append(2, strip<double>(3, 5)); }));
  series.append(3, strip<double>(3, 0));
  EXPECT_EQ(series.times(), (std::vector<double>{0, 1, 3}));
}
#endif

TEST_F(Series, RefusesAnIndexThatItWouldSpoil) {
  for (auto const& name : index_names) {
    io::Series const series(folder / name);
    series.append(0.1, mesh);
    std::string const own = contents(series.index_path());
    std::string later = own;
    later[later.find('2', later.find("isoblock-series"))] = '3';
    std::string edited = own;
    edited[edited.rfind("run-")] = 'f';
    for (auto const& text : {later, edited, own.substr(0, own.size() / 2), std::string()}) {
      std::ofstream(series.index_path()) << text;
      EXPECT_TRUE(
          fails_with(text == later ? "a later version" : "move it away", [&] { series.append(1, mesh); }));
      EXPECT_EQ(contents(series.index_path()), text);
    }
    std::ofstream(series.index_path()) << own;
    series.append(1.0 / 3, mesh);
    EXPECT_EQ(series.times(), (std::vector<double>{0.1, 1.0 / 3}));
  }
}

TEST_F(Series, RefusesPiecesThatDoNotFit) {
  EXPECT_TRUE(fails_with("must end in .pvd", [&] { return io::Series(folder / "run.vtp"); }));
  io::Series const series(folder / "run.pvd");
  EXPECT_TRUE(fails_with("time must be finite", [&] { series.append(NAN, mesh); }));
  EXPECT_TRUE(fs::is_empty(folder / "run-pvtp"));

  std::int64_t const step = series.begin();
  std::string const first = series.write_piece(step, 0, mesh);
  std::string const wider = series.write_piece(step, 1, strip<double>(3, 5));
  EXPECT_TRUE(fails_with("same dimension, precision", [&] { series.commit(step, 0, {first, wider}); }));
  EXPECT_TRUE(fails_with("different pieces", [&] { series.commit(step, 0, {first, first}); }));
  EXPECT_TRUE(fails_with("for this step", [&] { series.commit(series.begin(), 0, {first}); }));
  EXPECT_TRUE(fails_with("come from write_piece", [&] { series.commit(step, 0, {first, ""}); }));
  fs::remove(folder / "run-pvtp/000000/piece-1.vtp");
  EXPECT_TRUE(fails_with("one file system", [&] { series.commit(step, 0, {wider}); }));
  EXPECT_TRUE(series.times().empty());
  series.commit(step, 0, {first});
  EXPECT_TRUE(fails_with("committed already", [&] { return series.write_piece(step, 0, mesh); }));
  EXPECT_EQ(series.times().size(), 1U);
}

}  // namespace
