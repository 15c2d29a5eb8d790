#pragma once

// Reads fields from HDF5 (NetCDF-4, openPMD, VTKHDF images), classic NetCDF, .npy and raw files. This header
// includes no Kokkos. A file or an option that cannot be used throws std::invalid_argument, and a failure
// inside HDF5 std::runtime_error.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace isoblock::io {

struct Dataset;

/// What a file with no header cannot say about itself.
struct RawLayout {
  std::vector<std::int64_t> shape;  ///< Slowest axis first.
  std::string dtype;                ///< As NumPy spells it: `float32`, `u1`, `>f8`.
  /// Bytes before the array. With it, bytes may follow the array too; without, the size must fit exactly.
  std::optional<std::int64_t> offset;
};

/// Which part of a file is the field, and where it lies.
struct ReadOptions {
  /// May be empty when the file holds one field. Complex numbers are `NAME.real`, `NAME.imag` and `NAME.abs`.
  std::string dataset;
  std::string slice;  ///< As NumPy spells it, on the shape in the file.
  std::string axes;   ///< A letter for each axis from first to last, such as `xyz`; empty asks the file.
  bool index_space = false;     ///< Ignore the file's coordinates.
  std::vector<double> origin;   ///< Where sample 0 of the unsliced field lies, x first; empty asks the file.
  std::vector<double> spacing;  ///< Between samples of the unsliced field, x first; empty asks the file.
  std::optional<RawLayout> raw;
  /// 64-bit integers that no double holds are rounded up, which keeps `f <= level` exact for every level.
  /// This rounds them down, which keeps `f >= level` exact.
  bool round_down = false;
  /// Datasets that hold the positions, x first, each with one axis or the field's shape; empty asks the file.
  std::vector<std::string> coordinates;
  std::optional<int> max_level;  ///< Of a refined file, read only the levels up to this one; its root is 0.
  /// Read this in place of a file, whose path is then only a name for messages. See dataset.hpp.
  std::shared_ptr<Dataset const> memory;
  /// Which axes are taken as periodic, x first; unset asks the file. Along those that are, last samples that
  /// repeat the first ones after a full turn are left out.
  std::optional<std::array<bool, 3>> wraps;
  /// The value of samples that were never written, perhaps NaN. Unset, they are refused unless the file says.
  std::optional<double> unwritten;
  /// `packed`, `unpacked` or `ignore`: how to take `valid_range`, `valid_min` and `valid_max`; empty asks the
  /// file.
  std::string valid_range;
};

/// The selected samples along one axis of a file, and their positions.
struct Axis {
  int file_axis = 0;
  std::string label;             ///< The file's name for the axis, if any.
  std::string source = "index";  ///< Where the positions come from, in words.
  std::int64_t count = 0;
  std::int64_t chunk = 1;  ///< Selected samples in one of the chunks that the file stores whole.
  double origin = 0;
  double spacing = 1;
  std::vector<double> coordinates;  ///< If not empty, the positions, in place of origin and spacing.
  std::string units;                ///< Of the positions, if the file says.
  bool is_time = false;
  bool points_down = false;  ///< Greater positions are lower, as with depth and pressure: CF's `positive`.
  /// The first sample follows the last, by `ReadOptions::wraps`, or else because the file says so, the angles
  /// make a full turn, or a curvilinear grid closes on itself.
  bool periodic = false;
  /// Where longitudes are stored with a gap in their middle, sample 0 is the one after the gap. This many of
  /// the selected samples come before it in the file, and last here.
  std::int64_t rotation = 0;
  double period = 0;  ///< Of angles that make a full turn, that turn. Else 0.
  /// Where `coordinates` are the middles between a file's faces: from each cell's first face to its second.
  std::vector<double> widths{};

  /// @param sample Counted among the selected ones, from 0.
  [[nodiscard]] double position(std::int64_t sample) const {
    return coordinates.empty() ? origin + static_cast<double>(sample) * spacing
                               : coordinates[static_cast<std::size_t>(sample)];
  }
};

struct FieldInfo {
  std::string name;  ///< The dataset's path; for a file that is one array, the file's name without suffix.
  std::vector<std::int64_t> shape;
  std::string type;
  std::vector<Axis> axes;  ///< In the order of `shape`.
};

struct FileInfo {
  std::string format;
  std::vector<FieldInfo> fields;
  std::vector<std::string>
      failures;  ///< A message for each field that is left out because it cannot be read.
};

/// The fields of a file, or only `options.dataset`, unsliced. Coordinates and their bounds are not fields.
/// @param path The file.
/// @param options How to read it.
/// @throws std::invalid_argument if the file or an option cannot be used.
/// @throws std::runtime_error on a failure inside HDF5.
FileInfo list_fields(std::string const& path, ReadOptions const& options = {});

/// A box of samples as they are meant: unpacked, with NaN for missing data, and as float where that is exact.
struct SampleData {
  std::variant<std::vector<float>, std::vector<double>> values;
  std::array<std::int64_t, 3> strides{};  ///< In elements, x first.
};

/// A box of samples that is used where it lies in its file, which stays mapped for as long as this is held.
struct MappedSamples {
  std::variant<std::shared_ptr<float const>, std::shared_ptr<double const>> values;
  std::size_t count = 0;                  ///< They follow one another with no gap.
  std::array<std::int64_t, 3> strides{};  ///< In elements, x first.
};

/// The least and the greatest finite value; `least > greatest` when there is none.
struct FiniteRange {
  double least = 1;
  double greatest = 0;

  [[nodiscard]] bool empty() const { return least > greatest; }
  /// @param samples The values to widen the range to.
  void include(SampleData const& samples);
  /// @param samples The same, in a file.
  void include(MappedSamples const& samples);
};

/// The finite range of a field with any number of axes, read a piece at a time.
/// @param path The file.
/// @param options Which field, and which part of it.
/// @throws std::invalid_argument if the file or an option cannot be used.
/// @throws std::runtime_error on a failure inside HDF5.
FiniteRange finite_range(std::string const& path, ReadOptions const& options = {});

/// The samples `first + n * step` for `n` below `count` on each axis, x first. Unused axes are ignored.
struct SampleBox {
  std::array<std::int64_t, 3> first{};
  std::array<std::int64_t, 3> count{1, 1, 1};
  std::array<std::int64_t, 3> step{1, 1, 1};
};

/// Where one coordinate of a curvilinear field's samples comes from.
struct NodeSource {
  std::string name;
  std::string units;
};

/// Where a field's samples lie in the stored array. Sample `(i, j, k)` has the indices `first`, to which
/// `i * step[0]` is added along `file_axis[0]`, and so on.
struct StoredView {
  std::vector<std::int64_t> first;  ///< One for each axis of the stored array.
  std::array<int, 3> file_axis{};   ///< x first.
  /// x first. It is negative where a companion is reversed, and 0 along an axis that it lacks.
  std::array<std::int64_t, 3> step{};
};

/// An open field of one to three axes. Axes of length 1 are dropped.
class FieldReader {
 public:
  /// Opens a field, and reads its coordinates.
  /// @param path The file.
  /// @param options Which field, which part of it, and where it lies.
  /// @throws std::invalid_argument if the file or an option cannot be used.
  /// @throws std::runtime_error on a failure inside HDF5.
  explicit FieldReader(std::string const& path, ReadOptions const& options = {});

  [[nodiscard]] std::string const& name() const;
  [[nodiscard]] std::string const& type() const;
  [[nodiscard]] std::vector<std::int64_t> const& file_shape() const;
  /// x first; its size is the field's dimension.
  [[nodiscard]] std::vector<Axis> const& axes() const;
  /// Positions in `axes()`, from the axis that varies fastest in the file to the slowest.
  [[nodiscard]] std::vector<std::size_t> storage_order() const;
  /// What the file holds that was not used as a reader of it might expect.
  [[nodiscard]] std::vector<std::string> const& warnings() const;
  /// What is worth knowing and is no fault, such as that longitudes were brought into order.
  [[nodiscard]] std::vector<std::string> const& notes() const;
  /// Of the values, if the file says.
  [[nodiscard]] std::string units() const;
  /// From the file, or from a time axis that the slice drops.
  [[nodiscard]] std::optional<double> time() const;
  /// Of one value in `SampleData`.
  [[nodiscard]] std::int64_t sample_bytes() const;
  /// Whether several threads may read at once. If not, only one at a time may use any file of the format.
  [[nodiscard]] bool reads_concurrently() const;
  /// Where the samples lie in the stored array, if its owner may use it in place of `read`. Nothing if values
  /// are packed, marked as missing other than by NaN, left out, averaged, or in no regular order.
  [[nodiscard]] std::optional<StoredView> in_place() const;

  /// Another field on the same samples. It is aligned by its positions, averaged where it is staggered, and
  /// has the stride 0 and the `file_axis` -1 along axes that it lacks.
  /// @param dataset One of the same file; or beside a .npy or raw file, another file.
  /// @param memory If not null, holds `dataset` and its coordinates in place of this field's file.
  /// @throws std::invalid_argument if it cannot be read, or does not match this field.
  [[nodiscard]] FieldReader companion(std::string const& dataset,
                                      std::shared_ptr<Dataset const> memory = {}) const;

  /// Reads part of the field.
  /// @param box Which samples.
  /// @param samples Gets them. Its memory is reused.
  /// @throws std::invalid_argument if `box` leaves the field, or the file cannot be read.
  /// @throws std::runtime_error on a failure inside HDF5.
  void read(SampleBox const& box, SampleData& samples) const;
  /// Reads the whole field.
  [[nodiscard]] SampleData read() const;

  /// What `read` would give, with no copy. Nothing unless the box is one run of this machine's floats or
  /// doubles in the file, and they are as they are meant. Any thread may call it.
  /// If the file is cut off while it is mapped, using the samples may raise SIGBUS, or give zeros. So call
  /// `require_unchanged` before you trust a result.
  /// @param box Which samples.
  /// @throws std::invalid_argument if `box` leaves the field, or the file has changed since it was opened.
  [[nodiscard]] std::optional<MappedSamples> map(SampleBox const& box) const;
  /// @throws std::invalid_argument if `map` has given samples, and the file has changed since it was opened.
  void require_unchanged() const;

  /// For a curvilinear field, one for each coordinate, x first: `read_nodes` then has the positions, and
  /// `axes()` only counts the samples. Empty where each axis has its own positions.
  [[nodiscard]] std::vector<NodeSource> const& curvilinear() const;
  /// Reads one coordinate of the samples in a box. Its stride is 0 along an axis on which it does not depend.
  /// Longitudes are continued past 360°, so that no cell with values spans the map.
  /// @param coordinate 0 for x.
  /// @param box Which samples.
  /// @param nodes Gets their coordinate. Its memory is reused.
  /// @throws std::invalid_argument if there is no such coordinate, or `box` leaves the field.
  void read_nodes(std::size_t coordinate, SampleBox const& box, SampleData& nodes) const;

 private:
  struct State;
  explicit FieldReader(std::shared_ptr<State const> state);

  std::shared_ptr<State const> state_;
};

}  // namespace isoblock::io
