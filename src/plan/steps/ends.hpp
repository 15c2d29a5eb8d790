#pragma once

#include "../source.hpp"

#include <cmath>

namespace isoblock::plan {

/// Refuses a count that would be another if an axis were periodic, where nobody has said whether it is.
/// `rows` have the boxes `lower` and `upper` of the `pieces` of the `whole`.
template <class Row>
void require_known_ends(Description const& about, std::vector<Row> const& rows, char const* whole,
                        char const* pieces) {
  for (std::size_t a = 0; about.may_wrap && a < about.axes.size(); ++a) {
    io::Axis const& axis = about.axes[a];
    auto const reaches = [&](double end, runtime::Point Row::*side) {
      return std::any_of(rows.begin(), rows.end(), [&](Row const& row) {
        return std::abs((row.*side)[a] - end) < std::abs(axis.spacing) / 4;
      });
    };
    if (reaches(axis.position(0), &Row::lower) && reaches(axis.position(axis.count - 1), &Row::upper)) {
      refuse(whole, " meets both ends of ", "xyz"[a],
             ", and the file does not say whether they are periodic; ", pieces,
             " need option boundary, such as periodic or wall");
    }
  }
}

}  // namespace isoblock::plan
