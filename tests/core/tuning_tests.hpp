#pragma once

// Part of guest.cpp, whose fixture and kernels it shares.

#include "guest.hpp"

#include <isoblock/tuning.hpp>

#include <filesystem>
#include <thread>

namespace isoblock::testing {

class Tuning : public Guest {
 protected:
  std::string path = ::testing::TempDir() + "isoblock-" + std::to_string(std::random_device()()) + ".tuning";
  Extractor<3> extractor;
  int calls = 0;

  Tuning() { grid = grid.window({}, {9, 9, 9}, {}, {32, 31, 81}); }
  void TearDown() override { std::filesystem::remove(path); }

  TuningResult tune_with(Effort effort) {
    calls = 0;
    return tune(
        extractor, [&] { ++calls, sphere(extractor, 30); }, effort, path);
  }

  [[nodiscard]] std::string contents() const {
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  }
};

TEST_F(Guest, NoLaunchShapeChangesAByte) {
  auto const reference = expected(15);
  Extractor<3> extractor;
  for (int const waves : {0, 1, 3, 64}) {
    detail::ExtractorAccess::workspace(extractor).shape = {waves, waves};
    extractor.release();
    EXPECT_TRUE(same_bytes(on_host(sphere(extractor, 15)), reference));
  }
}

TEST_F(Tuning, IsMeasuredOnceForEachEffortAndThenRead) {
  EXPECT_FALSE(tune_with(Effort::estimate).from_file);
  EXPECT_EQ(calls, 1);
  EXPECT_FALSE(std::filesystem::exists(path));
  for (Effort const effort : {Effort::quick, Effort::thorough}) {
    EXPECT_FALSE(tune_with(effort).from_file);
    EXPECT_GT(calls, effort == Effort::quick ? 20 : 200);
    EXPECT_TRUE(tune_with(effort).from_file);
    EXPECT_EQ(calls, 1);
  }
  EXPECT_TRUE(tune_with(Effort::estimate).from_file);
  EXPECT_TRUE(throws_about("call", [&] {
    tune(
        extractor, [] {}, Effort::quick);
  }));
  path += "/absent/folder";
  EXPECT_TRUE(throws_about<std::runtime_error>("absent", [&] { tune_with(Effort::quick); }));
  path.resize(path.find("/absent"));
}

TEST_F(Tuning, IgnoresWhatIsStaleOrDamagedAndKeepsIt) {
  tune_with(Effort::quick);
  std::string const sound = contents();
  for (std::size_t place = 1; place + 1 < sound.size(); ++place) {
    for (std::string const& damaged :
         {sound.substr(0, place), std::string(sound).replace(place, 1, "\xff")}) {
      std::ofstream(path) << damaged;
      ASSERT_FALSE(tune_with(Effort::estimate).from_file) << damaged;
    }
  }
  std::string key = detail::tuning_key(detail::ExtractorAccess::workspace(extractor));
  key.replace(key.find(ISOBLOCK_VERSION_STRING), 1, "9");
  std::string const stale = detail::tuning_line(key, {2, {1, 1}}) + "\ncut off";
  std::ofstream(path) << stale;
  EXPECT_FALSE(tune_with(Effort::quick).from_file);
  EXPECT_TRUE(tune_with(Effort::quick).from_file);
  EXPECT_EQ(contents().rfind(stale, 0), 0U);
}

TEST_F(Tuning, FormatOneOpensAndManyWritersShareAFile) {
  std::ofstream(path) << "isoblock-tuning 1\tGPU\t0.1.0\t3D stored32\t2 8 16\t4054316686\r\n";
  auto const first = detail::read_tuning(path, "GPU\t0.1.0\t3D stored32");
  ASSERT_TRUE(first);
  EXPECT_EQ((std::array{first->effort, first->shape.classify_waves, first->shape.tile_waves}),
            (std::array{2, 8, 16}));

  constexpr int entries = 200;
  std::vector<std::thread> writers(4);
  for (int writer = 0; writer < 4; ++writer) {
    writers[writer] = std::thread([&, writer] {
      for (int n = writer; n < entries; n += 4) detail::append_tuning(path, std::to_string(n), {1, {n, 1}});
    });
  }
  for (std::thread& writer : writers) writer.join();
  for (int n = 0; n < entries; ++n) {
    ASSERT_EQ(detail::read_tuning(path, std::to_string(n))
                  .value_or(detail::TuningEntry{0, {-1}})
                  .shape.classify_waves,
              n);
  }
}

}  // namespace isoblock::testing
