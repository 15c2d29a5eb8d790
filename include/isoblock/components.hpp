#pragma once

// The analysis of a mesh where it lies: connected components and their measures, selection by size, ordered
// polylines, and the merging of coincident vertices. See docs/analysis.md.

#include <isoblock/components/clean.hpp>
#include <isoblock/components/find.hpp>
#include <isoblock/components/keep.hpp>
#include <isoblock/components/means.hpp>
#include <isoblock/components/polylines.hpp>
#include <isoblock/components/table.hpp>
#include <isoblock/extract/mesh_copy.hpp>
