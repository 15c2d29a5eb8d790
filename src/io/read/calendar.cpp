#include "calendar.hpp"

#include "errors.hpp"

#include <cmath>
#include <map>
#include <regex>
#include <tuple>

namespace isoblock::io::reading {
namespace {

constexpr long double seconds_in_a_day = 86400;

/// The days of a model's year. 0 for the calendars of the real world, and nothing for unknown ones.
std::optional<int> year_length(std::string const& calendar) {
  if (calendar == "360_day") return 360;
  if (is_any_of(calendar, {"noleap", "no_leap", "365_day"})) return 365;
  if (is_any_of(calendar, {"all_leap", "366_day"})) return 366;
  if (is_any_of(calendar, {"", "standard", "gregorian", "proleptic_gregorian", "julian", "utc", "tai"}))
    return 0;
  return std::nullopt;
}

/// Days from a start that all the calendars with one `year_length` share.
double day_number(std::string const& calendar, double year, int month, int day) {
  int const length = year_length(calendar).value();
  if (length == 360) return 360 * year + 30 * (month - 1) + day;
  // Years are counted from March, so that a leap day is the last.
  if (month < 3) year -= 1;
  int const within = (153 * ((month + 9) % 12) + 2) / 5 + day;
  if (length != 0) return length * year + within;
  bool const is_before_reform =
      std::tuple(month < 3 ? year + 1 : year, month, day) < std::tuple(1582.0, 10, 15);
  bool const is_julian = calendar == "julian" || (calendar != "proleptic_gregorian" && is_before_reform);
  double const julian = 365 * year + std::floor(year / 4) + within;
  return is_julian ? julian : julian - std::floor(year / 100) + std::floor(year / 400) + 2;
}

/// Nothing for months and years where they differ in length.
std::optional<long double> seconds_in(std::string unit, int year_days) {
  if (unit.size() > 2 && unit.back() == 's') unit.pop_back();
  std::map<std::string, long double> const seconds{{"nanosecond", 1e-9L},
                                                   {"ns", 1e-9L},
                                                   {"microsecond", 1e-6L},
                                                   {"us", 1e-6L},
                                                   {"millisecond", 1e-3L},
                                                   {"ms", 1e-3L},
                                                   {"second", 1},
                                                   {"sec", 1},
                                                   {"s", 1},
                                                   {"minute", 60},
                                                   {"min", 60},
                                                   {"hour", 3600},
                                                   {"hr", 3600},
                                                   {"h", 3600},
                                                   {"day", seconds_in_a_day},
                                                   {"d", seconds_in_a_day},
                                                   {"week", 7 * seconds_in_a_day}};
  if (auto const found = seconds.find(unit); found != seconds.end()) return found->second;
  if (unit == "month" && year_days == 360) return 30 * seconds_in_a_day;
  if (unit == "year" && year_days != 0) return year_days * seconds_in_a_day;
  return std::nullopt;
}

struct TimeUnits {
  long double seconds = 1;
  std::optional<long double> epoch;  ///< In seconds.
};

std::optional<TimeUnits> parse_time_units(Moment const& moment) {
  static std::regex const form(R"( *([a-z]+)(?: +since +(-?\d{1,7})-(\d\d?)(?:-(\d\d?))?)"
                               R"((?:[ t_]+(\d\d?)(?::(\d\d?)(?::(\d\d?(?:\.\d*)?))?)?)?)"
                               R"( *(?:z|utc|gmt|([-+]?)(\d\d?):?(\d\d)?)?)? *)");
  constexpr std::size_t longest = 100;
  std::string const units = lower_case(moment.units);
  std::smatch parts;
  auto const year_days = year_length(moment.calendar);
  if (!year_days || units.size() > longest || !std::regex_match(units, parts, form)) return std::nullopt;
  auto const seconds = seconds_in(parts.str(1), *year_days);
  if (!seconds) return std::nullopt;
  if (!parts[2].matched) return TimeUnits{*seconds, std::nullopt};
  auto const number = [&parts](std::size_t n, double otherwise) {
    std::istringstream digits(parts.str(n));
    digits.imbue(std::locale::classic());
    if (parts[n].matched) digits >> otherwise;
    return otherwise;
  };
  double const day = day_number(moment.calendar, number(2, 0), static_cast<int>(number(3, 1)),
                                static_cast<int>(number(4, 1)));
  double const zone = (parts.str(8) == "-" ? -60 : 60) * (60 * number(9, 0) + number(10, 0));
  return TimeUnits{*seconds,
                   day * seconds_in_a_day + 3600 * number(5, 0) + 60 * number(6, 0) + number(7, 0) - zone};
}

}  // namespace

std::optional<double> in_units_of(Moment const& base, Moment const& moment) {
  if (moment.units == base.units && moment.calendar == base.calendar) return moment.value;
  auto const ours = parse_time_units(base);
  auto const theirs = parse_time_units(moment);
  if (!ours || !theirs || ours->epoch.has_value() != theirs->epoch.has_value() ||
      year_length(base.calendar) != year_length(moment.calendar))
    return std::nullopt;
  long double const later = theirs->epoch.value_or(0) - ours->epoch.value_or(0);
  return static_cast<double>((moment.value * theirs->seconds + later) / ours->seconds);
}

}  // namespace isoblock::io::reading
