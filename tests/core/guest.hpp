#pragma once

#include "table.hpp"

namespace isoblock::testing {

/// A stored field whose level sets are spheres, stretched along z.
class Guest : public ::testing::Test {
 protected:
  Table<3> table{{41, 40, 90},
                 [](Index<3> const& i) { return std::hypot(i[0] - 20.0, i[1] - 20.0, (i[2] - 45.0) / 2); }};
  Stored<3> stored{table};
  Grid<3> grid{table.extents};

  auto sphere(Extractor<3>& extractor, double radius) const {
    return extractor.extract(grid, stored.field, radius, normals());
  }

  [[nodiscard]] auto expected(double radius) const {
    Extractor<3> fresh;
    return on_host(sphere(fresh, radius));
  }

  static std::vector<Device> instances() { return {other_instance(), other_instance()}; }
  static Device other_instance() {
#if defined(KOKKOS_ENABLE_OPENMP) && !defined(KOKKOS_ENABLE_CUDA)
    return Device(1);
#else
    return Kokkos::Experimental::partition_space(Device(), std::vector<int>{1})[0];
#endif
  }
};

}  // namespace isoblock::testing
