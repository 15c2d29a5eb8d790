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

  RefinedBox box(std::size_t dimension) {
    RefinedBox box;
    for (std::size_t a = 0; a < dimension; ++a) box.lower[a] = integer("a box's corner");
    for (std::size_t a = 0; a < dimension; ++a) box.cells[a] = integer("a box's corner") - box.lower[a] + 1;
    for (std::size_t a = 0; a < dimension; ++a) {
      if (integer("a box's centring") != 0)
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
  std::optional<StoredType> type;  ///< If not, a line at `offset` gives it.

  [[nodiscard]] ArrayPointer open(std::size_t dimension) const {
    if (!fs::is_regular_file(file)) refuse_damaged("'", file, "' is missing");
    if (type) return open_binary(file, {shape, *type, false, offset});
    std::string const line = line_at(file, offset);
    if (line.rfind("FAB (", 0) != 0) refuse_damaged("'", file, "' has no box at byte ", offset);
    Words words(line.substr(3), file);
    StoredType const stated = words.number_format();
    Triple const cells = words.box(dimension).cells;
    if (shape != std::vector{words.integer("a count of components"), cells[2], cells[1], cells[0]})
      refuse_damaged("the box at byte ", offset, " of '", file, "' is not the one that its level lists");
    return open_binary(file, {shape, stated, false, offset + static_cast<std::int64_t>(line.size()) + 1});
  }
};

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
    Words tail(text(lines.rdbuf()), "Header");
    std::vector<RefinedBox> const domains = read_domains(head, tail);
    for (RefinedBox const& domain : domains) {
      std::string level;
      while (level.find('/') == std::string::npos) level = tail.next<std::string>("the path of a level");
      read_level(folder_ / (level + "_H"), domain);
    }
    stored_grid_.levels_overlap = true;
    read_periodicity();
    add_variables();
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

  void read_level(fs::path const& path, RefinedBox const& domain) {
    std::string const content = read_text(path);
    std::istringstream lines(content);
    std::array<std::string, 4> head;
    for (std::string& line : head) std::getline(lines, line);
    bool const has_box_lines = Words(head[0], path.string()).integer("a version") == 1;
    std::int64_t const components = Words(head[2], path.string()).integer("a count of components");
    if (components != static_cast<std::int64_t>(names_.size()))
      refuse_damaged("'", path.string(), "' has ", components, " components, and 'Header' ", names_.size());
    // One number stands for all axes.
    Words layers(head[3].find('(') == std::string::npos ? text(head[3], ' ', head[3], ' ', head[3]) : head[3],
                 path.string());
    FabBox stored;
    for (std::size_t a = 0; a < dimension_; ++a) stored.ghosts[a] = layers.integer("a count of ghosts");
    if (*std::min_element(stored.ghosts.begin(), stored.ghosts.end()) < 0)
      refuse_damaged("its ghosts are negative");
    if (!has_box_lines)
      stored.type = Words(content.substr(content.rfind("((") + 1), path.string()).number_format();

    Words words(text(lines.rdbuf()), path.string());
    std::int64_t const count = words.integer("a count of boxes");
    words.next<std::string>("its list of boxes");
    if (count < 1) return;
    stored_grid_.refinements.push_back(refinement_between(root_cells_, domain.cells));
    for (std::int64_t n = 0; n < count; ++n) {
      RefinedBox& box = stored_grid_.boxes.emplace_back(words.box(dimension_));
      box.level = static_cast<int>(stored_grid_.refinements.size()) - 1;
      for (std::size_t a = 0; a < 3; ++a) box.lower[a] -= domain.lower[a];
    }
    if (words.integer("a count of stored boxes") != count)
      refuse_damaged("'", path.string(), "' does not place each box");
    for (std::int64_t n = 0; n < count; ++n) {
      words.next<std::string>("a box's place");
      stored.file = (path.parent_path() / words.next<std::string>("a box's file")).string();
      stored.offset = words.integer("a box's offset");
      if (stored.offset < 0) refuse_damaged("a box's offset is ", stored.offset);
      stored.shape = {components};
      for (std::size_t const a : {2, 1, 0})
        stored.shape.push_back(stored_grid_.boxes[stored_->size()].cells[a] + 2 * stored.ghosts[a]);
      stored_->push_back(stored);
    }
  }

  /// The format does not hold it, but most codes copy their inputs into the folder.
  void read_periodicity() {
    for (char const* const name : {"job_info", "warpx_job_info"}) {
      std::ifstream file(folder_ / name);
      for (std::string line; std::getline(file, line);) {
        if (line.find("geometry.is_periodic") == std::string::npos) continue;
        std::size_t at = line.find_last_of("=:");
        for (RefinedAxis& axis : stored_grid_.axes) {
          if (at != std::string::npos) at = line.find_first_of("01", at + 1);
          axis.periodic = at != std::string::npos && line[at] == '1';
        }
      }
    }
  }

  void add_variables() {
    if (stored_->empty()) refuse("it holds no box of cells");
    // Opening the last box of each file finds those that are missing or cut off.
    std::map<std::string, FabBox const*> last;
    for (FabBox const& box : *stored_) {
      FabBox const*& found = last[box.file];
      if (found == nullptr || box.offset > found->offset) found = &box;
    }
    ArrayHeader const header = stored_->front().open(dimension_)->header();
    for (auto const& entry : last) {
      if (entry.second->open(dimension_)->header().type.number != header.type.number)
        refuse("its boxes have different number types");
    }
    for (std::size_t n = 0; n < names_.size(); ++n) {
      auto read = [stored = stored_, dimension = dimension_, n](std::size_t index, BoxPart const& part,
                                                                bool round_down, SampleData& samples) {
        FabBox const& box = (*stored)[index];
        Selection selection{{static_cast<std::int64_t>(n), 1, 1}};
        for (std::size_t const a : {2, 1, 0})
          selection.push_back({box.ghosts[a] + part[a].first, part[a].count, part[a].step});
        read_values(*box.open(dimension), selection, round_down, samples);
      };
      stored_grid_.variables.push_back({describe_variable(names_[n], header), std::move(read)});
    }
  }

  fs::path folder_;
  std::size_t dimension_ = 0;
  Triple root_cells_{};
  std::vector<std::string> names_;
  StoredGrid stored_grid_;
  std::shared_ptr<std::vector<FabBox>> stored_ = std::make_shared<std::vector<FabBox>>();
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
