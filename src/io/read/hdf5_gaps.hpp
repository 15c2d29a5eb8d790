#pragma once

// Samples of an HDF5 dataset that hold no data. Each `find_` adds to `header.gaps`, if there may be any.

#include "hdf5_array.hpp"

namespace isoblock::io::reading {

/// Whether some chunks were never written, and the dataset has no fill value for them.
bool has_absent_chunks(hid_t dataset);

/// Storage that was never written, as when the writer was killed. HDF5 reads it as zeros.
void find_unwritten(hid_t dataset, ArrayHeader& header);

/// The samples that a dataspace selects: evenly spaced blocks, or else its bounding box.
struct Hyperslab {
  std::vector<hsize_t> start;
  std::vector<hsize_t> stride;
  std::vector<hsize_t> count;
  std::vector<hsize_t> block;

  explicit Hyperslab(hid_t space);
};

/// The parts of a virtual dataset that no source has `covered`.
void find_unmapped(hid_t dataset, std::vector<Hyperslab> covered, ArrayHeader& header);

/// The points or cells that a VTKHDF image hides. Its arrays of points and of cells have these shapes.
void find_hidden(hid_t image, bool in_cells, std::vector<std::int64_t> const& points,
                 std::vector<std::int64_t> const& cells, ArrayHeader& header);

}  // namespace isoblock::io::reading
