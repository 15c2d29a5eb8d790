#include "series_step.hpp"

#include "compression.hpp"

#include <isoblock/base/errors.hpp>

#include <charconv>
#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>

namespace isoblock::detail {
namespace {

namespace fs = std::filesystem;

/// What differs between the two kinds of series.
struct SeriesFormat {
  char const* extension;
  BlockForm form;
  PolyData (*data)(io::MeshData const&, io::Warnings&);
  FileContents (*piece)(std::string const& path, PolyData const&);
  FileContents (*gathering)(std::string const& path, PolyData const&, std::vector<StoredPiece> const&);

  [[nodiscard]] std::string piece_name(int number) const {
    return "piece-" + std::to_string(number) + extension;
  }
};

SeriesFormat format_of([[maybe_unused]] SeriesIndex const& index) {
#ifdef ISOBLOCK_HAS_HDF5
  if (index.is_hdf5()) return {".vtkhdf", BlockForm::shuffled, vtkhdf_data, vtkhdf_file, vtkhdf_partitions};
#endif
  return {".vtp", BlockForm::plain, vtp_data, vtp_file, pvtp_file};
}

struct Receipt {
  std::int64_t step = 0;
  int piece = 0;
  std::int64_t points = 0;
  std::int64_t cells = 0;
  std::string layout;
  io::Warnings warnings;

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

/// Plans the file that gathers the pieces of a step, and for an empty step its one piece.
StoredStep gather(SeriesIndex const& index, std::int64_t step, double time,
                  std::vector<Receipt> const& receipts, std::vector<PlannedFile>& files) {
  SeriesFormat const format = format_of(index);
  PolyData const layout = empty_with_layout(receipts.front().layout);
  StoredStep stored{index.step_name(step), step, time};
  std::vector<StoredPiece> pieces;
  for (auto const& receipt : receipts) {
    pieces.push_back({format.piece_name(receipt.piece), receipt.points, receipt.cells});
    stored.piece_files.push_back(pieces.back().file);
    stored.pieces += receipt.points > 0 ? 1 : 0;
    stored.points += receipt.points;
    stored.cells += receipt.cells;
  }
  if (stored.points == 0) {
    std::string const path = index.step_folder(step) / pieces.front().file;
    auto const kept = std::make_shared<PolyData const>(layout);
    files.push_back(
        {path, [kept, contents = format.piece(path, *kept)](OutputFile& file) { contents(file); }});
  }
  files.push_back({index.step_path(step), format.gathering(index.step_path(step), layout, pieces)});
  return stored;
}

void require_open(SeriesIndex const& index, std::int64_t step) {
  require(!fs::exists(index.step_path(step)), "step was committed already");
}

}  // namespace

SeriesPiece::SeriesPiece(SeriesIndex index, std::int64_t step, int number, io::MeshData mesh)
    : index_(std::move(index)), step_(step), number_(number), mesh_(std::move(mesh)) {
  require(number >= 0, "piece must be zero or more");
  warnings_ = check_description(mesh_);
  poly_ = format_of(index_).data(mesh_, warnings_);
}

std::string SeriesPiece::receipt() const {
  return Receipt{step_, number_, mesh_.vertex_count, mesh_.simplex_count, layout_text(poly_), warnings_}
      .text();
}

void SeriesPiece::compress() {
  check_rows(mesh_);
  detail::compress(poly_, format_of(index_).form);
}

void SeriesPiece::lay_out() {
  if (mesh_.vertex_count == 0) return;
  std::string const path = index_.step_folder(step_) / format_of(index_).piece_name(number_);
  files_ = {{path, format_of(index_).piece(path, poly_)}};
}

void SeriesPiece::store() const {
  require_open(index_, step_);
  detail::store(files_);
}

SeriesListing::SeriesListing(SeriesIndex const& index, std::int64_t step, double time,
                             std::vector<std::string> const& receipts, LaterSteps later)
    : folder_(index.step_folder(step)) {
  require(std::isfinite(time), "time must be finite");
  SeriesContents const former = index.read();
  require_open(index, step);
  std::vector<Receipt> const pieces = pieces_to_gather(step, receipts);

  SeriesContents contents;
  contents.steps.reserve(former.steps.size() + 1);
  bool has_surface = false;
  std::ptrdiff_t earlier = 0;
  for (auto const& stored : former.steps) {
    if (stored.time == time || (stored.time > time && later == LaterSteps::leave)) continue;
    contents.steps.push_back(stored);
    earlier += stored.time < time ? 1 : 0;
    has_surface = has_surface || stored.points > 0;
  }
  contents.layout = !has_surface                ? pieces.front().layout
                    : pieces.front().points > 0 ? layout_for_both(former.layout, pieces.front().layout)
                                                : former.layout;
  std::size_t const replaced = former.steps.size() - contents.steps.size();
  StoredStep const added = gather(index, step, time, pieces, parts_);
  if (added.points > 0) pieces_ = added.piece_files;
  contents.steps.insert(contents.steps.begin() + earlier, added);
  index.choose_step_files(contents.steps, receipts.size() > 1, parts_);

  warnings_ = pieces.front().warnings;
  if (later == LaterSteps::leave && replaced > 0 && time < former.steps.back().time)
    warnings_.push_back(index.keep_former(former, step, replaced, parts_));
  warnings_ = naming(index.path(), warnings_);
  index_ = {index.path(), index.file(contents, parts_)};
}

std::pair<bool, std::uintmax_t> SeriesListing::progress() const {
  std::set<std::string> missing(pieces_.begin(), pieces_.end());
  std::uintmax_t bytes = 0;
  std::error_code not_there_yet;
  // Unlike a search for one name, a listing does not rest on what a network file system has cached.
  for (auto const& entry : fs::directory_iterator(folder_, not_there_yet)) {
    if (entry.is_regular_file(not_there_yet)) missing.erase(entry.path().filename());
    bytes += entry.file_size(not_there_yet);
  }
  return {missing.empty(), bytes};
}

io::Warnings SeriesListing::store() const {
  for (std::string const& piece : pieces_) {
    if (fs::is_regular_file(folder_ / piece)) continue;
    throw std::runtime_error("isoblock: cannot find '" + (folder_ / piece).native() +
                             "': all processes must write to one file system");
  }
  detail::store(parts_);
  detail::store({index_});
  return warnings_;
}

std::int64_t first_free_step(SeriesIndex const& index) {
  std::int64_t free = index.read().next_number();
  std::error_code none_yet;
  for (auto const& entry : fs::directory_iterator(index.steps_folder(), none_yet)) {
    std::string const name = entry.path().filename();
    std::int32_t number = -1;
    std::from_chars(name.data(), name.data() + name.size(), number);
    free = std::max<std::int64_t>(free, std::int64_t{number} + 1);
  }
  return free;
}

void discard_step(SeriesIndex const& index, std::int64_t step) noexcept try {
  if (index.read().next_number() <= step) fs::remove_all(index.step_folder(step));
} catch (std::exception const&) {
  return;  // The caller reports the first failure.
}

}  // namespace isoblock::detail
