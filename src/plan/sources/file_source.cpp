#include "file_source.hpp"

#include "../../io/read/axes.hpp"
#include "../vocabulary.hpp"
#include "batched_fields.hpp"
#include "field_text.hpp"

#include <filesystem>

namespace isoblock::plan {
namespace {

/// From the shortest to the whole path. The name of a refined file's variable is no path.
std::vector<std::string> ends_of(std::string const& path) {
  std::vector<std::string> ends;
  for (std::size_t n = path.size(); path[0] == '/' && n-- > 0;) {
    if (path[n] == '/' && !is_coordinate(path.substr(n + 1))) ends.push_back(path.substr(n + 1));
  }
  if (ends.empty()) ends.push_back(path);
  return ends;
}

}  // namespace

FileSource::FileSource(std::string path, io::ReadOptions read, Settings input, Resources resources)
    : path_(std::move(path)),
      read_(std::move(read)),
      input_(std::move(input)),
      resources_(std::move(resources)) {
  if (!path_.empty()) {
    if (read_.raw && read_.raw->dtype.empty())
      refuse_at(input_["shape"].place, "option shape requires option dtype, for a raw file");
    return;
  }
  if (!input_.has("shape"))
    refuse_at(input_.place(),
              "formulas need a file, or a grid of their own: option shape, and perhaps option origin and "
              "option spacing");
  for (char const* const name : {"dataset", "slice", "max_level", "unwritten", "valid_range", "index_space",
                                 "dtype", "offset", "byte_order", "coordinates", "batch", "memory"}) {
    if (input_.has(name))
      refuse_at(input_[name].place, "option ", name, " is about reading a file, and there is none");
  }
}

std::vector<io::FieldInfo> const& FileSource::fields() const {
  if (fields_) return *fields_;
  std::vector<io::FieldInfo> found;
  if (is_refined()) {
    io::RefinedReader const reader(path_, read_);
    for (io::RefinedVariable const& variable : reader.variables()) found.emplace_back().name = variable.name;
  } else if (!path_.empty()) {
    io::ReadOptions all = read_;
    all.dataset.clear();
    all.index_space = true;
    found = io::list_fields(path_, all).fields;
  }
  return fields_.emplace(std::move(found));
}

/// Each dataset by the shortest end of its path that finds it, and that is not `x`, `y` or `z`. Such a name
/// also holds in the other files of a series, whose paths may have the step's number.
std::vector<std::string> FileSource::names() const {
  std::map<std::string, int> uses;
  for (io::FieldInfo const& field : fields()) {
    for (std::string const& end : ends_of(field.name)) ++uses[end];
  }
  std::vector<std::string> names;
  for (io::FieldInfo const& field : fields()) {
    std::vector<std::string> const ends = ends_of(field.name);
    names.push_back(*std::find_if(ends.begin(), ends.end() - 1,
                                  [&uses](std::string const& end) { return uses[end] == 1; }));
  }
  return names;
}

std::optional<std::string> FileSource::lack_of(std::string const& name) const {
  if (path_.empty())
    return text("there is no file, and so no dataset '", name, "'; a formula is carried as NAME=FORMULA");
  bool const is_one_array = fields().size() == 1 && fields().front().name[0] != '/' && !is_refined();
  if (is_one_array) {
    std::error_code unknown;
    if (name == fields().front().name || std::filesystem::is_regular_file(name, unknown)) return std::nullopt;
    return text("'", path_, "' is one array, and there is no file '", name, "' with another");
  }
  io::ReadOptions read = read_;
  read.dataset = name;
  read.index_space = true;
  try {
    if (is_refined()) {
      static_cast<void>(io::RefinedReader(path_, read_).variable(name));
    } else if (io::FileInfo const found = io::list_fields(path_, read); found.fields.empty()) {
      return joined(found.failures, "; ");
    }
    return std::nullopt;
  } catch (std::invalid_argument const& error) {
    return reason_of(error);
  }
}

std::vector<std::string> FileSource::files(Request const& request) const {
  std::vector<std::string> files = read_.coordinates;
  files.push_back(path_);
  for (Quantity const& quantity : request.quantities)
    files.insert(files.end(), quantity.stored.begin(), quantity.stored.end());
  return files;
}

/// The name of a file that is one array stands for each file of a series in turn.
void FileSource::settle(std::vector<Quantity>& quantities) const {
  for (Quantity& quantity : quantities) {
    for (std::string& name : quantity.stored) {
      if (!name.empty() && fields().size() == 1 && name == fields().front().name && name[0] != '/')
        name.clear();
    }
  }
}

std::string FileSource::grid_dataset(std::vector<Quantity> const& quantities) const {
  auto const reading = std::find_if(quantities.begin(), quantities.end(),
                                    [](Quantity const& some) { return !some.stored.empty(); });
  if (!read_.dataset.empty() || reading == quantities.end() || contains(reading->stored, ""))
    return read_.dataset;
  if (fields().size() == 1 && fields().front().name[0] != '/') return "";
  std::vector<std::string> const known = names();
  auto const axis_count = [&](std::string const& name) {
    for (std::size_t n = 0; n < known.size(); ++n) {
      if (known[n] == name || fields()[n].name == name) return fields()[n].shape.size();
    }
    return std::size_t{0};
  };
  return *std::max_element(reading->stored.begin(), reading->stored.end(),
                           [&](auto const& a, auto const& b) { return axis_count(a) < axis_count(b); });
}

std::unique_ptr<StoredFields> FileSource::open_arrays(Request const& request,
                                                      io::ReadOptions const& read) const {
  io::FieldReader const grid(path_, read);
  std::vector<std::vector<Input>> inputs;
  std::vector<PictureScale> scales;
  Remarks of_others;
  for (Quantity const& quantity : request.quantities) {
    inputs.emplace_back();
    scales.emplace_back();
    for (std::string const& name : quantity.stored) {
      bool const is_grid = name.empty() || name == read.dataset;
      io::FieldReader const field = is_grid ? grid : grid.companion(name);
      readers_.push_back(field);
      inputs.back().push_back({field.sample_bytes(), field.reads_concurrently(),
                               [field](std::size_t /*box*/, io::SampleBox const& part,
                                       io::SampleData& samples) { field.read(part, samples); }});
      if (resources_.maps_files) inputs.back().back().mappable = field;
      if (!is_grid) of_others.include(field.warnings(), field.notes());
      if (!quantity.formula) scales.back() = {field.name(), field.units()};
    }
  }
  auto fields =
      std::make_unique<StoredFields>(BoxGrid(grid, boundaries_in(input_)), request, inputs, resources_);
  fields->about.scales = scales;
  fields->about.summary = field_summary(grid, read.slice);
  describe(grid, fields->about);
  for (std::string const& line : of_others.lines) fields->about.remarks.add(line);
  return fields;
}

std::unique_ptr<StoredFields> FileSource::open_refined(Request const& request,
                                                       io::ReadOptions const& read) const {
  io::RefinedReader const reader(path_, read);
  std::vector<std::vector<Input>> inputs;
  std::vector<PictureScale> scales;
  Remarks remarks;
  for (Quantity const& quantity : request.quantities) {
    inputs.emplace_back();
    scales.emplace_back();
    for (std::string const& name : quantity.stored) {
      std::size_t const number = reader.variable(name.empty() ? read.dataset : name);
      io::RefinedVariable const& variable = reader.variables()[number];
      inputs.back().push_back(
          {variable.sample_bytes, false,
           [reader, number](std::size_t box, io::SampleBox const& part, io::SampleData& samples) {
             reader.read(number, box, part, samples);
           }});
      if (!quantity.formula) scales.back().name = variable.name;
      remarks.include({}, variable.notes);
    }
  }
  remarks.include({}, reader.notes());
  auto fields =
      std::make_unique<StoredFields>(BoxGrid(reader, boundaries_in(input_)), request, inputs, resources_);
  fields->about.scales = scales;
  fields->about.remarks = remarks;
  fields->about.may_wrap = !reader.grid().states_periodicity && !input_.has("boundary") &&
                           reader.grid().geometry == io::Geometry::cartesian && !reader.is_curvilinear();
  std::vector<std::string>& summary = fields->about.summary = grid_summary(reader.grid());
  summary.insert(summary.begin(),
                 variable_text(reader.variables()[reader.variable(read.dataset)], reader.grid()));
  return fields;
}

std::unique_ptr<StoredFields> FileSource::open_formulas(Request const& request) const {
  using namespace io::reading;
  ArrayHeader header;
  header.name = "the formula";
  header.shape = read_.raw->shape;
  header.axes.resize(header.shape.size());
  if (header.shape.size() > 3 || *std::min_element(header.shape.begin(), header.shape.end()) < 2)
    refuse("a formula's option shape needs one to three numbers of 2 or more, not ",
           shape_text(header.shape));
  if (request.quantities.front().stored.size() > 0)
    refuse("with no file, a step needs a formula as its field");
  Selection const all = select_all(header.shape);
  std::vector<std::string> no_notes;
  BoxGrid const grid(place_axes(header, all, order_axes(header, all, read_.axes), read_, no_notes),
                     boundaries_in(input_));
  constexpr double most_samples = 0x1p36;
  if (!grid.has_windows() && sample_count(all) > most_samples) {
    refuse(
        "with option boundary a formula is evaluated at every sample, and the limit is 2^36 of them; "
        "without it, only those near the surface are");
  }
  auto fields = std::make_unique<StoredFields>(
      grid, request, std::vector<std::vector<Input>>(request.quantities.size()), resources_);
  fields->about.scales.resize(request.quantities.size());
  fields->about.summary = axes_summary(grid.samples());
  return fields;
}

std::unique_ptr<StoredFields> FileSource::open_stored(Request const& request) const {
  if (path_.empty()) return open_formulas(request);
  io::ReadOptions read = read_;
  read.dataset = grid_dataset(request.quantities);
  read.round_down = request.inside == Inside::above;
  return is_refined() ? open_refined(request, read) : open_arrays(request, read);
}

std::unique_ptr<OpenFields> FileSource::open(Request const& request) const {
  std::unique_ptr<OpenFields> whole = open_stored(request);
  return input_.has("batch") ? batched(std::move(whole), input_["batch"], request) : std::move(whole);
}

}  // namespace isoblock::plan
