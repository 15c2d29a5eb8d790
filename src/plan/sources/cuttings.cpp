#include "cuttings.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace isoblock::plan {
namespace {

/// Leaves the parts of the cuttings that are outside `taken`.
void subtract(std::vector<Cutting>& cuttings, runtime::Block const& taken) {
  std::vector<Cutting> left;
  for (std::size_t a = 0; a < 3; ++a) {
    std::vector<Cutting> beside = cuttings;
    clip(beside, a, {{0, taken.lower[a]}, {taken.lower[a] + taken.cells[a], INT64_MAX}});
    left.insert(left.end(), beside.begin(), beside.end());
    clip(cuttings, a, {{taken.lower[a], taken.lower[a] + taken.cells[a]}});
  }
  cuttings = std::move(left);
}

bool overlap(runtime::Block const& one, runtime::Block const& other) {
  for (std::size_t a = 0; a < 3; ++a) {
    if (one.lower[a] >= other.lower[a] + other.cells[a] || other.lower[a] >= one.lower[a] + one.cells[a])
      return false;
  }
  return true;
}

}  // namespace

void clip(std::vector<Cutting>& cuttings, std::size_t axis, std::vector<Interval> const& wanted) {
  std::vector<Cutting> parts;
  for (Cutting const& cutting : cuttings) {
    for (Interval const& interval : wanted) {
      std::int64_t const begin = std::max(interval.begin, cutting.block.lower[axis]);
      std::int64_t const end = std::min(interval.end, cutting.block.lower[axis] + cutting.block.cells[axis]);
      if (begin >= end) continue;
      runtime::Block& part = parts.emplace_back(cutting).block;
      part.lower[axis] = begin;
      part.cells[axis] = end - begin;
    }
  }
  cuttings = std::move(parts);
}

bool cover(std::vector<Cutting> const& outer, std::vector<Cutting> const& inner) {
  // No box is larger than a bucket, so each meets two at most along an axis.
  runtime::Index size{1, 1, 1};
  for (auto const* const boxes : {&outer, &inner}) {
    for (Cutting const& box : *boxes) {
      for (std::size_t a = 0; a < 3; ++a) size[a] = std::max(size[a], box.block.cells[a]);
    }
  }
  auto const buckets_of = [&size](runtime::Block const& box) {
    std::set<runtime::Index> met;
    for (unsigned corner = 0; corner < 8; ++corner) {
      runtime::Index bucket{};
      for (std::size_t a = 0; a < 3; ++a)
        bucket[a] = (box.lower[a] + (corner >> a & 1U) * (box.cells[a] - 1)) / size[a];
      met.insert(bucket);
    }
    return met;
  };
  std::map<runtime::Index, std::vector<runtime::Block>> buckets;
  for (Cutting const& box : outer) {
    for (runtime::Index const& bucket : buckets_of(box.block)) buckets[bucket].push_back(box.block);
  }
  return std::all_of(inner.begin(), inner.end(), [&](Cutting const& box) {
    std::vector<Cutting> left{box};
    for (runtime::Index const& bucket : buckets_of(box.block)) {
      for (runtime::Block const& near : buckets[bucket]) {
        if (overlap(near, box.block)) subtract(left, near);
      }
    }
    return left.empty();
  });
}

double samples_in(std::vector<Cutting> const& cuttings) {
  double samples = 0;
  for (Cutting const& cutting : cuttings) {
    auto const [x, y, z] = cutting.block.cells;
    samples += static_cast<double>(x) * static_cast<double>(y) * static_cast<double>(z);
  }
  return samples;
}

}  // namespace isoblock::plan
