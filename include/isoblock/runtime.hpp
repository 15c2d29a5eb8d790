#pragma once

// The library, compiled: the dimension, the number types and the execution space are chosen at run time.
// These headers include neither Kokkos nor MPI. Names, defaults and errors are those of the core.
// A call that needs Kokkos throws std::logic_error unless that is running.

#include <isoblock/formula/formula.hpp>
#include <isoblock/runtime/analysis.hpp>
#include <isoblock/runtime/bodies.hpp>
#include <isoblock/runtime/curvilinear.hpp>
#include <isoblock/runtime/extractor.hpp>
#include <isoblock/runtime/self_check.hpp>
#include <isoblock/runtime/series.hpp>
