#pragma once

// The first example of docs/embedding.md.

#include <isoblock/io/write.hpp>
#include <isoblock/isoblock.hpp>

inline void write_interface(Kokkos::View<double***> const& phi, isoblock::Index<3> points, double h) {
  Kokkos::DefaultExecutionSpace const exec;
  isoblock::Grid<3> const grid(points, /*origin=*/{0, 0, 0}, /*spacing=*/{h, h, h});
  auto const field = isoblock::samples(phi, isoblock::axes::zyx);  // phi(k, j, i), where it lies
  auto const mesh = isoblock::extract(exec, grid, field, /*level=*/0.5, isoblock::normals());
  isoblock::io::write(exec, "interface.vtp", mesh);  // or use the Views mesh.vertices and mesh.simplices
}
