// What a VTKHDF file says about the axes of an image's arrays, which are ([time,] z, y, x [, component]).

#ifdef ISOBLOCK_HAS_HDF5

#include "errors.hpp"
#include "hdf5_gaps.hpp"

#include <cmath>

namespace isoblock::io::reading {
namespace {

std::vector<double> numbers_or(hid_t image, char const* name, std::vector<double> otherwise) {
  std::vector<long double> const numbers = number_attribute(image, name);
  if (numbers.empty()) return otherwise;
  if (numbers.size() != otherwise.size())
    refuse("attribute '", name, "' of '", object_name(image), "' must hold ", otherwise.size(), " numbers");
  return {numbers.begin(), numbers.end()};
}

/// How many of x, y and z the array has from axis `first` on. Writers may leave out flat ones at the end.
std::size_t count_space_axes(std::vector<std::int64_t> const& shape, std::size_t first, Point const& counts) {
  for (std::size_t axes = 3; axes > 0 && (axes == 3 || counts[axes] == 1); --axes) {
    bool fits = shape.size() == first + axes || shape.size() == first + axes + 1;
    for (std::size_t a = 0; a < axes && fits; ++a)
      fits = static_cast<double>(shape[first + axes - 1 - a]) == counts[a];
    if (fits) return axes;
  }
  return 0;
}

void read_times(hid_t image, ArrayHeader& header) {
  StoredAxis& axis = header.axes[0];
  axis.label = "time";
  axis.meaning.is_time = true;
  auto const values = find_dataset(image, "Steps/Values");
  ArrayPointer const times = values ? open_scale(*values) : nullptr;
  if (!times || times->header().shape != std::vector{header.shape[0]}) return;
  axis.scale = times;
  axis.source = times->header().name;
}

/// Column `a` of the matrix is the direction of the image's axis `a`. Returns the coordinate that it follows.
std::optional<std::size_t> followed_coordinate(std::vector<double> const& direction, std::size_t a) {
  std::optional<std::size_t> followed;
  for (std::size_t c = 0; c < 3; ++c) {
    constexpr double rounding = 1e-12;
    if (std::abs(direction[3 * c + a]) < rounding) continue;
    if (followed) return std::nullopt;
    followed = c;
  }
  return followed;
}

void read_image(hid_t image, bool in_cells, ArrayHeader& header) {
  std::vector<double> const extent = numbers_or(image, "WholeExtent", {0, 0, 0, 0, 0, 0});
  std::vector<double> const origin = numbers_or(image, "Origin", {0, 0, 0});
  std::vector<double> const spacing = numbers_or(image, "Spacing", {1, 1, 1});
  std::vector<double> const direction = numbers_or(image, "Direction", {1, 0, 0, 0, 1, 0, 0, 0, 1});
  Point counts{};
  Point first{};
  bool is_straight = true;
  for (std::size_t a = 0; a < 3; ++a) {
    double const steps = extent[2 * a + 1] - extent[2 * a];
    counts[a] = in_cells && steps > 0 ? steps : steps + 1;
    first[a] = extent[2 * a] + (in_cells && steps > 0 ? 0.5 : 0);
    is_straight = is_straight && followed_coordinate(direction, a);
  }
  std::size_t const times = H5Lexists(image, "Steps", H5P_DEFAULT) > 0 ? 1 : 0;
  std::size_t const axes = count_space_axes(header.shape, times, counts);
  if (axes == 0) return leave_unplaced(header, "the image's WholeExtent does not fit the dataset's shape");
  std::vector<std::int64_t> points(header.shape.begin(),
                                   header.shape.begin() + static_cast<std::ptrdiff_t>(times + axes));
  std::vector<std::int64_t> cells = points;
  for (std::size_t a = 0; a < axes; ++a) {
    if (extent[2 * a + 1] > extent[2 * a])
      (in_cells ? points : cells)[times + axes - 1 - a] += in_cells ? 1 : -1;
  }
  find_hidden(image, in_cells, points, cells, header);
  if (times > 0) read_times(image, header);
  if (header.shape.size() > times + axes) header.axes.back().counts = "component";

  TiltedFrame frame{{origin[0], origin[1], origin[2]}, std::vector<Point>(header.shape.size())};
  for (std::size_t a = 0; a < 3; ++a) {
    for (std::size_t c = 0; c < 3; ++c) frame.origin[c] += first[a] * spacing[a] * direction[3 * c + a];
  }
  for (std::size_t a = 0; a < axes; ++a) {
    std::size_t const index = times + axes - 1 - a;
    for (std::size_t c = 0; c < 3; ++c) frame.steps[index][c] = spacing[a] * direction[3 * c + a];
    std::size_t const c = is_straight ? *followed_coordinate(direction, a) : a;
    StoredAxis& axis = header.axes[index];
    axis.label = axis.meaning.direction = "xyz"[c];
    axis.source = "VTKHDF attributes";
    axis.origin = is_straight ? frame.origin[c] : origin[a] + first[a] * spacing[a];
    axis.spacing = is_straight ? frame.steps[index][c] : spacing[a];
  }
  if (!is_straight) header.frame = std::move(frame);
}

}  // namespace

void read_vtkhdf(hid_t dataset, ArrayHeader& header) {
  if (header.name.rfind("/VTKHDF/", 0) != 0) return;
  // In a collection, each image is a group of its own.
  std::size_t const points = header.name.find("/PointData/");
  std::size_t const cells = header.name.find("/CellData/");
  std::string const owner = points == cells ? "/VTKHDF" : header.name.substr(0, std::min(points, cells));
  Handle const image(H5Oopen(dataset, owner.c_str(), H5P_DEFAULT), "cannot open '" + owner + "'");
  if (points != cells && H5Aexists(image, "WholeExtent") > 0)
    return read_image(image, cells < points, header);
  leave_unplaced(
      header,
      "it is part of a VTKHDF " +
          word_attribute(Handle(H5Oopen(dataset, "/VTKHDF", H5P_DEFAULT), "cannot open '/VTKHDF'"), "Type") +
          " file, and not the point or cell data of an image, which VTK's vtkResampleToImage makes");
}

}  // namespace isoblock::io::reading

#endif
