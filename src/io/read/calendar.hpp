#pragma once

// Times as the CF conventions give them, such as 31 in "days since 2000-01-01".

#include <optional>
#include <string>

namespace isoblock::io::reading {

struct Moment {
  double value = 0;
  std::string units;
  std::string calendar;
};

/// A moment in the units of `base`. Nothing if their units or their calendars cannot be compared.
std::optional<double> in_units_of(Moment const& base, Moment const& moment);

}  // namespace isoblock::io::reading
