// Uses the readers alone, with no Kokkos.

#include <isoblock/io/dataset.hpp>
#include <isoblock/io/read.hpp>

int main() {
  std::array const values{1.0, 2.0, 4.0};
  isoblock::io::ReadOptions options;
  options.memory = std::make_shared<isoblock::io::Dataset>(
      isoblock::io::Dataset{{{"f", {"x"}, {3}, "float64", values.data()}}});
  return isoblock::io::finite_range("values", options).greatest == 4 ? 0 : 1;
}
