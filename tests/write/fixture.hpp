#pragma once

// An empty folder and a mesh for each test of the writers.

#include "strip.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

namespace fs = std::filesystem;
namespace io = isoblock::io;

#ifdef ISOBLOCK_HAS_HDF5
inline std::vector<std::string> const index_names{"run.pvd", "run.vtkhdf"};
#else
inline std::vector<std::string> const index_names{"run.pvd"};
#endif

inline std::string contents(fs::path const& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

template <class Action>
testing::AssertionResult fails_with(std::string const& words, Action action) {
  try {
    action();
  } catch (std::exception const& error) {
    return testing::AssertionResult(std::string(error.what()).find(words) != std::string::npos)
           << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

class Write : public testing::Test {
 protected:
  Write() { fs::create_directories(folder); }
  ~Write() override { fs::remove_all(folder); }

  [[nodiscard]] std::set<std::string> listing() const {
    std::set<std::string> names;
    for (auto const& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
    return names;
  }

  fs::path const folder =
      fs::canonical(fs::temp_directory_path()) / ("isoblock-" + std::to_string(std::random_device()()));
  io::MeshData mesh = strip<float>(3, 10);
};
