#include "series_index.hpp"

#include "../extension.hpp"
#include "output_text.hpp"

#include <cerrno>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace isoblock::detail {
namespace {

namespace fs = std::filesystem;
using io::Number;

/// Raise it when the index or the folders change in a way that an older library would get wrong. In version
/// 1, steps were only added at the end, and a .pvd file named each step's .pvtp file.
constexpr int format_version = 2;

/// Reads the number after the next `key` in `line`, if there is one, and drops the line up to its end.
template <class T>
bool read_after(std::string_view& line, std::string_view key, T& number) {
  std::size_t const at = line.find(key);
  if (at == std::string_view::npos) return false;
  auto const [end, error] = std::from_chars(line.data() + at + key.size(), line.data() + line.size(), number);
  line.remove_prefix(static_cast<std::size_t>(end - line.data()));
  return error == std::errc();
}

bool starts_with(std::string_view line, std::string_view start) {
  return line.substr(0, start.size()) == start;
}

}  // namespace

std::string step_folder_name(std::int64_t number) {
  std::string const digits = std::to_string(number);
  return std::string(digits.size() < 6 ? 6 - digits.size() : 0, '0') + digits;
}

std::string layout_text(PolyData const& poly) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << poly.dimension << ' ' << static_cast<int>(poly.points.type) << ' ' << poly.has_normals;
  for (auto const* const columns : {&poly.point_data, &poly.cell_data}) {
    for (auto const& column : *columns) {
      text << ' ' << (columns == &poly.point_data) << ' ' << std::quoted(column.name) << ' '
           << static_cast<int>(column.type) << ' ' << column.components;
    }
  }
  return text.str();
}

PolyData empty_with_layout(std::string const& layout) {
  std::istringstream text(layout);
  PolyData poly;
  int type = 0;
  text >> poly.dimension >> type >> poly.has_normals;
  poly.points = {"", static_cast<Number>(type), 3, 0, {}};
  poly.connectivity.type = poly.offsets.type = Number::int64;
  Column column;
  for (bool of_points = false; text >> of_points >> std::quoted(column.name) >> type >> column.components;) {
    column.type = static_cast<Number>(type);
    (of_points ? poly.point_data : poly.cell_data).push_back(column);
  }
  return poly;
}

std::string layout_for_both(std::string const& one, std::string const& other) {
  PolyData first = empty_with_layout(one);
  PolyData second = empty_with_layout(other);
  for (std::size_t n = 0; n < std::min(first.point_data.size(), second.point_data.size()); ++n) {
    Number& a = first.point_data[n].type;
    Number& b = second.point_data[n].type;
    if (std::min(a, b) == Number::float32) a = b = std::max(a, b);
  }
  require(
      layout_text(first) == layout_text(second),
      "mesh must have the dimension, precision and arrays of the earlier steps of a .vtkhdf series; start "
      "another series, or use .pvd");
  return layout_text(first);
}

std::int64_t SeriesContents::next_number() const {
  std::int64_t next = 0;
  for (StoredStep const& step : steps) next = std::max(next, step.number + 1);
  return next;
}

SeriesIndex::SeriesIndex(fs::path path)
    : path_(std::move(path)), is_hdf5_(io::extension_of(path_) == ".vtkhdf") {
  if (!is_hdf5() && io::extension_of(path_) != ".pvd") {
    throw std::invalid_argument("isoblock: path '" + path_.native() + "' must end in .pvd or .vtkhdf");
  }
  if (is_hdf5()) io::check_format(path_, 3);
  require_printable(path_.stem());
  // The folder's name keeps the extension's case, so that run.pvd and run.PVD do not share one.
  steps_name_ = path_.stem().native() + '-' + path_.extension().native().substr(1);
  if (!is_hdf5()) steps_name_.replace(steps_name_.size() - 1, 1, steps_name_.back() == 'd' ? "tp" : "TP");
}

std::string SeriesIndex::step_name(std::int64_t number) const {
  return step_folder_name(number) + (is_hdf5() ? "/step.vtkhdf" : "/step.pvtp");
}

std::string SeriesIndex::keep_former(SeriesContents const& former, std::int64_t number, std::size_t leaving,
                                     std::vector<PlannedFile>& parts) const {
  fs::path copy;
  do {
    copy = fs::path(path_).replace_extension(".before-" + step_folder_name(number++) +
                                             path_.extension().native());
  } while (fs::exists(copy));
  FileContents contents = file(former, parts);
  parts.push_back({copy, std::move(contents)});
  return "the series goes back in time, so its last " + std::to_string(leaving) +
         " step(s) are now listed only in '" + copy.native() + "'";
}

std::string SeriesIndex::text(SeriesContents const& contents, int version) const {
  std::string const stamp = "isoblock-series " + std::to_string(version);
  std::string text = is_hdf5() ? stamp + "\nfolder " + steps_name_ + "\nlayout " + contents.layout + "\n"
                               : "<?xml version=\"1.0\"?>\n<!-- " + stamp +
                                     " -->\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
  constexpr std::size_t usual_line = 80;
  text.reserve(text.size() + usual_line * contents.steps.size());
  std::string const folder = xml_escaped(steps_name_);
  auto const add = [&text](auto const&... words) { (text.append(std::string_view(words)), ...); };
  for (auto const& step : contents.steps) {
    std::string const time = shortest_text(step.time);
    if (is_hdf5()) {
      add("step ", std::to_string(step.number), " time ", time, " pieces ", std::to_string(step.pieces),
          " points ", std::to_string(step.points), " cells ", std::to_string(step.cells), "\n");
    } else {
      add("<DataSet timestep=\"", time, "\" file=\"", folder, "/", step.file, "\"/>\n");
    }
  }
  if (!is_hdf5()) add("</Collection>\n</VTKFile>\n");
  return text;
}

SeriesContents SeriesIndex::parse(std::string_view text, int& version) const {
  std::string_view header = text;
  read_after(header, "isoblock-series ", version);
  SeriesContents contents;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    StoredStep step;
    if (starts_with(line, "layout ")) contents.layout = line.substr(line.find(' ') + 1);
    bool const is_step =
        is_hdf5() ? starts_with(line, "step ") && read_after(line, "step ", step.number) &&
                        read_after(line, "time ", step.time) && read_after(line, "pieces ", step.pieces) &&
                        read_after(line, "points ", step.points) && read_after(line, "cells ", step.cells)
                  : read_after(line, "timestep=\"", step.time) && read_after(line, "/", step.number);
    if (!is_step) continue;
    step.file = is_hdf5() ? step_name(step.number)
                          : step_folder_name(step.number).append(line.substr(0, line.find('"')));
    contents.steps.push_back(std::move(step));
  }
  return contents;
}

SeriesContents SeriesIndex::read() const {
  std::ifstream file(path_, std::ios::binary);
  if (!file && errno == ENOENT) return {};
  if (!file)
    throw std::system_error(errno, std::generic_category(), "isoblock: cannot read '" + path_.native() + "'");
  std::ostringstream bytes;
  bytes << file.rdbuf();
  std::string stored = bytes.str();
#ifdef ISOBLOCK_HAS_HDF5
  if (is_hdf5()) stored = vtkhdf_manifest(stored);
#endif

  int version = 0;
  SeriesContents contents = parse(stored, version);
  std::string const start = "isoblock: cannot carry on the series '" + path_.native() + "': ";
  if (version > format_version) throw std::runtime_error(start + "a later version of isoblock wrote it");
  if (stored != text(contents, version)) {
    throw std::runtime_error(start +
                             "it is no series that isoblock wrote under this name, or it was changed; move "
                             "it away or choose another path");
  }
  return contents;
}

void SeriesIndex::choose_step_files(std::vector<StoredStep>& steps, bool has_many_writers,
                                    std::vector<PlannedFile>& parts) const {
  if (is_hdf5()) return;
  auto const has_form = [](StoredStep const& step, std::string_view extension) {
    return std::string_view(step.file).substr(step.file.rfind('.') + 1) == extension;
  };
  auto const pieces_of = [this](StoredStep const& step) {
    return step.piece_files.empty() ? pvtp_pieces(step_path(step.number)) : step.piece_files;
  };
  bool const as_blocks =
      has_many_writers || std::any_of(steps.begin(), steps.end(), [&](StoredStep const& step) {
        return has_form(step, "vtm") || (has_form(step, "pvtp") && pieces_of(step).size() > 1);
      });
  for (StoredStep& step : steps) {
    if (has_form(step, as_blocks ? "vtm" : "vtp")) continue;
    std::vector<std::string> const pieces = pieces_of(step);
    if (pieces.empty()) continue;  // The user may have deleted old steps.
    step.file = step_folder_name(step.number) + "/" + (as_blocks ? "step.vtm" : pieces.front());
    if (as_blocks) parts.push_back({steps_folder() / step.file, vtm_file(pieces)});
  }
}

FileContents SeriesIndex::file(SeriesContents const& contents,
                               [[maybe_unused]] std::vector<PlannedFile>& parts) const {
#ifdef ISOBLOCK_HAS_HDF5
  if (is_hdf5()) {
    return vtkhdf_series(path_, steps_folder(), empty_with_layout(contents.layout), contents.steps,
                         text(contents, format_version), parts);
  }
#endif
  return contents_of(text(contents, format_version));
}

}  // namespace isoblock::detail
