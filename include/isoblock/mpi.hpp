#pragma once

// Extraction from blocks that are spread over MPI ranks. Time series and components have headers of their
// own: mpi/series.hpp and mpi/components.hpp.

#include <isoblock/isoblock.hpp>
#include <isoblock/mpi/blocks.hpp>
#include <isoblock/mpi/extractor.hpp>
#include <isoblock/mpi/fingerprint.hpp>
#include <isoblock/mpi/gather.hpp>
#include <isoblock/mpi/global_ids.hpp>
