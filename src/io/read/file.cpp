// Finding the field in a file.

#include "file.hpp"

#include "axes.hpp"
#include "cf.hpp"
#include "errors.hpp"
#include "npy_header.hpp"
#include "placement.hpp"
#include "refined/hierarchy.hpp"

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

/// The names of a file's arrays, by kind.
struct Contents {
  std::vector<std::string> arrays;
  std::vector<std::string> fields;
  std::vector<std::string> failures;  ///< For those that would be fields, but are complex.

  explicit Contents(ArrayFile const& file) {
    std::vector<Entry> const entries = file.entries();
    std::set<std::string> auxiliaries;
    for (Entry const& entry : entries) {
      for (std::string const& name : named_arrays(entry.name, entry.auxiliaries)) auxiliaries.insert(name);
    }
    for (Entry const& entry : entries) {
      arrays.push_back(entry.name);
      if (!entry.has_samples || entry.is_scale || auxiliaries.count(entry.name) > 0) continue;
      if (entry.is_real) fields.push_back(entry.name);
      if (entry.is_complex) {
        failures.push_back(
            text("'", entry.name,
                 "' holds complex numbers, and a field is real: save its real part or its magnitude"));
      }
    }
  }
};

ArrayPointer open_only_field(ArrayFile const& file, std::string const& path) {
  Contents const contents(file);
  std::vector<std::string> const& fields = contents.fields;
  if (fields.empty()) {
    refuse("'", path, "' holds no field: ",
           contents.failures.empty() ? "no dataset has two or more real numbers" : contents.failures.front());
  }
  if (fields.size() > 1) {
    refuse("'", path, "' holds ", fields.size(),
           " fields; choose one with option dataset: ", listing(fields));
  }
  return file.open(fields.front(), Use::field);
}

/// By its whole path, or by an end that only its path has.
ArrayPointer open_named(ArrayFile const& file, std::string const& path, std::string const& dataset, Use use) {
  std::string const name = dataset[0] == '/' ? dataset : "/" + dataset;
  if (ArrayPointer array = file.open(name, use)) return array;
  Contents const contents(file);
  std::vector<std::string> matches;
  for (std::string const& array : contents.arrays) {
    bool const ends_so = array.size() > name.size() && array.substr(array.size() - name.size()) == name;
    if (ends_so && dataset[0] != '/') matches.push_back(array);
  }
  if (matches.size() == 1) return file.open(matches.front(), use);
  if (!matches.empty())
    refuse("'", path, "' has ", matches.size(), " datasets called '", dataset,
           "'; choose one: ", listing(matches));
  refuse("'", path, "' has no dataset '", dataset, "'; ",
         contents.fields.empty() ? "it holds no field" : "its fields are " + listing(contents.fields));
}

FieldInfo info_of(OpenFile const& source, std::string const& dataset, bool index_space) {
  ArrayPointer const array = source.open_field(dataset);
  ArrayHeader const& header = array->header();
  FieldInfo info{header.name, header.shape, header.type.name(), {}};
  for (std::size_t axis = 0; axis < header.shape.size(); ++axis) {
    std::int64_t const extent = header.shape[axis];
    info.axes.push_back(extent == 0 ? Axis{}
                                    : file_axis(header, static_cast<int>(axis), {0, extent, 1}, index_space));
    if (index_space || source.file() == nullptr || extent < 2 || !header.axes[axis].source.empty()) continue;
    std::vector<std::string> const names = auxiliaries_along(*source.file(), array, static_cast<int>(axis));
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

OpenFile::OpenFile(std::string path, ReadOptions const& options)
    : path_(std::move(path)), raw_(options.raw), format_(recognise(path_, options)) {
  if (format_ == Format::hdf5) file_ = open_hdf5(path_);
  if (format_ == Format::classic_netcdf) file_ = open_classic_netcdf(path_);
  if (format_ == Format::memory) file_ = open_memory(options.memory);
}

ArrayPointer OpenFile::open_field(std::string const& dataset) const {
  if (file_)
    return dataset.empty() ? open_only_field(*file_, path_) : open_named(*file_, path_, dataset, Use::field);
  ArrayPointer array = raw_ ? open_raw(path_, *raw_) : open_npy(path_);
  if (!dataset.empty() && dataset != array->header().name) {
    refuse("'", path_, "' has no dataset '", dataset, "': it is one array, and needs no option dataset");
  }
  return array;
}

ArrayPointer OpenFile::open_other(std::string const& name, Use use) const {
  if (file_) return name.empty() ? open_field(name) : open_named(*file_, path_, name, use);
  ReadOptions options;
  // Coordinates with one axis cannot have the field's raw layout.
  if (use == Use::field || first_bytes(name).rfind(npy_magic, 0) != 0) options.raw = raw_;
  return OpenFile(name, options).open_field("");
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
  if (source.file() == nullptr || !options.dataset.empty()) {
    info.fields.push_back(reading::info_of(source, options.dataset, options.index_space));
    return info;
  }
  reading::Contents const contents(*source.file());
  for (std::string const& failure : contents.failures) info.failures.push_back("isoblock: " + failure);
  for (std::string const& name : contents.fields) {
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
