#include "film.hpp"

#include "../../runtime/bounds.hpp"

#include <fstream>
#include <iomanip>

namespace isoblock::plan {
namespace {

constexpr char const* range_stamp = "isoblock-range 1";

}  // namespace

void Film::include(runtime::Domain const& part) {
  auto const [lower, upper] = runtime::bounds_of(part);
  for (std::size_t a = 0; a < 3; ++a) {
    box_[a] = std::min(box_[a], lower[a]);
    box_[3 + a] = std::min(box_[3 + a], -upper[a]);
  }
}

PictureOptions Film::frame(PictureOptions options, int dimension, double time, Ranks const& holders) {
  holders.keep_least(box_.data(), box_.size());
  holders.share(range_);
  for (int a = 0; a < dimension; ++a) {
    // A vertex that is rounded to beyond the domain would move the camera.
    double const slack = 0x1p-22 * std::max(std::abs(box_[a]), std::abs(box_[3 + a]));
    if (box_[a] < -box_[3 + a]) options.axes[a].range = {box_[a] - slack, slack - box_[3 + a]};
  }
  if (!options.legend.range && !range_.empty())
    (dimension == 1 ? options.axes[1] : options.legend).range = {range_[0], range_[1]};
  options.caption = text("t = ", std::setprecision(std::abs(time) < 1e4 ? 6 : 12), time);
  return options;
}

void Film::note(std::optional<std::array<double, 2>> const& values, PictureOptions const& options,
                Occasion const& occasion, WholeFiles& files) {
  if (!values || options.legend.range) return;
  auto const [least, greatest] = *values;
  if (!range_.empty()) {
    double const slack = (range_[1] - range_[0]) / 10;
    if (least < range_[0] - slack || greatest > range_[1] + slack)
      occasion.remarks.note(text("values have left the range that the pictures keep from the first, ",
                                 range_[0], " to ", range_[1], "; option picture.range sets another"));
    return;
  }
  // A field that starts out constant may differ by its rounding.
  if (!(greatest - least > 1e-9 * std::abs(least))) return;
  range_ = {least, greatest};
  if (occasion.client != Client::simulation) return;
  std::string const stored =
      text(range_stamp, '\n', printable(options.legend.name), '\n', exact(*occasion.moment.time), ' ',
           exact(least), ' ', exact(greatest), '\n');
  files.add(path_, [stored](io::StagedFiles& staged, std::string const& path) {
    detail::PlannedFile{path, detail::contents_of(stored)}.stage(staged);
    return io::Warnings();
  });
}

void Film::rewind(double time, PictureOptions const& options) {
  std::ifstream file(path_);
  file.imbue(std::locale::classic());
  std::string stamp;
  std::string name;
  double chosen_at = 0;
  range_.resize(2);
  std::getline(std::getline(file, stamp), name) >> chosen_at >> range_[0] >> range_[1];
  if (!file || stamp != range_stamp || name != printable(options.legend.name) || chosen_at >= time ||
      range_[0] >= range_[1])
    range_.clear();
}

}  // namespace isoblock::plan
