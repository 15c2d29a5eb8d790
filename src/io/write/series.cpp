#include <isoblock/base/errors.hpp>
#include <isoblock/io/series.hpp>

#include "flush.hpp"
#include "series_index.hpp"

#include <charconv>
#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>

namespace isoblock::io {
namespace {

namespace fs = std::filesystem;
using detail::Column;
using detail::OutputFile;
using detail::PolyData;
using detail::require;
using detail::SeriesIndex;
using detail::StoredPiece;
using detail::write_whole;

/// What differs between the two kinds of series.
struct Format {
  char const* extension;
  PolyData (*data)(MeshData const&, Warnings&);
  void (*write)(OutputFile&, PolyData const&);
  void (*gather)(OutputFile&, PolyData const&, std::vector<StoredPiece> const&);

  [[nodiscard]] std::string piece_name(int piece) const {
    return "piece-" + std::to_string(piece) + extension;
  }
};

Format format_of([[maybe_unused]] SeriesIndex const& index) {
#ifdef ISOBLOCK_HAS_HDF5
  if (index.is_hdf5())
    return {".vtkhdf", detail::vtkhdf_data, detail::write_vtkhdf, detail::write_vtkhdf_partitions};
#endif
  return {".vtp", detail::vtp_data, detail::write_vtp, detail::write_pvtp};
}

/// What the process that commits a step must know of a piece.
struct Receipt {
  std::int64_t step = 0;
  int piece = 0;
  std::int64_t points = 0;
  std::int64_t cells = 0;
  std::string layout;
  Warnings warnings;

  [[nodiscard]] std::string text() const {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out << step << ' ' << piece << ' ' << points << ' ' << cells << ' ' << std::quoted(layout);
    for (auto const& warning : warnings) out << ' ' << std::quoted(warning);
    return out.str();
  }

  static Receipt from(std::string const& text) {
    std::istringstream in(text);
    Receipt receipt;
    in >> receipt.step >> receipt.piece >> receipt.points >> receipt.cells >> std::quoted(receipt.layout);
    require(!in.fail(), "receipts must come from write_piece");
    for (std::string warning; in >> std::quoted(warning);) receipt.warnings.push_back(warning);
    return receipt;
  }
};

/// The receipts of the pieces that are not empty, in order; or, if all are empty, of the first.
std::vector<Receipt> pieces_to_gather(std::int64_t step, std::vector<std::string> const& texts) {
  require(!texts.empty(), "receipts must not be empty");
  std::map<int, Receipt> all;
  for (auto const& text : texts) {
    Receipt const receipt = Receipt::from(text);
    require(receipt.step == step, "receipts must all be for this step");
    require(all.emplace(receipt.piece, receipt).second, "receipts must be for different pieces");
  }
  std::vector<Receipt> chosen;
  for (auto const& [piece, receipt] : all) {
    if (receipt.points == 0) continue;
    chosen.push_back(receipt);
    require(receipt.layout == chosen.front().layout,
            "the pieces of a step must have the same dimension, precision and arrays");
  }
  if (chosen.empty()) chosen.push_back(all.begin()->second);
  return chosen;
}

/// Writes the file that gathers the pieces of a step.
detail::StoredStep gather(SeriesIndex const& index, std::int64_t step, double time,
                          std::vector<Receipt> const& receipts) {
  Format const format = format_of(index);
  PolyData const layout = detail::empty_with_layout(receipts.front().layout);
  detail::StoredStep stored{index.step_name(step), step, time};
  std::vector<StoredPiece> pieces;
  for (auto const& receipt : receipts) {
    pieces.push_back({format.piece_name(receipt.piece), receipt.points, receipt.cells});
    fs::path const path = index.step_folder(step) / pieces.back().file;
    if (receipt.points == 0) write_whole(path, [&](OutputFile& file) { format.write(file, layout); });
    if (!fs::exists(path)) {
      throw std::runtime_error("isoblock: cannot find '" + path.native() +
                               "': all processes must write to one file system");
    }
    stored.pieces += receipt.points > 0 ? 1 : 0;
    stored.points += receipt.points;
    stored.cells += receipt.cells;
  }
  write_whole(index.step_path(step), [&](OutputFile& file) { format.gather(file, layout, pieces); });
  return stored;
}

void require_open(SeriesIndex const& index, std::int64_t step) {
  require(!fs::exists(index.step_path(step)), "step was committed already");
}

/// Makes `folder` unless it exists, and says whether it did. The disk has its name when this returns.
bool make_folder(fs::path const& folder) {
  fs::path const parent = folder.parent_path();
  std::error_code error;
  if (!fs::exists(parent, error)) make_folder(parent);
  bool const is_new = fs::create_directory(folder, error);
  if (error) detail::throw_cannot_write(folder, error.value());
  if (is_new) detail::flush_folder(parent);
  return is_new;
}

/// The greatest number that a name in `folder` starts with, or -1.
std::int64_t greatest_number_in(fs::path const& folder) {
  std::int32_t greatest = -1;
  for (auto const& entry : fs::directory_iterator(folder)) {
    std::string const& path = entry.path().native();
    std::int32_t number = -1;
    std::from_chars(path.data() + path.rfind('/') + 1, path.data() + path.size(), number);
    greatest = std::max(greatest, number);
  }
  return greatest;
}

std::int64_t next_number(detail::SeriesContents const& contents) {
  std::int64_t next = 0;
  for (auto const& step : contents.steps) next = std::max(next, step.number + 1);
  return next;
}

std::int64_t begin_step(SeriesIndex const& index, detail::SeriesContents const& contents) {
  std::int64_t next = next_number(contents);
  make_folder(fs::absolute(index.steps_folder()));
  if (next > 0 && make_folder(fs::absolute(index.step_folder(next)))) return next;

  // Folders that the index does not list may hold steps of a former run, so no number is used twice.
  next = std::max(next, greatest_number_in(index.steps_folder()) + 1);
  while (!make_folder(fs::absolute(index.step_folder(next)))) ++next;
  return next;
}

/// Copies the index before its last `leaving` steps leave it, and returns the warning that says so.
std::string keep_former(SeriesIndex const& index, detail::SeriesContents const& former, std::int64_t number,
                        std::size_t leaving) {
  while (fs::exists(index.former_path(number))) ++number;
  write_whole(index.former_path(number), [&](OutputFile& file) { index.write(file, former); });
  return "the series goes back in time, so its last " + std::to_string(leaving) +
         " step(s) are now listed only in '" + index.former_path(number).native() + "'";
}

Warnings replace_index(SeriesIndex const& index, detail::SeriesContents const& contents, Warnings warnings) {
  write_whole(index.path(), [&](OutputFile& file) { index.write(file, contents); });
  for (auto& warning : warnings) warning.insert(0, "'" + index.path() + "': ");
  return warnings;
}

/// What a new step does to those at later times.
enum class Later { leave, stay };

Warnings commit_step(SeriesIndex const& index, detail::SeriesContents const& former, std::int64_t step,
                     double time, std::vector<std::string> const& receipts, Later later) {
  require(std::isfinite(time), "time must be finite");
  require_open(index, step);
  std::vector<Receipt> const pieces = pieces_to_gather(step, receipts);

  detail::SeriesContents contents;
  contents.steps.reserve(former.steps.size() + 1);
  bool has_surface = false;
  std::ptrdiff_t earlier = 0;
  for (auto const& stored : former.steps) {
    if (stored.time == time || (stored.time > time && later == Later::leave)) continue;
    contents.steps.push_back(stored);
    earlier += stored.time < time ? 1 : 0;
    has_surface = has_surface || stored.points > 0;
  }
  contents.layout = has_surface ? former.layout : pieces.front().layout;
  require(
      pieces.front().points == 0 || pieces.front().layout == contents.layout,
      "mesh must have the dimension, precision and arrays of the earlier steps of a .vtkhdf series; start "
      "another series, or use .pvd");
  std::size_t const replaced = former.steps.size() - contents.steps.size();
  contents.steps.insert(contents.steps.begin() + earlier, gather(index, step, time, pieces));
  index.choose_step_files(contents.steps, receipts.size() > 1);

  Warnings warnings = pieces.front().warnings;
  if (later == Later::leave && replaced > 0 && time < former.steps.back().time)
    warnings.push_back(keep_former(index, former, step, replaced));
  return replace_index(index, contents, std::move(warnings));
}

/// Removes the files of a step that failed, unless it failed so late that the index may list it.
void discard(SeriesIndex const& index, std::int64_t step) noexcept try {
  if (next_number(index.read()) <= step) fs::remove_all(index.step_folder(step));
} catch (std::exception const&) {
  return;  // The caller reports the first failure.
}

Warnings write_step(Series const& series, double time, MeshData const& mesh, Later later) {
  SeriesIndex const index(series.index_path());
  detail::SeriesContents const former = index.read();
  std::int64_t const step = begin_step(index, former);
  try {
    return commit_step(index, former, step, time, {series.write_piece(step, 0, mesh)}, later);
  } catch (...) {
    discard(index, step);
    throw;
  }
}

}  // namespace

Series::Series(std::string path) : index_path_(std::move(path)) { SeriesIndex const checked(index_path_); }

std::vector<double> Series::times() const {
  std::vector<double> times;
  detail::SeriesContents const contents = SeriesIndex(index_path_).read();
  for (auto const& step : contents.steps) times.push_back(step.time);
  return times;
}

std::int64_t Series::begin() const {
  SeriesIndex const index(index_path_);
  return begin_step(index, index.read());
}

std::string Series::write_piece(std::int64_t step, int piece, MeshData const& mesh) const {
  require(piece >= 0, "piece must be zero or more");
  SeriesIndex const index(index_path_);
  require_open(index, step);
  Format const format = format_of(index);
  Warnings warnings = detail::check_mesh(mesh);
  PolyData const poly = format.data(mesh, warnings);
  if (mesh.vertex_count > 0) {
    write_whole(index.step_folder(step) / format.piece_name(piece),
                [&](OutputFile& file) { format.write(file, poly); });
  }
  return Receipt{step, piece, mesh.vertex_count, mesh.simplex_count, detail::layout_text(poly), warnings}
      .text();
}

Warnings Series::commit(std::int64_t step, double time, std::vector<std::string> const& receipts) const {
  SeriesIndex const index(index_path_);
  return commit_step(index, index.read(), step, time, receipts, Later::leave);
}

Warnings Series::append(double time, MeshData const& mesh) const {
  return write_step(*this, time, mesh, Later::leave);
}

Warnings Series::insert(double time, MeshData const& mesh) const {
  return write_step(*this, time, mesh, Later::stay);
}

Warnings Series::rewind(double time) const {
  require(!std::isnan(time), "time must be a number");
  SeriesIndex const index(index_path_);
  detail::SeriesContents const former = index.read();
  detail::SeriesContents contents = former;
  while (!contents.steps.empty() && contents.steps.back().time > time) contents.steps.pop_back();
  std::size_t const leaving = former.steps.size() - contents.steps.size();
  if (leaving == 0) return {};
  return replace_index(index, contents, {keep_former(index, former, next_number(former), leaving)});
}

}  // namespace isoblock::io
