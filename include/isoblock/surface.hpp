#pragma once

// Adjacency, the Laplace-Beltrami operator, smoothing and curvature, on Kokkos Kernels. Link
// isoblock::surface. See docs/analysis.md.

#include <isoblock/extract/mesh_copy.hpp>
#include <isoblock/surface/curvature.hpp>
#include <isoblock/surface/operators.hpp>
#include <isoblock/surface/smooth.hpp>
