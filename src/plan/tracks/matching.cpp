#include "matching.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace isoblock::plan {
namespace {

struct BodyBox {
  runtime::Point lower;
  runtime::Point upper;
  std::int64_t row;

  [[nodiscard]] double size(int dimension) const {
    double product = 1;
    for (int a = 0; a < dimension; ++a) product *= std::max(upper[a] - lower[a], 0.0);
    return product;
  }

  [[nodiscard]] double size_shared_with(BodyBox other, int dimension) const {
    for (int a = 0; a < dimension; ++a) {
      other.lower[a] = std::max(other.lower[a], lower[a]);
      other.upper[a] = std::min(other.upper[a], upper[a]);
    }
    return other.size(dimension);
  }
};

/// Finds the boxes that meet another. The middle box of a range divides it, and has the range's hull.
class BodyBoxTree {
 public:
  BodyBoxTree(std::vector<BodyBox> boxes, int dimension)
      : boxes_(std::move(boxes)), hulls_(boxes_.size()), dimension_(dimension) {
    divide(0, count());
  }

  template <class Visit>
  void for_each_meeting(BodyBox const& box, Visit const& visit) const {
    search(0, count(), box, visit);
  }

 private:
  [[nodiscard]] std::ptrdiff_t count() const { return static_cast<std::ptrdiff_t>(boxes_.size()); }

  void divide(std::ptrdiff_t begin, std::ptrdiff_t end) {
    if (begin == end) return;
    std::ptrdiff_t const middle = (begin + end) / 2;
    BodyBox& hull = hulls_[middle] = boxes_[begin];
    int axis = 0;
    double widest = 0;
    for (int a = 0; a < dimension_; ++a) {
      double last_lower = hull.lower[a];
      for (std::ptrdiff_t n = begin; n < end; ++n) {
        hull.lower[a] = std::min(hull.lower[a], boxes_[n].lower[a]);
        hull.upper[a] = std::max(hull.upper[a], boxes_[n].upper[a]);
        last_lower = std::max(last_lower, boxes_[n].lower[a]);
      }
      if (last_lower - hull.lower[a] > widest) axis = a;
      widest = std::max(widest, last_lower - hull.lower[a]);
    }
    std::nth_element(boxes_.begin() + begin, boxes_.begin() + middle, boxes_.begin() + end,
                     [axis](BodyBox const& a, BodyBox const& b) { return a.lower[axis] < b.lower[axis]; });
    divide(begin, middle);
    divide(middle + 1, end);
  }

  template <class Visit>
  void search(std::ptrdiff_t begin, std::ptrdiff_t end, BodyBox const& box, Visit const& visit) const {
    std::ptrdiff_t const middle = (begin + end) / 2;
    if (begin == end || !(hulls_[middle].size_shared_with(box, dimension_) > 0)) return;
    if (boxes_[middle].size_shared_with(box, dimension_) > 0) visit(boxes_[middle]);
    search(begin, middle, box, visit);
    search(middle + 1, end, box, visit);
  }

  std::vector<BodyBox> boxes_;
  std::vector<BodyBox> hulls_;
  int dimension_;
};

/// A body's box, moved back by `shift`. Along a periodic axis it starts within the first period, and is no
/// longer than that. None if it is not finite.
std::optional<BodyBox> box_of(TrackedBody const& body, std::size_t row, runtime::Point const& shift,
                              Motion const& motion) {
  BodyBox box{{}, {}, static_cast<std::int64_t>(row)};
  for (int a = 0; a < motion.dimension; ++a) {
    double const period = motion.periods[a];
    double const length = body.upper[a] - body.lower[a];
    box.lower[a] = body.lower[a] - (std::isfinite(shift[a]) ? shift[a] : 0);
    if (period > 0)
      box.lower[a] = length < period ? box.lower[a] - period * std::floor(box.lower[a] / period) : 0;
    box.upper[a] = box.lower[a] + (period > 0 && !(length < period) ? period : length);
    if (!std::isfinite(box.upper[a])) return std::nullopt;
  }
  return box;
}

std::vector<BodyBox> with_periodic_images(BodyBox const& box, Motion const& motion) {
  std::vector<BodyBox> images{box};
  for (int a = 0; a < motion.dimension; ++a) {
    for (std::size_t n = images.size(); motion.periods[a] > 0 && n-- > 0;) {
      for (double const step : {-motion.periods[a], motion.periods[a]}) {
        BodyBox image = images[n];
        image.lower[a] += step;
        image.upper[a] += step;
        images.push_back(image);
      }
    }
  }
  return images;
}

}  // namespace

void Kinship::Choice::consider(std::int64_t other_row, double other_overlap) {
  if (row < 0 || other_overlap > overlap || (other_overlap == overlap && other_row < row))
    *this = {other_row, other_overlap};
}

void Kinship::add_overlap(std::int64_t old_row, std::int64_t new_row, double overlap) {
  children_.at(old_row).consider(new_row, overlap);
  parents_.at(new_row).consider(old_row, overlap);
}

void Kinship::pass_on(TrackedCensus const& before, TrackedCensus& now) const {
  using Kind = Event::Kind;
  now.next_track = before.next_track;
  for (std::size_t row = 0; row < parents_.size(); ++row) {
    TrackedBody& body = now.bodies[row];
    std::int64_t const parent = parents_[row].row;
    std::int64_t const parents_track = parent < 0 ? -1 : before.bodies[parent].track;
    bool const goes_on = parent >= 0 && children_[parent].row == static_cast<std::int64_t>(row);
    body.track = goes_on ? parents_track : now.next_track++;
    if (!goes_on)
      now.events.push_back({parent < 0 ? Kind::birth : Kind::split, body.track, parents_track, body.volume});
  }
  for (std::size_t row = 0; row < children_.size(); ++row) {
    TrackedBody const& body = before.bodies[row];
    std::int64_t const child = children_[row].row;
    std::int64_t const childs_track = child < 0 ? -1 : now.bodies[child].track;
    if (childs_track != body.track)
      now.events.push_back({child < 0 ? Kind::death : Kind::merge, body.track, childs_track, body.volume});
  }
}

Kinship kinship_of_boxes(std::vector<TrackedBody> const& old_bodies,
                         std::vector<TrackedBody> const& new_bodies, Motion const& motion) {
  int const dimension = motion.dimension;
  std::vector<BodyBox> boxes;
  for (std::size_t row = 0; row < old_bodies.size(); ++row) {
    if (auto const box = box_of(old_bodies[row], row, {}, motion)) boxes.push_back(*box);
  }
  BodyBoxTree const tree(std::move(boxes), dimension);
  Kinship kinship(old_bodies.size(), new_bodies.size());
  for (std::size_t row = 0; row < new_bodies.size(); ++row) {
    auto const box =
        box_of(new_bodies[row], row, motion.shifts.empty() ? runtime::Point{} : motion.shifts[row], motion);
    if (!box) continue;
    // For each old body, what the boxes share and what either covers. A speck in a giant's box is so more
    // like its former self than like the giant.
    std::map<std::int64_t, std::pair<double, double>> sizes;
    for (BodyBox const& image : with_periodic_images(*box, motion)) {
      tree.for_each_meeting(image, [&](BodyBox const& old) {
        auto& [shared, either] = sizes[old.row];
        shared += old.size_shared_with(image, dimension);
        either = old.size(dimension) + image.size(dimension) - shared;
      });
    }
    for (auto const& [old_row, size] : sizes)
      kinship.add_overlap(old_row, box->row, size.first / size.second);
  }
  return kinship;
}

}  // namespace isoblock::plan
