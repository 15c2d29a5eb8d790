#include <isoblock/base/errors.hpp>
#include <isoblock/io/series.hpp>

#include "series_step.hpp"

#include <cmath>

namespace isoblock::io {
namespace {

using detail::LaterSteps;
using detail::SeriesIndex;

Warnings write_step(Series const& series, double time, MeshData mesh, LaterSteps later) {
  SeriesIndex const index(series.index_path());
  std::int64_t const step = series.begin();
  try {
    detail::round_arrays(mesh, detail::arrays_beyond_float(mesh));
    return detail::SeriesListing(index, step, time, {series.write_piece(step, 0, mesh)}, later).store();
  } catch (...) {
    detail::discard_step(index, step);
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
  std::int64_t step = index.read().next_number();
  if (step > 0 && detail::make_folder(index.step_folder(step))) return step;
  for (step = detail::first_free_step(index); !detail::make_folder(index.step_folder(step));) ++step;
  return step;
}

std::string Series::write_piece(std::int64_t step, int piece, MeshData const& mesh) const {
  detail::SeriesPiece own(SeriesIndex(index_path_), step, piece, mesh);
  own.compress();
  own.lay_out();
  own.store();
  return own.receipt();
}

Warnings Series::commit(std::int64_t step, double time, std::vector<std::string> const& receipts) const {
  return detail::SeriesListing(SeriesIndex(index_path_), step, time, receipts, LaterSteps::leave).store();
}

Warnings Series::append(double time, MeshData const& mesh) const {
  return write_step(*this, time, mesh, LaterSteps::leave);
}

Warnings Series::insert(double time, MeshData const& mesh) const {
  return write_step(*this, time, mesh, LaterSteps::stay);
}

Warnings Series::rewind(double time) const {
  detail::require(!std::isnan(time), "time must be a number");
  SeriesIndex const index(index_path_);
  detail::SeriesContents const former = index.read();
  detail::SeriesContents contents = former;
  while (!contents.steps.empty() && contents.steps.back().time > time) contents.steps.pop_back();
  std::size_t const leaving = former.steps.size() - contents.steps.size();
  if (leaving == 0) return {};
  std::vector<detail::PlannedFile> parts;
  std::string const warning = index.keep_former(former, former.next_number(), leaving, parts);
  detail::PlannedFile const shorter{index_path_, index.file(contents, parts)};
  detail::store(parts);
  detail::store({shorter});
  return detail::naming(index_path_, {warning});
}

}  // namespace isoblock::io
