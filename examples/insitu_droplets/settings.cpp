#include "settings.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace droplets {

std::optional<int> parse(int argc, char** argv, bool speaks, Settings& settings) {
  constexpr int most_steps = 1'000'000'000;
  CLI::App app(
      "Droplets ripen in a periodic unit cube, by the Cahn-Hilliard equation, and isoblock tracks "
      "them as they do. Run it alone or under mpirun.",
      "insitu_droplets");
  app.add_option("--points", settings.points, "Cells along each axis")
      ->check(CLI::Range(2, 8192))
      ->capture_default_str();
  app.add_option("--steps", settings.steps, "Time steps")
      ->check(CLI::Range(0, most_steps))
      ->capture_default_str();
  app.add_option("--every", settings.every, "Steps between extractions; by default a tenth of all")
      ->check(CLI::Range(1, most_steps));
  app.add_flag("--json", settings.json, "Print a line of JSON for each extraction, and progress on stderr");
  app.add_option("--output", settings.output,
                 "Write the surfaces, the tracks, the events and pictures into DIR")
      ->type_name("DIR")
      ->check([](std::string const& folder) { return folder.empty() ? "must not be empty" : ""; });
  try {
    app.parse(argc, argv);
  } catch (CLI::ParseError const& error) {
    if (speaks) app.exit(error);
    return error.get_exit_code() == 0 ? 0 : 2;
  }
  if (settings.every == 0) settings.every = std::max(1, settings.steps / 10);
  return std::nullopt;
}

}  // namespace droplets
