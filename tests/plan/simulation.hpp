#pragma once

// A stand-in for a simulation, whose ranks each hold a slab of a periodic unit cube.

#include "../../src/plan/ranks.hpp"

#include <isoblock/plan/analysis.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace plan_tests {

namespace rt = isoblock::runtime;
using isoblock::Analysis;

inline constexpr double pi = 3.14159265358979323846;

/// None in a build without MPI.
std::optional<rt::Communicator> world();

inline std::string contents_of(std::string const& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// The message that `work` throws, or nothing.
template <class Work>
std::string mistake_in(Work const& work) {
  try {
    work();
  } catch (std::exception const& error) {
    return error.what();
  }
  return "";
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

/// Each test works in an empty folder.
class Simulation : public testing::Test {
 protected:
  static constexpr std::int64_t cells = 24;
  static constexpr double radius = 0.3;

  void SetUp() override {
    std::string const folder =
        std::string(testing::UnitTest::GetInstance()->current_test_info()->name()) + ".out";
    ranks.on_first([&] {
      std::filesystem::remove_all(folder);
      std::filesystem::create_directory(folder);
    });
    std::filesystem::current_path(folder);
    slab = {{0, 0, cells * ranks.rank() / ranks.size()}, {cells, cells, cells / ranks.size()}};
    for (std::int64_t n = 0; n < cells * cells * slab.cells[2]; ++n) {
      auto const centre = [](std::int64_t index) { return (static_cast<double>(index) + 0.5) / cells; };
      distance.push_back(std::hypot(std::remainder(centre(n % cells), 1), centre(n / cells % cells) - 0.5,
                                    centre(slab.lower[2] + n / (cells * cells)) - 0.5));
    }
  }

  void TearDown() override {
    std::filesystem::current_path("..");
    ranks.together([] {});
  }

  [[nodiscard]] rt::DomainDescription domain() const {
    rt::Axis const axis{cells + 1, 0, 1.0 / cells};
    rt::DomainDescription described{{}, {axis, axis, axis}, std::vector{slab}};
    described.layout.boundaries.fill(isoblock::Boundary::periodic);
    return described;
  }

  [[nodiscard]] rt::Field field() const {
    return {isoblock::io::Number::float64,
            rt::Space::host,
            {{distance.data(), slab.cells, {1, cells, cells * cells}, slab.lower}}};
  }

  /// With the domain, and `r`: the distance from a point on the seam of x.
  [[nodiscard]] Analysis started(std::string const& plan) const {
    Analysis analysis = Analysis::from_text(plan, world());
    analysis.publish(domain());
    analysis.publish("r", field());
    return analysis;
  }

  isoblock::plan::Ranks const ranks{world()};
  rt::Block slab;
  std::vector<double> distance;
};

}  // namespace plan_tests
