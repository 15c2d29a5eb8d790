#pragma once

#include "columns.hpp"

namespace isoblock::detail {

/// What zlib is given of a column.
enum class BlockForm {
  plain,     ///< Its rows, as VTK's XML has them.
  shuffled,  ///< As HDF5's chunks: all of one size, with the first bytes of all numbers first, and so on.
};

/// Gives every column of `poly` its `blocks`, on several threads.
void compress(PolyData& poly, BlockForm form);

}  // namespace isoblock::detail
