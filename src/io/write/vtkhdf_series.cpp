// The index of a .vtkhdf series: virtual arrays that join those of its steps.
//
// VTK 9.5 and 9.7 silently misread PolyData over time, in one file or in one file a step, once the number of
// partitions changes or a step is empty. They read an UnstructuredGrid with a constant number of partitions
// correctly, so each step is filled up with empty ones.
//
// HDF5 is slow to write and to open a virtual array of thousands of parts. So every 16 steps are joined once,
// in a file of their own, as are every 16 such files, and so on. The index then has a few dozen parts.

#ifdef ISOBLOCK_HAS_HDF5

#include "vtkhdf.hpp"
#include "writers.hpp"

#include <filesystem>

namespace isoblock::detail {
namespace {

namespace fs = std::filesystem;
using hdf5::Image;
using io::Number;

constexpr char const* manifest_name = "/isoblock";
constexpr std::int64_t runs_a_file = 16;

/// Steps that follow one another, and the file that has their arrays.
struct Run {
  std::string file;  ///< Relative to the folder of all steps.
  std::int64_t steps = 0;
  std::int64_t partitions = 0;  ///< In the file.
  std::int64_t points = 0;
  std::int64_t cells = 0;
  std::int64_t newest = 0;  ///< The greatest number of its steps.
};

/// Tells lists of runs apart. It is FNV-1a, which unlike `std::hash` is the same in every build.
std::string digest_of(std::vector<Run> const& runs) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (auto const& run : runs) {
    for (char const c : run.file + ' ') hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  return std::to_string(hash);
}

/// An array of the series, and how many rows it has for a point, a cell and a partition.
struct JoinedArray {
  std::string name;
  std::string name_in_a_step;
  Column layout;
  std::int64_t for_a_point, for_a_cell, for_a_partition;
};

std::vector<JoinedArray> joined_arrays(PolyData const& layout) {
  std::string const cells = cells_group(layout.dimension);
  Column const integers{"", Number::int64, 1, 0, {}};
  std::vector<JoinedArray> arrays{
      {"/VTKHDF/NumberOfPoints", "/VTKHDF/NumberOfPoints", integers, 0, 0, 1},
      {"/VTKHDF/NumberOfCells", cells + "/NumberOfCells", integers, 0, 0, 1},
      {"/VTKHDF/NumberOfConnectivityIds", cells + "/NumberOfConnectivityIds", integers, 0, 0, 1},
      {"/VTKHDF/Offsets", cells + "/Offsets", integers, 0, 1, 1},
      {"/VTKHDF/Connectivity", cells + "/Connectivity", integers, 0, layout.dimension, 0},
      {"/VTKHDF/Points", "/VTKHDF/Points", layout.points, 1, 0, 0}};
  for (auto const& column : layout.point_data) {
    std::string const name = "/VTKHDF/PointData/" + column.name;
    arrays.push_back({name, name, column, 1, 0, 0});
  }
  for (auto const& column : layout.cell_data) {
    std::string const name = "/VTKHDF/CellData/" + column.name;
    arrays.push_back({name, name, column, 0, 1, 0});
  }
  return arrays;
}

/// The joining files hold this number, so in a long series it is a power of two, which seldom changes.
std::int64_t partitions_a_step(std::vector<StoredStep> const& steps) {
  std::int64_t most = 1;
  for (auto const& step : steps) most = std::max(most, step.pieces);
  if (static_cast<std::int64_t>(steps.size()) < runs_a_file) return most;
  std::int64_t rounded = 1;
  while (rounded < most) rounded *= 2;
  return rounded;
}

class StepJoiner {
 public:
  StepJoiner(std::string steps_folder, PolyData const& layout, std::int64_t partitions_a_step)
      : steps_folder_(std::move(steps_folder)),
        arrays_(joined_arrays(layout)),
        partitions_(partitions_a_step) {}

  /// The fewest runs that cover `steps`. Those of their files that are not there yet join `files`.
  [[nodiscard]] std::vector<Run> runs_of(std::vector<StoredStep> const& steps,
                                         std::vector<PlannedFile>& files) const {
    std::vector<Run> runs;
    for (auto const& step : steps) {
      runs.push_back({step.file, 1, step.pieces, step.points, step.cells, step.number});
      while (runs.size() >= runs_a_file && runs.end()[-runs_a_file].steps == runs.back().steps) {
        Run joined = join({runs.end() - runs_a_file, runs.end()}, files);
        runs.resize(runs.size() - runs_a_file);
        runs.push_back(std::move(joined));
      }
    }
    return runs;
  }

  /// `to_steps` is the way from the folder of `image` to that of all steps.
  void add_arrays(Image& image, std::vector<Run> const& runs, std::string const& to_steps) const {
    for (auto const& array : arrays_) {
      std::vector<hdf5::Part> parts;
      for (auto const& run : runs) {
        parts.push_back({to_steps + run.file, run.steps == 1 ? array.name_in_a_step : array.name,
                         run.points * array.for_a_point + run.cells * array.for_a_cell +
                             run.partitions * array.for_a_partition,
                         (run.steps * partitions_ - run.partitions) * array.for_a_partition});
      }
      image.add_joined(array.name, array.layout, parts);
    }
  }

 private:
  /// The file lies with the newest of its steps. Its name stands for all its parts, which never change, so
  /// one that is there is right.
  [[nodiscard]] Run join(std::vector<Run> const& runs, std::vector<PlannedFile>& files) const {
    Run all;
    for (auto const& run : runs) {
      all.steps += run.steps;
      all.points += run.points;
      all.cells += run.cells;
      all.newest = std::max(all.newest, run.newest);
    }
    if (all.points == 0) return all;  // Only zeros, which need no file.
    all.partitions = all.steps * partitions_;
    all.file = step_folder_name(all.newest) + "/joined-" + std::to_string(all.steps) + "-steps-of-" +
               std::to_string(partitions_) + "-partitions-" + digest_of(runs) + ".h5";
    std::string const path = steps_folder_ + "/" + all.file;
    if (fs::exists(path) ||
        std::any_of(files.begin(), files.end(), [&](auto const& file) { return file.path == path; }))
      return all;
    Image image(path);
    for (char const* const group : {"/VTKHDF", "/VTKHDF/PointData", "/VTKHDF/CellData"})
      image.add_group(group);
    add_arrays(image, runs, "../");
    files.push_back({path, image.contents()});
    return all;
  }

  std::string steps_folder_;
  std::vector<JoinedArray> arrays_;
  std::int64_t partitions_;
};

/// The times, and the row at which each step starts in each array.
void add_steps(Image& image, PolyData const& layout, std::vector<StoredStep> const& steps,
               std::int64_t partitions) {
  std::vector<double> times;
  std::vector<std::int64_t> first_parts, first_points, first_cells, first_ids;
  std::int64_t points = 0;
  std::int64_t cells = 0;
  for (auto const& step : steps) {
    first_parts.push_back(static_cast<std::int64_t>(times.size()) * partitions);
    times.push_back(step.time);
    first_points.push_back(points);
    first_cells.push_back(cells);
    first_ids.push_back(cells * layout.dimension);
    points += step.points;
    cells += step.cells;
  }
  std::uint8_t const cell_types[] = {1, 3, 5};  // VTK's numbers for a vertex, a line and a triangle
  image.add_constant("/VTKHDF/Types", cells, cell_types[layout.dimension - 1]);

  std::string const root = "/VTKHDF/Steps";
  for (char const* const group : {"", "/PointDataOffsets", "/CellDataOffsets"}) image.add_group(root + group);
  for (auto const& column : layout.point_data)
    image.add_integers(root + "/PointDataOffsets/" + column.name, first_points);
  for (auto const& column : layout.cell_data)
    image.add_integers(root + "/CellDataOffsets/" + column.name, first_cells);
  auto const count = static_cast<std::int64_t>(steps.size());
  image.set_integers(root, "NSteps", {count});
  image.add_array(root + "/Values",
                  column_of({"", Number::float64, 1, times.data()}, count, Number::float64, 1));
  image.add_integers(root + "/NumberOfParts", std::vector<std::int64_t>(steps.size(), partitions));
  image.add_integers(root + "/PartOffsets", first_parts);
  image.add_integers(root + "/PointOffsets", first_points);
  image.add_integers(root + "/CellOffsets", first_cells);
  image.add_integers(root + "/ConnectivityIdOffsets", first_ids);
}

}  // namespace

FileContents vtkhdf_series(std::string const& path, std::string const& steps_folder, PolyData const& layout,
                           std::vector<StoredStep> const& steps, std::string const& manifest,
                           std::vector<PlannedFile>& parts) {
  std::int64_t const partitions = partitions_a_step(steps);
  StepJoiner const joiner(steps_folder, layout, partitions);
  std::vector<Run> const runs = joiner.runs_of(steps, parts);

  Image image(path);
  start_vtkhdf(image, "UnstructuredGrid", layout);
  joiner.add_arrays(image, runs, fs::path(steps_folder).filename().native() + "/");
  add_steps(image, layout, steps, partitions);
  image.add_text(manifest_name, manifest);
  return image.contents();
}

std::string vtkhdf_manifest(std::string const& bytes) { return hdf5::read_text(bytes, manifest_name); }

}  // namespace isoblock::detail

#endif
