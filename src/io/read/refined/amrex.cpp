// AMReX and BoxLib plotfiles: a folder with a text file `Header`, and for each level a text file that lists
// its boxes and where they lie in binary files. There each box has the axes (component, z, y, x), usually
// after a line that gives its number format.

#include "../npy_header.hpp"
#include "stored_grid.hpp"

#include <filesystem>
#include <fstream>
#include <map>

namespace isoblock::io::reading {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_line = 1024;

/// Text in which brackets and commas only separate words.
class Words {
 public:
  Words(std::string content, std::string source) : source_(std::move(source)) {
    std::replace_if(
        content.begin(), content.end(), [](char c) { return c == '(' || c == ')' || c == ','; }, ' ');
    stream_.str(content);
    stream_.imbue(std::locale::classic());
  }

  template <class Value>
  Value next(char const* what) {
    Value value{};
    if (!(stream_ >> value)) refuse_damaged("'", source_, "' lacks ", what);
    return value;
  }

  std::int64_t integer(char const* what) { return whole_number(next<double>(what), what); }

  /// The next word that holds a slash.
  std::string path(char const* what) {
    std::string word;
    while (word.find('/') == std::string::npos) word = next<std::string>(what);
    return word;
  }

  /// A box of nodes has their count in place of that of cells.
  RefinedBox box(std::size_t dimension, bool on_nodes = false) {
    RefinedBox box;
    for (std::size_t a = 0; a < dimension; ++a) box.lower[a] = integer("a box's corner");
    for (std::size_t a = 0; a < dimension; ++a) box.cells[a] = integer("a box's corner") - box.lower[a] + 1;
    for (std::size_t a = 0; a < dimension; ++a) {
      if (integer("a box's centring") == (on_nodes ? 1 : 0)) continue;
      if (on_nodes) refuse_damaged("'", source_, "' must lie on nodes");
      refuse("its data lie on nodes or faces, and are not cell-centred");
    }
    return box;
  }

  /// Two lists, each after its length: the bit fields of a floating-point number, and the order of its bytes.
  StoredType number_format() {
    std::array<std::vector<std::int64_t>, 2> lists;
    for (auto& list : lists) {
      for (auto left = integer("its number format"); left > 0; --left)
        list.push_back(integer("its number format"));
    }
    auto const& [fields, order] = lists;
    bool const is_ieee = fields.size() > 1 &&
                         ((order.size() == 4 && fields[1] == 8) || (order.size() == 8 && fields[1] == 11));
    bool const big_endian = std::is_sorted(order.begin(), order.end());
    if (!is_ieee || !(big_endian || std::is_sorted(order.rbegin(), order.rend())))
      refuse("the numbers of '", source_, "' are not 32-bit or 64-bit IEEE floats");
    return StoredType::of(NumberKind::floating, static_cast<int>(order.size()), big_endian);
  }

 private:
  std::string source_;
  std::istringstream stream_;
};

std::string read_text(fs::path const& path) {
  std::ifstream file(path);
  if (!file) refuse_damaged("cannot open '", path.string(), "'");
  return text(file.rdbuf());
}

/// Empty if there is no short line at `offset`.
std::string line_at(fs::path const& path, std::int64_t offset) {
  std::ifstream file(path, std::ios::binary);
  std::array<char, max_line> line{};
  return file.seekg(offset).getline(line.data(), line.size()) ? line.data() : "";
}

fs::path folder_of(fs::path const& path) { return path.filename() == "Header" ? path.parent_path() : path; }

struct FabBox {
  std::string file;
  std::int64_t offset = 0;
  std::vector<std::int64_t> shape;  ///< Components, then cells with their ghosts.
  Triple ghosts{};
  bool on_nodes = false;
  std::optional<StoredType> type;  ///< If not, a line at `offset` gives it.

  [[nodiscard]] ArrayPointer open(std::size_t dimension) const {
    if (!fs::is_regular_file(file)) refuse_damaged("'", file, "' is missing");
    if (type) return open_binary(file, {shape, *type, false, offset});
    std::string const line = line_at(file, offset);
    if (line.rfind("FAB (", 0) != 0) refuse_damaged("'", file, "' has no box at byte ", offset);
    Words words(line.substr(3), file);
    StoredType const stated = words.number_format();
    Triple const cells = words.box(dimension, on_nodes).cells;
    if (shape != std::vector{words.integer("a count of components"), cells[2], cells[1], cells[0]})
      refuse_damaged("the box at byte ", offset, " of '", file, "' is not the one that its level lists");
    return open_binary(file, {shape, stated, false, offset + static_cast<std::int64_t>(line.size()) + 1});
  }
};

/// The boxes of one or more levels, and where their values lie.
struct MultiFab {
  std::vector<RefinedBox> boxes;
  std::vector<FabBox> stored;
};

/// From the text file that lists a level's boxes.
void add_level(fs::path const& path, std::size_t dimension, std::size_t component_count, bool on_nodes,
               MultiFab& fab) {
  std::string const content = read_text(path);
  std::istringstream lines(content);
  std::array<std::string, 4> head;
  for (std::string& line : head) std::getline(lines, line);
  bool const has_box_lines = Words(head[0], path.string()).integer("a version") == 1;
  std::int64_t const components = Words(head[2], path.string()).integer("a count of components");
  if (components != static_cast<std::int64_t>(component_count))
    refuse_damaged("'", path.string(), "' has ", components, " components, and needs ", component_count);
  // One number stands for all axes.
  Words layers(head[3].find('(') == std::string::npos ? text(head[3], ' ', head[3], ' ', head[3]) : head[3],
               path.string());
  FabBox stored;
  stored.on_nodes = on_nodes;
  for (std::size_t a = 0; a < dimension; ++a) stored.ghosts[a] = layers.integer("a count of ghosts");
  if (*std::min_element(stored.ghosts.begin(), stored.ghosts.end()) < 0)
    refuse_damaged("its ghosts are negative");
  if (!has_box_lines)
    stored.type = Words(content.substr(content.rfind("((") + 1), path.string()).number_format();

  Words words(text(lines.rdbuf()), path.string());
  std::int64_t const count = words.integer("a count of boxes");
  words.next<std::string>("its list of boxes");
  if (count < 1) return;
  for (std::int64_t n = 0; n < count; ++n) fab.boxes.push_back(words.box(dimension, on_nodes));
  if (words.integer("a count of stored boxes") != count)
    refuse_damaged("'", path.string(), "' does not place each box");
  for (std::int64_t n = 0; n < count; ++n) {
    words.next<std::string>("a box's place");
    stored.file = (path.parent_path() / words.next<std::string>("a box's file")).string();
    stored.offset = words.integer("a box's offset");
    if (stored.offset < 0) refuse_damaged("a box's offset is ", stored.offset);
    stored.shape = {components};
    for (std::size_t const a : {2, 1, 0})
      stored.shape.push_back(fab.boxes[fab.stored.size()].cells[a] + 2 * stored.ghosts[a]);
    fab.stored.push_back(stored);
  }
}

std::vector<StoredVariable> variables_of(MultiFab const& fab, std::size_t dimension,
                                         std::vector<std::string> const& names) {
  if (fab.stored.empty()) refuse("it holds no box of cells");
  // Opening the last box of each file finds those that are missing or cut off.
  std::map<std::string, FabBox const*> last;
  for (FabBox const& box : fab.stored) {
    FabBox const*& found = last[box.file];
    if (found == nullptr || box.offset > found->offset) found = &box;
  }
  ArrayHeader const header = fab.stored.front().open(dimension)->header();
  for (auto const& entry : last) {
    if (entry.second->open(dimension)->header().type.number != header.type.number)
      refuse("its boxes have different number types");
  }
  auto const stored = std::make_shared<std::vector<FabBox>>(fab.stored);
  std::vector<StoredVariable> variables;
  for (std::size_t n = 0; n < names.size(); ++n) {
    auto read = [stored, dimension, n](std::size_t index, BoxPart const& part, bool round_down,
                                       SampleData& samples) {
      FabBox const& box = (*stored)[index];
      Selection selection{{static_cast<std::int64_t>(n), 1, 1}};
      for (std::size_t const a : {2, 1, 0})
        selection.push_back({box.ghosts[a] + part[a].first, part[a].count, part[a].step});
      read_values(*box.open(dimension), selection, round_down, samples);
    };
    variables.push_back({describe_variable(names[n], header), std::move(read)});
  }
  return variables;
}

/// The format does not hold it, but most codes copy their inputs into the folder. The last line counts, of
/// forms such as `[*] geometry.is_periodic = 1 1 0  # why` and `geometry.is_periodic(nvals = 2) :: [1, 0]`.
void read_periodicity(fs::path const& folder, StoredGrid& stored_grid) {
  for (char const* const name : {"inputs", "job_info", "warpx_job_info"}) {
    std::ifstream file(folder / name);
    for (std::string line; std::getline(file, line);) {
      line.resize(std::min(line.find('#'), line.size()));
      if (line.find("geometry.is_periodic") == std::string::npos) continue;
      line = lower_case(line.substr(line.find_last_of("=:") + 1));
      std::replace_if(
          line.begin(), line.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
      std::istringstream words(line);
      for (RefinedAxis& axis : stored_grid.axes) {
        std::string word;
        axis.periodic = words >> word && (word == "1" || word == "true");
      }
      stored_grid.states_periodicity = true;
    }
  }
}

class PlotfileParser {
 public:
  explicit PlotfileParser(fs::path folder) : folder_(std::move(folder)) {}

  StoredGrid parse() {
    std::istringstream lines(read_text(folder_ / "Header"));
    std::string line;
    std::getline(lines, line);
    std::getline(lines, line);
    for (auto left = Words(line, "Header").integer("a count of variables"); left > 0; --left) {
      if (!std::getline(lines, line)) refuse_damaged("'Header' lacks a variable's name");
      names_.push_back(line.erase(line.find_last_not_of(" \r") + 1).erase(0, line.find_first_not_of(' ')));
    }
    // The ratios before the first bracket are those of x alone, so the levels' domains are used instead.
    std::string before_domains;
    std::getline(lines, before_domains, '(');
    Words head(before_domains, "Header");
    std::string const rest = text(lines.rdbuf());
    Words tail(rest, "Header");
    std::vector<RefinedBox> const domains = read_domains(head, tail);
    for (RefinedBox const& domain : domains) read_level(tail.path("the path of a level"), domain);
    stored_grid_.levels_overlap = true;
    stored_grid_.variables = variables_of(cells_, dimension_, names_);
    leave_out_solids(stored_grid_);
    read_periodicity(folder_, stored_grid_);
    if (std::size_t const at = rest.find("amrexvec_nu_x"); at != std::string::npos)
      read_displacements(Words(rest.substr(at), "Header"), domains.size());
    return std::move(stored_grid_);
  }

 private:
  std::vector<RefinedBox> read_domains(Words& head, Words& tail) {
    std::int64_t const dimension = head.integer("the dimension");
    if (dimension < 1 || dimension > 3) refuse_damaged("its dimension is ", dimension);
    dimension_ = static_cast<std::size_t>(dimension);
    stored_grid_.time = head.next<double>("the time");
    std::int64_t const finest = head.integer("the finest level");
    std::vector<RefinedBox> domains;
    do domains.push_back(tail.box(dimension_));
    while (static_cast<std::int64_t>(domains.size()) <= finest);
    for (std::size_t a = 0; a < dimension_; ++a)
      stored_grid_.axes[a].origin = head.next<double>("the lower corner");
    for (std::size_t a = 0; a < dimension_; ++a) {
      RefinedAxis& axis = stored_grid_.axes[a];
      axis.cells = domains[0].cells[a];
      axis.spacing = (head.next<double>("the upper corner") - axis.origin) / static_cast<double>(axis.cells);
    }
    for (std::size_t n = 0; n < domains.size() * (1 + dimension_); ++n)
      tail.next<double>("a level's step or spacing");
    set_amrex_system(tail.integer("the coordinate system"), stored_grid_);
    root_cells_ = domains[0].cells;
    return domains;
  }

  void read_level(std::string const& name, RefinedBox const& domain) {
    std::size_t const first = cells_.boxes.size();
    add_level(folder_ / (name + "_H"), dimension_, names_.size(), false, cells_);
    if (cells_.boxes.size() == first) return;
    stored_grid_.refinements.push_back(refinement_between(root_cells_, domain.cells));
    for (std::size_t n = first; n < cells_.boxes.size(); ++n) {
      RefinedBox& box = stored_grid_.boxes.emplace_back(cells_.boxes[n]);
      box.level = static_cast<int>(stored_grid_.refinements.size()) - 1;
      for (std::size_t a = 0; a < 3; ++a) box.lower[a] -= domain.lower[a];
    }
  }

  /// After its levels, a `Header` may name a vector on the nodes of the same boxes, which moves them.
  void read_displacements(Words listed, std::size_t levels) {
    StoredNodes& nodes = stored_grid_.nodes.emplace();
    nodes.name = "Nu_nd";
    std::fill_n(nodes.beyond_cells.begin(), dimension_, 1);
    MultiFab fab;
    for (std::size_t level = 0; level < levels; ++level)
      add_level(folder_ / (listed.path("the path of a level's nodes") + "_H"), dimension_, dimension_, true,
                fab);
    auto const surrounds = [&nodes](RefinedBox const& of_nodes, RefinedBox of_cells) {
      for (std::size_t a = 0; a < 3; ++a) of_cells.cells[a] += nodes.beyond_cells[a];
      return of_nodes.lower == of_cells.lower && of_nodes.cells == of_cells.cells;
    };
    if (!std::equal(fab.boxes.begin(), fab.boxes.end(), cells_.boxes.begin(), cells_.boxes.end(), surrounds))
      refuse_damaged("the boxes of its displacements are not those of its cells");
    nodes.components = variables_of(fab, dimension_, std::vector(dimension_, nodes.name));
  }

  fs::path folder_;
  std::size_t dimension_ = 0;
  Triple root_cells_{};
  std::vector<std::string> names_;
  StoredGrid stored_grid_;
  MultiFab cells_;
};

}  // namespace

void set_amrex_system(std::int64_t number, StoredGrid& stored_grid) {
  if (number == 0 || number == -1) return;  // -1 is a system that was never set.
  bool const is_thick = stored_grid.axes[2].cells > 1;
  stored_grid.system = number == 1 && !is_thick ? System::r_z_phi
                       : number == 2            ? System::r_theta_phi
                                                : System::unknown;
  stored_grid.system_name = number == 1 ? "cylindrical" : number == 2 ? "spherical" : "of an unknown kind";
}

bool is_amrex_plotfile(std::string const& path) {
  fs::path const header = folder_of(path) / "Header";
  std::error_code error;
  if (!fs::is_regular_file(header, error)) return false;
  // Each code may name the format as it likes, but a checkpoint's header is another format.
  std::string const name = line_at(header, 0);
  bool const is_named = name.find("-V1.") != std::string::npos || name.find("-V2.") != std::string::npos;
  return is_named || (fs::exists(folder_of(path) / "Level_0" / "Cell_H", error) &&
                      lower_case(name).find("checkpoint") == std::string::npos);
}

StoredGrid read_amrex(std::string const& path) { return PlotfileParser(folder_of(path)).parse(); }

}  // namespace isoblock::io::reading
