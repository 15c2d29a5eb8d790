// Three linked tori with and without a predicate: the same mesh, from far fewer samples.

#include "../fields/tori.hpp"

#include <isoblock/checks/fingerprint.hpp>
#include <isoblock/predicate_check.hpp>

#include <cstdio>

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;

  auto const grid = isoblock::workloads::tori_grid(128);
  auto const field = isoblock::analytic<float>(isoblock::workloads::Tori<>{});
  auto const sparse_field = isoblock::pruned(field, isoblock::interval_predicate(field));

  auto const dense = isoblock::extract(exec, grid, field, 0.0);
  auto const sparse = isoblock::extract(exec, grid, sparse_field, 0.0);
  std::printf("%zu vertices without the predicate, %zu with it\n", dense.vertices.extent(0),
              sparse.vertices.extent(0));

  if (auto const box = isoblock::find_wrong_rejection(exec, grid, sparse_field, 0.0)) {
    std::printf("the predicate loses the box at (%g, %g, %g)\n", box->lower[0], box->lower[1], box->lower[2]);
    return 1;
  }
  bool const same = isoblock::fingerprint(exec, dense) == isoblock::fingerprint(exec, sparse);
  bool const as_expected = std::abs(dense.vertex_count() - 53748) <= 8;  // rounding may move it by a few
  return same && as_expected && dense.simplex_count() == 2 * dense.vertex_count() ? 0 : 1;
}
