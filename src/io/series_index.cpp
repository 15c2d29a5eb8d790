#include "series_index.hpp"

#include "output_text.hpp"

#include <cerrno>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace isoblock::detail {
namespace {

namespace fs = std::filesystem;

/// Raise it when the index or the folders change in a way that an older library would get wrong.
constexpr int format_version = 1;

std::string padded(std::int64_t number) {
  std::string const digits = std::to_string(number);
  return std::string(digits.size() < 6 ? 6 - digits.size() : 0, '0') + digits;
}

std::string json_quoted(std::string const& printable) {
  std::ostringstream text;
  text << std::quoted(printable);
  return text.str();
}

/// Reads the number that follows `key`, if `line` starts with that.
template <class Number>
bool read_after(std::string const& line, std::string const& key, Number& number) {
  return line.compare(0, key.size(), key) == 0 &&
         std::from_chars(line.data() + key.size(), line.data() + line.size(), number).ec == std::errc();
}

}  // namespace

SeriesIndex::SeriesIndex(std::string const& path) : folder_(fs::path(path).parent_path()) {
  fs::path name = fs::path(path).filename();
  if (name.extension() == ".series" && name.stem().extension() == ".vtkhdf") name = name.stem();
  is_hdf5_ = name.extension() == ".vtkhdf";
  stem_ = name.stem();
  if (!is_hdf5_ && name.extension() != ".pvd") {
    throw std::invalid_argument("isoblock: path '" + path + "' must end in .pvd, .vtkhdf or .vtkhdf.series");
  }
#ifndef ISOBLOCK_HAS_HDF5
  if (is_hdf5_)
    throw std::invalid_argument("isoblock: path '" + path + "' needs a build with HDF5; use .pvd");
#endif
  require_printable(stem_);
}

fs::path SeriesIndex::step_folder(std::int64_t number) const { return steps_folder() / padded(number); }

fs::path SeriesIndex::former_path(std::int64_t number) const {
  return folder_ / (stem_ + ".before-" + padded(number) + extension());
}

std::string SeriesIndex::text(std::vector<SeriesStep> const& steps) const {
  std::string const version = std::to_string(format_version);
  std::string text =
      is_hdf5_ ? "{\n\"isoblock-series\": " + version + ",\n\"file-series-version\": \"1.0\",\n\"files\": [\n"
               : "<?xml version=\"1.0\"?>\n<!-- isoblock-series " + version +
                     " -->\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
  for (auto const& step : steps) {
    std::string const file = steps_name() + "/" + padded(step.number) + "/" + step_file_name();
    std::string const time = shortest_text(step.time);
    text += is_hdf5_ ? "{\"time\": " + time + ", \"name\": " + json_quoted(file) +
                           (&step == &steps.back() ? "}\n" : "},\n")
                     : "<DataSet timestep=\"" + time + "\" file=\"" + xml_escaped(file) + "\"/>\n";
  }
  return text + (is_hdf5_ ? "]\n}\n" : "</Collection>\n</VTKFile>\n");
}

std::vector<SeriesStep> SeriesIndex::read() const {
  std::ifstream file(path());
  if (!file && errno == ENOENT) return {};
  if (!file)
    throw std::system_error(errno, std::generic_category(),
                            "isoblock: cannot read '" + path().native() + "'");

  std::vector<SeriesStep> steps;
  std::string stored;
  int version = 0;
  for (std::string line; std::getline(file, line); stored += line + '\n') {
    read_after(line, is_hdf5_ ? "\"isoblock-series\": " : "<!-- isoblock-series ", version);
    SeriesStep step;
    if (!read_after(line, is_hdf5_ ? "{\"time\": " : "<DataSet timestep=\"", step.time)) continue;
    std::string const up_to_number = line.substr(0, line.find('/') + 1);
    if (read_after(line, up_to_number, step.number)) steps.push_back(step);
  }

  std::string const start = "isoblock: cannot carry on the series '" + path().native() + "': ";
  if (version > format_version) throw std::runtime_error(start + "a later version of isoblock wrote it");
  if (stored != text(steps)) {
    throw std::runtime_error(
        start +
        "isoblock did not write it under this name, or it was changed; move it away or choose another path");
  }
  return steps;
}

}  // namespace isoblock::detail
