#pragma once

#include "attributes.hpp"
#include "slice.hpp"
#include "type.hpp"

#include <isoblock/io/read.hpp>

#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

namespace isoblock::io::reading {

class FlatFile;
class StoredArray;

/// What kind of coordinate an axis has.
struct AxisMeaning {
  char direction = 0;  ///< 'x', 'y' or 'z', if the file says which.
  std::string units;
  std::string calendar;
  std::vector<double> turns;  ///< For an angle, what a full turn may be.
  bool is_time = false;
  bool is_longitude = false;  ///< In degrees.
  bool points_down = false;
  bool periodic = false;
};

/// What a file says about one axis of an array.
struct StoredAxis {
  std::string label;
  AxisMeaning meaning;
  std::string source;  ///< Empty if the file gives no positions.
  double origin = 0;
  double spacing = 1;
  std::shared_ptr<StoredArray const> scale;  ///< Positions of the samples, and perhaps of more after them.
  bool scale_holds_faces = false;            ///< It has those of the cell faces around the samples instead.
  std::string counts;   ///< For an axis that is no coordinate, what it counts. A field takes one of those.
  std::string problem;  ///< Why the file's positions cannot be used, where indices would not do instead.
};

using Point = std::array<double, 3>;

/// A grid whose axes are straight but do not follow x, y and z.
struct TiltedFrame {
  Point origin{};
  std::vector<Point> steps;  ///< From one sample to the next, for each axis of the array.
};

/// How stored values become meant ones.
struct Packing {
  std::vector<long double> missing;  ///< long double holds every 64-bit integer.
  long double least_valid = -std::numeric_limits<long double>::infinity();
  long double greatest_valid = std::numeric_limits<long double>::infinity();
  double scale = 1;
  double offset = 0;
  bool is_unsigned = false;  ///< NetCDF's way to keep unsigned values in a signed type.

  [[nodiscard]] bool rescales() const { return scale != 1 || offset != 0; }
  [[nodiscard]] bool has_valid_range() const {
    return !std::isinf(least_valid) || !std::isinf(greatest_valid);
  }
  [[nodiscard]] bool changes_values() const {
    return rescales() || is_unsigned || has_valid_range() || !missing.empty();
  }
};

/// Samples whose stored value is not the meant one.
struct Gaps {
  /// A flag for each selected sample, with the last axis fastest. It may be empty if none is set.
  std::function<std::vector<bool>(Selection const&)> find;
  std::optional<double> value;  ///< What they are. If that is not known, they are refused.
  std::string cause;
};

/// What is taken of complex numbers.
enum class Part { none, real, imag, abs };

/// What a file says about an array.
struct ArrayHeader {
  std::string name;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> chunk;  ///< Empty if the array is not stored in chunks.
  StoredType type;
  bool first_axis_fastest = false;
  Attributes attributes;
  Packing packing;
  std::vector<Gaps> gaps;
  Part part = Part::none;
  std::vector<StoredAxis> axes;
  std::optional<TiltedFrame> frame;
  std::string geometry;  ///< `cylindrical` or `spherical`, if the axes are those coordinates.
  std::optional<double> time;
  std::vector<std::string> warnings;
  bool mostly_unwritten = false;
};

/// An array of numbers in a file, whatever the format.
class StoredArray {
 public:
  explicit StoredArray(ArrayHeader header) : header_(std::move(header)) {}
  StoredArray(StoredArray const&) = delete;
  StoredArray& operator=(StoredArray const&) = delete;
  StoredArray(StoredArray&&) = delete;
  StoredArray& operator=(StoredArray&&) = delete;
  virtual ~StoredArray() = default;

  [[nodiscard]] ArrayHeader const& header() const { return header_; }
  [[nodiscard]] virtual bool reads_concurrently() const { return false; }
  /// Null unless the array can be mapped.
  [[nodiscard]] virtual FlatFile const* flat_file() const { return nullptr; }

  /// Packs the selected values into `values`, in the order that they have in the file. `type` is
  /// float32, float64, int64 or uint64: each stored type fits one of them exactly. A complex number is two
  /// of float64.
  virtual void read(Selection const& selection, Number type, void* values) const = 0;

 private:
  ArrayHeader header_;
};

using ArrayPointer = std::shared_ptr<StoredArray const>;

struct BinaryLayout;
/// An array that lies flat in a file, which must hold all of it.
ArrayPointer open_binary(std::string const& path, BinaryLayout const& layout);
ArrayPointer open_npy(std::string const& path);
ArrayPointer open_raw(std::string const& path, RawLayout const& raw);

/// For a program, before any other call: after a damaged file, HDF5's clean-up at exit prints an error.
void skip_hdf5_cleanup();

/// One of the named arrays in a file.
struct Entry {
  std::string name;                ///< A path, which starts with a slash.
  bool is_scale = false;           ///< It holds the positions along an axis of other arrays.
  bool has_samples = false;        ///< Two or more.
  std::optional<StoredType> type;  ///< Nothing unless it holds numbers.
  std::string auxiliaries;         ///< The names in its `coordinates` and `bounds` attributes.
};

/// A file of named arrays.
class ArrayFile {
 public:
  ArrayFile() = default;
  ArrayFile(ArrayFile const&) = delete;
  ArrayFile& operator=(ArrayFile const&) = delete;
  ArrayFile(ArrayFile&&) = delete;
  ArrayFile& operator=(ArrayFile&&) = delete;
  virtual ~ArrayFile() = default;

  [[nodiscard]] virtual std::vector<Entry> entries() const = 0;
  /// The paths of the arrays and groups that lie directly in a group. None if there is no such group.
  [[nodiscard]] virtual std::vector<std::string> members(std::string const& group) const;
  /// With what the file says about its axes. Null if no array has this path.
  [[nodiscard]] virtual ArrayPointer open(std::string const& name) const = 0;
};

bool is_hdf5(std::string const& path);
std::unique_ptr<ArrayFile const> open_hdf5(std::string const& path);
std::unique_ptr<ArrayFile const> open_classic_netcdf(std::string const& path);
std::unique_ptr<ArrayFile const> open_memory(std::shared_ptr<Dataset const> dataset);

/// Whether float holds every meant value of an array.
bool fits_float(ArrayHeader const& header);

/// Reads the meant values of a selection. It leaves `samples.strides` alone.
void read_values(StoredArray const& array, Selection const& selection, bool round_down, SampleData& samples);

/// The meant values of a selection, in the file's order.
std::vector<double> read_doubles(StoredArray const& array, Selection const& selection);

}  // namespace isoblock::io::reading
