// Finding the field in a file.

#include "file.hpp"

#include "axes.hpp"
#include "cf.hpp"
#include "coordinates.hpp"
#include "errors.hpp"
#include "npy_header.hpp"
#include "refined/recognise.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>
#include <system_error>

namespace isoblock::io {
namespace reading {
namespace {

constexpr double max_samples = 0x1p40;
constexpr double max_unwritten_samples = 0x1p34;
constexpr std::size_t recognised_bytes = 1024;
#ifdef ISOBLOCK_HAS_HDF5
constexpr char const* hdf5_support = "HDF5 (with NetCDF-4 and openPMD)";
#else
constexpr char const* hdf5_support = "HDF5 (but this build was made without it)";
#endif

/// Empty for a folder.
std::string first_bytes(std::string const& path) {
  std::error_code error;
  auto const status = std::filesystem::status(path, error);
  if (error) refuse("cannot open '", path, "': ", error.message());
  if (std::filesystem::is_directory(status)) return "";
  if (!std::filesystem::is_regular_file(status)) refuse("cannot read '", path, "': it is not a regular file");
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("cannot open '", path, "': ", std::generic_category().message(errno));
  std::string bytes(recognised_bytes, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

constexpr std::array part_suffixes{"", ".real", ".imag", ".abs"};  // In the order of Part.

/// Takes a suffix such as `.real` off a name.
Part split_part(std::string& name) {
  for (Part const part : {Part::real, Part::imag, Part::abs}) {
    std::size_t const dot = name.rfind('.');
    if (dot == std::string::npos || dot == 0 ||
        name.substr(dot) != part_suffixes[static_cast<std::size_t>(part)])
      continue;
    name.erase(dot);
    return part;
  }
  return Part::none;
}

/// The fields that an array gives: itself, or the parts of its complex numbers.
std::vector<std::string> fields_of(std::string const& name, StoredType const& type) {
  if (!type.is_complex) return {name};
  return {name + part_suffixes[1], name + part_suffixes[2], name + part_suffixes[3]};
}

/// Coordinates and their bounds are no fields.
std::vector<std::string> fields_in(ArrayFile const& file) {
  std::vector<Entry> const entries = file.entries();
  std::set<std::string> auxiliaries;
  std::set<std::string> known;
  for (Entry const& entry : entries) known.insert(entry.name);
  for (Entry const& entry : entries) {
    for (std::string const& name : words_of(entry.auxiliaries)) {
      std::vector<std::string> const places = places_of(entry.name, name);
      auto const found = std::find_if(places.begin(), places.end(),
                                      [&known](auto const& place) { return known.count(place) > 0; });
      if (found != places.end()) auxiliaries.insert(*found);
    }
  }
  std::vector<std::string> fields;
  for (Entry const& entry : entries) {
    if (!entry.type || !entry.has_samples || entry.is_scale || auxiliaries.count(entry.name) > 0) continue;
    for (std::string const& field : fields_of(entry.name, *entry.type)) fields.push_back(field);
  }
  return fields;
}

std::string only_field(ArrayFile const& file, std::string const& path) {
  std::vector<std::string> const fields = fields_in(file);
  if (fields.empty()) refuse("'", path, "' holds no field: no dataset has two or more numbers");
  if (fields.size() > 1) {
    refuse("'", path, "' holds ", fields.size(),
           " fields; choose one with option dataset: ", listing(fields));
  }
  return fields.front();
}

/// By its whole path, or by an end that only its path has. Null if there is none.
ArrayPointer find_named(ArrayFile const& file, std::string const& path, std::string const& dataset) {
  std::string const name = dataset[0] == '/' ? dataset : "/" + dataset;
  if (ArrayPointer array = file.open(name)) return array;
  std::vector<std::string> matches;
  for (Entry const& entry : file.entries()) {
    std::string const& array = entry.name;
    bool const ends_so = array.size() > name.size() && array.substr(array.size() - name.size()) == name;
    if (ends_so && dataset[0] != '/') matches.push_back(array);
  }
  if (matches.size() > 1)
    refuse("'", path, "' has ", matches.size(), " datasets called '", dataset,
           "'; choose one: ", listing(matches));
  return matches.empty() ? nullptr : file.open(matches.front());
}

/// The values of an array, under another header.
class Redescribed final : public StoredArray {
 public:
  Redescribed(ArrayHeader header, ArrayPointer array)
      : StoredArray(std::move(header)), array_(std::move(array)) {}

  [[nodiscard]] bool reads_concurrently() const override { return array_->reads_concurrently(); }
  [[nodiscard]] FlatFile const* flat_file() const override { return array_->flat_file(); }
  void read(Selection const& selection, Number type, void* values) const override {
    array_->read(selection, type, values);
  }

 private:
  ArrayPointer array_;
};

FieldInfo info_of(OpenFile const& source, std::string const& dataset, bool index_space) {
  ArrayPointer const array = source.open_field(dataset);
  ArrayHeader const& header = array->header();
  FieldInfo info{header.name, header.shape, header.type.name(), {}};
  for (std::size_t axis = 0; axis < header.shape.size(); ++axis) {
    std::int64_t const extent = header.shape[axis];
    info.axes.push_back(extent == 0 ? Axis{}
                                    : file_axis(header, static_cast<int>(axis), {0, extent, 1}, index_space));
    if (index_space || source.file() == nullptr || extent < 2 || !header.axes[axis].source.empty()) continue;
    std::vector<std::string> const names = auxiliaries_along(source, array, static_cast<int>(axis));
    if (!names.empty()) info.axes.back().source += ", with positions in " + joined(names, ", ");
  }
  return info;
}

/// Reads `part` in halves until they are small, cut where the file's chunks end.
FiniteRange scan(StoredArray const& array, Selection part) {
  SampleData samples;
  FiniteRange range;
  ArrayHeader const& header = array.header();
  constexpr double piece_samples = 0x1p21;
  std::vector<Selection> pending{std::move(part)};
  while (!pending.empty()) {
    Selection piece = std::move(pending.back());
    pending.pop_back();
    for (std::size_t n = 0; n < piece.size(); ++n) {
      std::size_t const axis = header.first_axis_fastest ? piece.size() - 1 - n : n;
      std::int64_t const chunk = header.chunk.empty() ? 1 : header.chunk[axis];
      for (Span& span = piece[axis]; span.count > chunk && sample_count(piece) > piece_samples;) {
        std::int64_t const half = std::max<std::int64_t>(span.count / chunk / 2, 1) * chunk;
        pending.push_back(piece);
        pending.back()[axis] = span.part({half, span.count - half, 1});
        span.count = half;
      }
    }
    read_values(array, piece, false, samples);
    range.include(samples);
  }
  return range;
}

}  // namespace

Format recognise(std::string const& path, ReadOptions const& options) {
  if (options.memory) return Format::memory;
  std::string const start = first_bytes(path);
  bool const is_folder = std::filesystem::is_directory(path);
  if (options.raw && !is_folder) return Format::raw;
  if (start.rfind(npy_magic, 0) == 0) return Format::npy;
  if (start.size() > 3 && start.rfind("CDF", 0) == 0 && (start[3] == 1 || start[3] == 2 || start[3] == 5))
    return Format::classic_netcdf;
  if (is_hdf5(path)) return Format::hdf5;
  if (is_amrex_plotfile(path))
    refuse("'", path, "' is an AMReX plotfile, whose boxes are not one array; it is read as a refined grid");
  refuse_foreign_format(path, start);
  if (is_folder) refuse("cannot read '", path, "': it is a directory, and no AMReX plotfile");
  refuse("'", path, "' ", start.empty() ? "is empty" : "has a format that is not supported",
         "; supported are AMReX plotfiles, classic NetCDF, ", hdf5_support,
         ", .npy, and raw arrays with option shape and option dtype");
}

std::vector<std::string> ArrayFile::members(std::string const& group) const {
  std::vector<std::string> names;
  for (Entry const& entry : entries()) {
    if (group_of(entry.name) == group) names.push_back(entry.name);
  }
  return names;
}

OpenFile::OpenFile(std::string path, ReadOptions options)
    : path_(std::move(path)), options_(std::move(options)), format_(recognise(path_, options_)) {
  if (format_ == Format::hdf5) file_ = open_hdf5(path_);
  if (format_ == Format::classic_netcdf) file_ = open_classic_netcdf(path_);
  if (format_ == Format::memory) file_ = open_memory(options_.memory);
}

ArrayPointer OpenFile::open_whole() const {
  return options_.raw ? open_raw(path_, *options_.raw) : open_npy(path_);
}

std::vector<std::string> OpenFile::fields() const {
  if (file_) return fields_in(*file_);
  ArrayPointer const array = open_whole();
  return fields_of(array->header().name, array->header().type);
}

ArrayPointer OpenFile::apply_options(ArrayPointer array, Use use, Part part) const {
  ArrayHeader header = array->header();
  if (header.type.is_complex && part == Part::none) {
    throw NotNumbers(text("'", header.name, "' holds complex numbers, and a field is real; its parts are ",
                          listing(fields_of(header.name, header.type))));
  }
  if (!header.type.is_complex && part != Part::none) refuse("'", header.name, "' holds no complex numbers");
  header.part = part;
  header.name += part_suffixes[static_cast<std::size_t>(part)];
  if (use == Use::field) read_valid_range(header, options_.valid_range);
  for (Gaps& gaps : header.gaps) {
    if (!gaps.value) gaps.value = options_.unwritten;
    gaps.cause += "; option unwritten = nan takes those samples as missing, or it gives their value";
  }
  return std::make_shared<Redescribed>(std::move(header), std::move(array));
}

ArrayPointer OpenFile::open(std::string const& dataset, Use use) const {
  ArrayPointer const whole = file_ ? nullptr : open_whole();
  auto const named = [&](std::string const& name) {
    if (file_) return find_named(*file_, path_, name.empty() ? only_field(*file_, path_) : name);
    return name.empty() || name == whole->header().name ? whole : nullptr;
  };
  if (ArrayPointer const array = named(dataset)) return apply_options(array, use, Part::none);
  std::string name = dataset;
  if (Part const part = split_part(name); part != Part::none) {
    if (ArrayPointer const array = named(name)) return apply_options(array, use, part);
  }
  std::vector<std::string> const known = fields();
  refuse("'", path_, "' has no dataset '", dataset, "'",
         known.empty()                ? "; it holds no field"
         : whole && known.size() == 1 ? ": it is one array, and needs no option dataset"
                                      : "; its fields are " + listing(known));
}

ArrayPointer OpenFile::open_other(std::string const& name, Use use) const {
  if (file_) return open(name, use);
  std::string path = name;
  std::error_code error;
  Part const part = std::filesystem::exists(name, error) ? Part::none : split_part(path);
  if (part != Part::none && !std::filesystem::exists(path, error)) return open(name, use);
  ReadOptions options;
  // Coordinates with one axis cannot have the field's raw layout.
  if (use == Use::field || first_bytes(path).rfind(npy_magic, 0) != 0) options.raw = options_.raw;
  OpenFile const other(path, options);
  return other.file_ ? other.open("", use) : other.apply_options(other.open_whole(), use, part);
}

ArrayPointer OpenFile::find_coordinate(std::string const& path) const {
  try {
    ArrayPointer const array = file_->open(path);
    bool const is_empty = !array || sample_count(select_all(array->header().shape)) == 0;
    return is_empty ? nullptr : apply_options(array, Use::coordinate, Part::none);
  } catch (NotNumbers const&) {
    return nullptr;  // CF also lists labels among the coordinates, which are text.
  }
}

Selection select(ArrayHeader const& header, std::string const& slice) {
  if (std::count(header.shape.begin(), header.shape.end(), 0) > 0) {
    refuse("'", header.name, "' is empty: its shape is ", shape_text(header.shape));
  }
  Selection selection = parse_slice(slice, header.shape);
  double const count = sample_count(selection);
  if (count > max_samples || (header.mostly_unwritten && count > max_unwritten_samples)) {
    refuse("'", header.name, "' claims shape ", shape_text(header.shape),
           ", which is too large: the limit is ",
           header.mostly_unwritten ? "2^34 samples where the file holds almost none of them" : "2^40 samples",
           "; option slice picks a part");
  }
  return selection;
}

}  // namespace reading

FileInfo list_fields(std::string const& path, ReadOptions const& options) {
  reading::OpenFile const source(path, options);
  // In the order of Format.
  constexpr std::array format_names{"HDF5", "classic NetCDF", "npy", "raw", "memory"};
  FileInfo info{format_names[static_cast<std::size_t>(source.format())], {}, {}};
  if (!options.dataset.empty()) {
    info.fields.push_back(reading::info_of(source, options.dataset, options.index_space));
    return info;
  }
  for (std::string const& name : source.fields()) {
    try {
      info.fields.push_back(reading::info_of(source, name, options.index_space));
    } catch (std::exception const& error) {
      info.failures.emplace_back(error.what());
    }
  }
  return info;
}

FiniteRange finite_range(std::string const& path, ReadOptions const& options) {
  reading::ArrayPointer const array = reading::OpenFile(path, options).open_field(options.dataset);
  return reading::scan(*array, reading::select(array->header(), options.slice));
}

}  // namespace isoblock::io
