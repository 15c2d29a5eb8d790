#pragma once

// What the readers of plain arrays ask of a file that may be refined.

#include <string>

namespace isoblock::io::reading {

bool is_amrex_plotfile(std::string const& path);

/// Refuses a dataset of a refined file, whose blocks are not one array. It returns for any other file.
void refuse_if_refined(std::string const& path, std::string const& dataset);

}  // namespace isoblock::io::reading
