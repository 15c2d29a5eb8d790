#include "bodies.hpp"

namespace isoblock::plan {

StepKind const& bodies_kind() {
  using Type = Option::Type;
  static StepKind const kind{
      "bodies",
      Step::with_common_options({
          Option{"write", Type::path, "TABLE.csv", "List the bodies: the connected sets of inside cells"}
              .spelt("--bodies"),
          {"weight", Type::word, "FIELD", "Multiplies each cell's volume, as a volume fraction should"},
          Option{"integrals", Type::word, "NAME=FIELD", "A column with the weighted integral over each body"}
              .by_name()
              .spelt("--integral"),
          Option{"means", Type::word, "NAME=FIELD", "A column with the weighted mean over each body"}
              .by_name()
              .spelt("--mean"),
          Option{"extremes", Type::word, "NAME=FIELD", "The columns min_NAME and max_NAME"}.by_name(),
          Option{"moments", Type::truth, "", "Give each body's second moments"}
              .or_else(Value::of_truth(true))
              .spelt(""),
          Option{"area", Type::truth, "", "Give the area of each body's free surface"}.spelt("--body-area"),
          {"wall_area", Type::truth, "", "Give the area of each body's faces on walls"},
          {"axisymmetric", Type::truth, "", "In 2D, x is a radius: give the solids of revolution round y"},
          {"rest", Type::path, "TABLE.csv", "List the same sums over the cells that are in no body"},
          {"track", Type::truth, "", "Give each body a number that lasts through the files' times"},
          Option{"track.velocity", Type::word, "U,V,W", "Track them, and look for each where it came from"}
              .count(2, 3),
          {"events", Type::path, "TABLE.csv", "Track them, and list births, deaths, splits and merges"},
      }),
      [](Settings settings, Client client) -> std::unique_ptr<Step> {
        return std::make_unique<BodiesStep>(std::move(settings), client);
      }};
  return kind;
}

}  // namespace isoblock::plan
