#pragma once

// Extraction: domains, fields and the extractor. Blocks, measures, predicates, checks and the rest have
// headers of their own, so that a file compiles only what it uses.

#include <isoblock/domain/batch.hpp>
#include <isoblock/domain/curved_grids.hpp>
#include <isoblock/domain/curvilinear.hpp>
#include <isoblock/domain/grid.hpp>
#include <isoblock/extract/extractor.hpp>
#include <isoblock/extract/mesh_copy.hpp>
#include <isoblock/field/analytic.hpp>
#include <isoblock/field/block_fields.hpp>
#include <isoblock/field/masked.hpp>
#include <isoblock/field/pruned.hpp>
#include <isoblock/field/sample.hpp>
#include <isoblock/field/samples.hpp>
#include <isoblock/version.hpp>
