// Telling the refined formats apart by their content.

#include "stored_grid.hpp"

#ifdef ISOBLOCK_HAS_HDF5
#include "hdf5_tables.hpp"
#endif

namespace isoblock::io::reading {
namespace {

constexpr RefinedFormat amrex{"AMReX", read_amrex};

#ifdef ISOBLOCK_HAS_HDF5

constexpr RefinedFormat athena{"Athena", read_athena};
constexpr RefinedFormat chombo{"Chombo", read_chombo};
constexpr RefinedFormat flash{"FLASH", read_flash};
constexpr RefinedFormat parthenon{"Parthenon", read_parthenon};

RefinedFormat const* find_hdf5_format(std::string const& path) {
  if (!is_hdf5(path)) return nullptr;
  QuietErrors const quiet;
  Handle const file = open_file(path);
  auto const has = [&file](char const* link) { return H5Lexists(file, link, H5P_DEFAULT) > 0; };
  auto const says = [&file](char const* object, char const* attribute) {
    return H5Aexists_by_name(file, object, attribute, H5P_DEFAULT) > 0;
  };
  if (says("Info", "MeshBlockSize") && has("Locations")) return &parthenon;
  if (says(".", "VariableNames") && says(".", "DatasetNames") && has("LogicalLocations")) return &athena;
  if (has("bounding box") && has("refine level")) return &flash;
  if (says(".", "num_components") && says("level_0", "prob_domain")) return &chombo;
  return nullptr;
}

#else

RefinedFormat const* find_hdf5_format(std::string const& /*path*/) { return nullptr; }

#endif

}  // namespace

RefinedFormat const* find_refined_format(std::string const& path) {
  return is_amrex_plotfile(path) ? &amrex : find_hdf5_format(path);
}

}  // namespace isoblock::io::reading
