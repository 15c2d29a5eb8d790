#ifdef ISOBLOCK_HAS_HDF5

#include "hdf5_sources.hpp"

#include "errors.hpp"
#include "hdf5_gaps.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace isoblock::io::reading {
namespace {

namespace fs = std::filesystem;

constexpr char const* storage_failure = "cannot find where a dataset is stored";
constexpr std::size_t max_path = 4096;
/// HDF5 keeps each source open until the virtual dataset is closed, and a process may have few files open.
constexpr std::size_t max_open_sources = 64;
constexpr int max_nesting = 8;

/// The text that `get(buffer, size)` writes.
template <class Get>
std::string fetched(Get const& get) {
  std::string buffer(max_path, '\0');
  check(get(buffer.data(), buffer.size() - 1), storage_failure);
  return buffer.c_str();
}

struct ExternalFile {
  fs::path path;
  std::uintmax_t least_bytes;
};

std::vector<ExternalFile> external_files(hid_t dataset) {
  Handle const properties(H5Dget_create_plist(dataset), storage_failure);
  int const count = H5Pget_external_count(properties);
  if (count <= 0) return {};
  Handle const access(H5Dget_access_plist(dataset), storage_failure);
  fs::path const folder =
      fetched([&](char* name, std::size_t size) { return H5Pget_efile_prefix(access, name, size); });
  hsize_t left =
      static_cast<hsize_t>(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset), storage_failure))) *
      H5Tget_size(Handle(H5Dget_type(dataset), storage_failure));
  std::vector<ExternalFile> files;
  for (unsigned n = 0; n < static_cast<unsigned>(count) && left > 0; ++n) {
    off_t offset = 0;
    hsize_t bytes = 0;
    std::string const name = fetched([&](char* buffer, std::size_t size) {
      return H5Pget_external(properties, n, size, buffer, &offset, &bytes);
    });
    bytes = std::min(bytes, left);
    left -= bytes;
    files.push_back({folder / name, static_cast<std::uintmax_t>(offset) + bytes});
  }
  return files;
}

/// The least and the greatest index that a selection has along each axis.
struct Bounds {
  std::array<hsize_t, H5S_MAX_RANK> lower{};
  std::array<hsize_t, H5S_MAX_RANK> upper{};

  explicit Bounds(hid_t space) {
    if (H5Sget_select_bounds(space, lower.data(), upper.data()) < 0) upper.fill(H5S_UNLIMITED);
  }

  [[nodiscard]] bool meets(Selection const& selection) const {
    for (std::size_t a = 0; a < selection.size(); ++a) {
      auto const first = static_cast<hsize_t>(selection[a].first);
      auto const step = static_cast<hsize_t>(selection[a].step);
      hsize_t const skipped = lower[a] > first ? (lower[a] - first + step - 1) / step : 0;
      if (skipped >= static_cast<hsize_t>(selection[a].count) || first + skipped * step > upper[a])
        return false;
    }
    return true;
  }
};

/// One source of a virtual dataset.
struct Mapping {
  std::string file;
  std::string dataset;
  Bounds covered;
  hssize_t samples;             ///< Negative for a source that may grow.
  std::optional<Bounds> taken;  ///< Nothing if the whole source is.
  Hyperslab pattern;            ///< Of what it covers.
};

bool lacks_chunks(hid_t source, std::optional<Bounds> const& taken) {
  if (is_virtual(source) || !holds_numbers(source)) return false;
  ArrayHeader const header = open_scale(source)->header();
  Selection part = select_all(header.shape);
  for (std::size_t a = 0; a < part.size() && taken; ++a) {
    if (taken->upper[a] >= static_cast<hsize_t>(header.shape[a])) continue;
    part[a] = {static_cast<std::int64_t>(taken->lower[a]),
               static_cast<std::int64_t>(taken->upper[a] - taken->lower[a] + 1), 1};
  }
  return !header.gaps.empty() && !header.gaps[0].value && !header.gaps[0].find(part).empty();
}

/// Nothing for a pattern of names: the sources that exist then decide the dataset's size.
std::optional<std::string> literal_name(std::string name) {
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    if (name[at + 1] != '%') return std::nullopt;
    name.erase(at, 1);
  }
  return name;
}

struct VirtualLayout {
  fs::path path;  ///< Of the virtual dataset's file.
  std::string name;
  std::vector<Mapping> mappings;
  bool may_grow = false;

  explicit VirtualLayout(hid_t dataset)
      : path(fetched([&](char* buffer, std::size_t size) { return H5Fget_name(dataset, buffer, size); })),
        name(object_name(dataset)) {
    Handle const properties(H5Dget_create_plist(dataset), storage_failure);
    std::size_t count = 0;
    check(H5Pget_virtual_count(properties, &count), storage_failure);
    for (std::size_t n = 0; n < count; ++n) {
      auto const file = literal_name(fetched([&](char* buffer, std::size_t size) {
        return H5Pget_virtual_filename(properties, n, buffer, size);
      }));
      auto const source = literal_name(fetched([&](char* buffer, std::size_t size) {
        return H5Pget_virtual_dsetname(properties, n, buffer, size);
      }));
      Handle const covered(H5Pget_virtual_vspace(properties, n), storage_failure);
      hssize_t const samples = H5Sget_select_npoints(covered);
      may_grow = may_grow || samples < 0;
      if (!file || !source || samples == 0) continue;
      Mapping& mapping = mappings.emplace_back(
          Mapping{*file, *source, Bounds(covered), samples, std::nullopt, Hyperslab(covered)});
      // HDF5 cannot give the space of a source that is taken whole before it has opened that source.
      hid_t const taken = H5Pget_virtual_srcspace(properties, n);
      if (taken < 0) continue;
      Handle const space(taken, storage_failure);
      if (H5Sget_select_type(space) == H5S_SEL_HYPERSLABS) mapping.taken = Bounds(space);
    }
  }

  /// Where HDF5 looks for a source's file, in its order.
  [[nodiscard]] std::vector<fs::path> places(fs::path file) const {
    if (file == ".") return {path};
    std::vector<fs::path> found;
    if (file.is_absolute()) found.push_back(std::exchange(file, file.filename()));
    std::string const origin = "${ORIGIN}";
    char const* const setting = std::getenv("HDF5_VDS_PREFIX");
    std::istringstream prefixes(setting == nullptr ? "" : setting);
    for (std::string prefix; std::getline(prefixes, prefix, ':');) {
      if (prefix.rfind(origin, 0) == 0)
        prefix.replace(0, origin.size(), fs::absolute(path).parent_path().string());
      found.push_back(prefix / file);
    }
    std::error_code error;
    found.insert(found.end(),
                 {path.parent_path() / file, file, fs::canonical(path, error).parent_path() / file});
    return found;
  }

  /// Refuses a source that HDF5 could not read from.
  [[nodiscard]] Handle open(Mapping const& mapping, int nesting = 0) const {
    std::string const complaint = text("cannot read the virtual dataset '", name, "': its source '",
                                       mapping.dataset, "' in '", mapping.file, "' ");
    std::string cause = "the file is missing";
    for (fs::path const& place : places(mapping.file)) {
      if (std::error_code error; !fs::is_regular_file(place, error)) continue;
      hid_t const opened = H5Fopen(place.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
      if (opened < 0) {
        cause = detail::hdf5::last_error();
        continue;
      }
      hid_t const found = H5Dopen2(Handle(opened, storage_failure), mapping.dataset.c_str(), H5P_DEFAULT);
      if (found < 0) refuse(complaint, "is missing from that file");
      Handle source(found, storage_failure);
      if (!is_large_enough(source, mapping)) refuse(complaint, "is too small");
      // HDF5 opens the file once more, to find that it is open already.
      if (!std::ifstream(place)) refuse(complaint, "cannot be opened: too many files are open");
      require_external_files(source);
      if (lacks_chunks(source, mapping.taken)) refuse(complaint, "has chunks that were never written");
      if (is_virtual(source)) {
        if (nesting == max_nesting) refuse(complaint, "is virtual too, and so on without end");
        VirtualLayout const inner(source);
        for (Mapping const& next : inner.mappings) static_cast<void>(inner.open(next, nesting + 1));
      }
      return source;
    }
    refuse(complaint, "cannot be opened: ", cause);
  }

  static bool is_large_enough(hid_t source, Mapping const& mapping) {
    if (mapping.samples < 0) return true;
    Handle const space(H5Dget_space(source), storage_failure);
    std::array<hsize_t, H5S_MAX_RANK> extents{};
    int const rank = H5Sget_simple_extent_dims(space, extents.data(), nullptr);
    for (int a = 0; a < rank && mapping.taken; ++a) {
      if (mapping.taken->upper[a] >= extents[a]) return false;
    }
    return H5Sget_simple_extent_npoints(space) >= mapping.samples;
  }
};

class VirtualArray final : public StoredArray {
 public:
  VirtualArray(ArrayHeader header, VirtualLayout layout, hid_t dataset)
      : StoredArray(std::move(header)),
        layout_(std::move(layout)),
        file_(H5Iget_file_id(dataset), storage_failure) {}

  void read(Selection const& selection, Number type, void* values) const override {
    QuietErrors const quiet;
    std::vector<Selection> pending{select_all(counts_of(selection))};
    while (!pending.empty()) {
      Selection const part = std::move(pending.back());
      pending.pop_back();
      std::vector<Mapping const*> const needed = sources_of(part_of(selection, part));
      if (needed.size() > max_open_sources && split(selection, part, needed.size(), pending)) continue;
      std::vector<Handle> sources;
      for (Mapping const* const mapping : needed) sources.push_back(layout_.open(*mapping));
      auto const dataset = find_dataset(file_, layout_.name);
      if (!dataset) refuse("cannot open '", header().name, "' again");
      read_part(*dataset, header().name, selection, part, type, values);
    }
  }

 private:
  [[nodiscard]] std::vector<Mapping const*> sources_of(Selection const& selection) const {
    std::vector<Mapping const*> needed;
    for (Mapping const& mapping : layout_.mappings) {
      if (mapping.covered.meets(selection)) needed.push_back(&mapping);
    }
    return needed;
  }

  /// Adds the halves of a part, cut along the first axis where each needs fewer sources than the whole.
  bool split(Selection const& selection, Selection const& part, std::size_t sources,
             std::vector<Selection>& pending) const {
    for (std::size_t a = 0; a < part.size(); ++a) {
      if (part[a].count == 1) continue;
      Selection lower = part;
      Selection upper = part;
      lower[a].count /= 2;
      upper[a] = part[a].part({lower[a].count, part[a].count - lower[a].count, 1});
      if (std::min(sources_of(part_of(selection, lower)).size(),
                   sources_of(part_of(selection, upper)).size()) == sources)
        continue;
      pending.insert(pending.end(), {upper, lower});
      return true;
    }
    return false;
  }

  VirtualLayout layout_;
  Handle file_;
};

}  // namespace

bool has_external_files(hid_t dataset) { return !external_files(dataset).empty(); }

bool finds_external_files(hid_t dataset) {
  std::vector<ExternalFile> const files = external_files(dataset);
  std::error_code error;
  return std::all_of(files.begin(), files.end(),
                     [&error](ExternalFile const& file) { return fs::exists(file.path, error); });
}

void require_external_files(hid_t dataset) {
  for (ExternalFile const& file : external_files(dataset)) {
    std::string const complaint =
        text("cannot read '", object_name(dataset), "': its external storage '", file.path.string(), "' ");
    std::error_code error;
    std::uintmax_t const bytes = fs::file_size(file.path, error);
    if (error) refuse(complaint, "cannot be opened: ", error.message());
    if (bytes < file.least_bytes)
      refuse(complaint, "is cut off: it has ", bytes, " bytes of ", file.least_bytes);
  }
}

bool is_virtual(hid_t dataset) {
  return H5Pget_layout(Handle(H5Dget_create_plist(dataset), storage_failure)) == H5D_VIRTUAL;
}

ArrayPointer open_virtual(ArrayHeader header, hid_t dataset) {
  VirtualLayout layout(dataset);
  double unmapped = sample_count(select_all(header.shape));
  for (Mapping const& mapping : layout.mappings) unmapped -= static_cast<double>(mapping.samples);
  if (unmapped != 0 && !layout.may_grow) {
    std::vector<Hyperslab> covered;
    for (Mapping const& mapping : layout.mappings) covered.push_back(mapping.pattern);
    find_unmapped(dataset, std::move(covered), header);
  }
  return std::make_shared<VirtualArray>(std::move(header), std::move(layout), dataset);
}

}  // namespace isoblock::io::reading

#endif
