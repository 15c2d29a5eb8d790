#pragma once

#include "../outputs.hpp"
#include "../whole_files.hpp"

namespace isoblock::plan {

/// What keeps a step's pictures alike from one time to the next. The box is the domain's. Unless the plan
/// gives the colours a range, it is that of the first values that differ.
class Film {
 public:
  /// A simulation stores that range beside `output`, for a restart.
  explicit Film(Output const& output) : path_(output.path({}) + ".range") {}

  void include(runtime::Domain const& part);

  /// The options for a picture at this time. It is collective among `holders`.
  [[nodiscard]] PictureOptions frame(PictureOptions options, int dimension, double time,
                                     Ranks const& holders);

  // These two are for the first rank.

  /// Takes note of the `values` that were shown with these options of the plan.
  void note(std::optional<std::array<double, 2>> const& values, PictureOptions const& options,
            Occasion const& occasion, WholeFiles& files);
  void rewind(double time, PictureOptions const& options);

 private:
  std::string path_;
  /// The least x, y and z, and then the greatest with their signs changed.
  std::array<double, 6> box_{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
  std::vector<double> range_;  ///< Empty until it is chosen.
};

}  // namespace isoblock::plan
