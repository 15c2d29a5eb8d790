#include "advice.hpp"

#include "../sources/field_text.hpp"

namespace isoblock::plan {

void note_empty_levels(std::vector<Level> const& levels, Request const& request, OpenFields const& fields,
                       Occasion const& occasion) {
  Ranks const& ranks = occasion.ranks;
  auto const is_empty = [](Level const& level) { return level.tally.simplices == 0; };
  if (ranks.greatest(ranks.is_first() && std::any_of(levels.begin(), levels.end(), is_empty) ? 1 : 0) == 0)
    return;
  io::FiniteRange range;
  bool const is_stored = !request.quantities.front().formula;
  if (is_stored) ranks.together([&] { range = fields.range(); });
  range.include(
      {ranks.collect(range.empty() ? std::vector<double>() : std::vector{range.least, range.greatest}), {}});
  for (Level const& level : levels) {
    if (is_empty(level))
      occasion.remarks.note(
          text("no surface at level ", exact(level.value), is_stored ? "; " + range_text(range) : ""));
  }
}

std::optional<std::string> doubt_side(Level const& level, Inside inside, int dimension, bool by_components) {
  bool const is_mostly_cavities = 2 * level.cavities > level.closed_components;
  bool const is_one_cavity = !level.sketch.is_open && level.sketch.enclosure.is_negative();
  if (!(by_components ? is_mostly_cavities : is_one_cavity)) return std::nullopt;
  std::string const which =
      by_components ? text(level.cavities, " of ", level.closed_components, " closed components have")
                    : "the surface is closed and has";
  char const* const other = inside == Inside::above ? "below" : "above";
  return text("at level ", exact(level.value), ", ", which, " a negative ", size_name(dimension),
              ": the values within are ", other, " the level, and normals point inwards; option ", other,
              " turns them outwards");
}

}  // namespace isoblock::plan
