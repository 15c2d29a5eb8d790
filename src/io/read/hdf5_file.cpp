// An HDF5 file's datasets.

#include "array.hpp"
#include "errors.hpp"

#ifdef ISOBLOCK_HAS_HDF5

#include "hdf5_gaps.hpp"
#include "hdf5_sources.hpp"

#include <filesystem>

namespace isoblock::io::reading {

Handle open_file(std::string const& path) {
  hid_t const file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  if (file < 0) {
    std::string const cause = detail::hdf5::last_error();
    if (cause.rfind("truncated file", 0) == 0) refuse("'", path, "' is cut off (", cause, ")");
    if (cause.find("lock") != std::string::npos && cause.find("errno") != std::string::npos) {
      refuse("'", path, "' is locked, perhaps by a program that is writing it: ", cause);
    }
    refuse("cannot open the HDF5 file '", path, "', which may be cut off or damaged: ", cause);
  }
  return {file, ""};
}

namespace {

std::optional<Handle> open_dataset(hid_t location, std::string const& name) {
  auto const open = [&](hid_t access) {
    hid_t const dataset = H5Dopen2(location, name.c_str(), access);
    return dataset < 0 ? std::nullopt : std::optional<Handle>(std::in_place, dataset, "");
  };
  // While a dataset is open with a prefix, HDF5 cannot open it without, so only those that need one get it.
  if (auto dataset = open(H5P_DEFAULT); dataset && !has_external_files(*dataset)) return dataset;
  Handle const beside(H5Pcreate(H5P_DATASET_ACCESS), "cannot make a property list");
  H5Pset_efile_prefix(beside, "${ORIGIN}");
  if (auto dataset = open(beside); dataset && finds_external_files(*dataset)) return dataset;
  return open(H5P_DEFAULT);
}

Entry entry_of(hid_t dataset, std::string const& name) {
  std::string const failure = "cannot read '" + name + "'";
  Handle const type(H5Dget_type(dataset), failure);
  Entry entry;
  entry.name = name;
  // Not H5DSis_scale: in HDF5 1.10 it frees memory twice on a CLASS of the same length.
  entry.is_scale = word_attribute(dataset, "CLASS") == "DIMENSION_SCALE";
  entry.has_samples =
      static_cast<hsize_t>(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset), failure))) > 1;
  if (base_name(name) != vtk_flags_name) entry.type = sample_type(type);
  entry.auxiliaries = word_attribute(dataset, "coordinates") + " " + word_attribute(dataset, "bounds");
  return entry;
}

class Hdf5File final : public ArrayFile {
 public:
  explicit Hdf5File(std::string const& path) : path_(path), file_(open_file(path)) {}

  [[nodiscard]] std::vector<Entry> entries() const override {
    QuietErrors const quiet;
    std::vector<std::string> links;
    auto const keep = [](hid_t /*group*/, char const* name, H5L_info_t const* link, void* kept) -> herr_t {
      // A soft link is another name for something that is listed anyway.
      if (link->type != H5L_TYPE_SOFT)
        static_cast<std::vector<std::string>*>(kept)->push_back(text("/", name));
      return 0;
    };
    check(H5Lvisit(file_, H5_INDEX_NAME, H5_ITER_INC, keep, &links),
          "cannot list the datasets of '" + path_ + "'");
    std::vector<Entry> found;
    for (std::string const& name : links) {
      auto const dataset = open_dataset(file_, name);
      if (dataset && !is_bare_dimension(*dataset)) found.push_back(entry_of(*dataset, name));
    }
    return found;
  }

  [[nodiscard]] std::vector<std::string> members(std::string const& group) const override {
    QuietErrors const quiet;
    std::vector<std::string> names;
    auto const keep = [](hid_t /*group*/, char const* name, H5L_info_t const* /*link*/,
                         void* kept) -> herr_t {
      static_cast<std::vector<std::string>*>(kept)->emplace_back(name);
      return 0;
    };
    H5Literate_by_name(file_, (group + "/").c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, keep, &names,
                       H5P_DEFAULT);
    for (std::string& name : names) name.insert(0, group + "/");
    return names;
  }

  [[nodiscard]] ArrayPointer open(std::string const& name) const override {
    QuietErrors const quiet;
    // NetCDF-4 renames a variable that has a dimension's name without being its coordinate.
    std::string const renamed = std::string(name).insert(name.rfind('/') + 1, "_nc4_non_coord_");
    for (std::string const& stored_name : {renamed, name}) {
      auto const found = find_dataset(file_, stored_name);
      if (found && !is_bare_dimension(*found)) return open_with_axes(*found, name);
    }
    auto const has = [&](char const* attribute) {
      return H5Aexists_by_name(file_, name.c_str(), attribute, H5P_DEFAULT) > 0;
    };
    if (has("value") && has("shape"))
      throw NotNumbers("'" + name + "' is an openPMD constant: it has one value, and no samples");
    return nullptr;
  }

 private:
  std::string path_;
  Handle file_;
};

}  // namespace

std::size_t large_chunk_bytes(hid_t dataset) {
  std::string const failure = "cannot read how a dataset is stored";
  Handle const properties(H5Dget_create_plist(dataset), failure);
  if (H5Pget_layout(properties) != H5D_CHUNKED || H5Pget_nfilters(properties) <= 0) return 0;
  std::array<hsize_t, H5S_MAX_RANK> extents{};
  int const rank = check(H5Pget_chunk(properties, H5S_MAX_RANK, extents.data()), failure);
  std::size_t bytes = H5Tget_size(Handle(H5Dget_type(dataset), failure));
  for (int axis = 0; axis < rank; ++axis) bytes *= extents[axis];
  constexpr std::size_t usual_cache = 1 << 20;
  return bytes > usual_cache ? bytes : 0;
}

std::optional<Handle> find_dataset(hid_t location, std::string const& name) {
  std::optional<Handle> dataset = open_dataset(location, name);
  if (!dataset) return dataset;
  // Once its cache holds the zeros of an absent chunk, HDF5 says that the chunk is stored. But with too small
  // a cache, it unpacks a chunk again for each part that is read.
  bool const has_gaps = has_absent_chunks(*dataset);
  std::size_t const cache_bytes = has_gaps ? 0 : large_chunk_bytes(*dataset);
  if (!has_gaps && cache_bytes == 0) return dataset;
  dataset.reset();  // While it is open, it keeps its cache.
  Handle const access(H5Pcreate(H5P_DATASET_ACCESS), "cannot make a property list");
  H5Pset_chunk_cache(access, has_gaps ? 0 : 1, cache_bytes, H5D_CHUNK_CACHE_W0_DEFAULT);
  return Handle(H5Dopen2(location, name.c_str(), access), "cannot open '" + name + "'");
}

void skip_hdf5_cleanup() { H5dont_atexit(); }

bool is_hdf5(std::string const& path) {
  // Opening a pipe would wait for its writer.
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return false;
  QuietErrors const quiet;
#if H5_VERSION_GE(1, 12, 0)
  return H5Fis_accessible(path.c_str(), H5P_DEFAULT) > 0;
#else
  return H5Fis_hdf5(path.c_str()) > 0;
#endif
}

std::unique_ptr<ArrayFile const> open_hdf5(std::string const& path) {
  QuietErrors const quiet;
  return std::make_unique<Hdf5File>(path);
}

}  // namespace isoblock::io::reading

#else

namespace isoblock::io::reading {

void skip_hdf5_cleanup() {}

bool is_hdf5(std::string const& /*path*/) { return false; }

std::unique_ptr<ArrayFile const> open_hdf5(std::string const& /*path*/) { refuse("this build has no HDF5"); }

}  // namespace isoblock::io::reading

#endif
