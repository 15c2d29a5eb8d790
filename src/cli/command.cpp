#include "../plan/sources/file_source.hpp"
#include "../plan/step.hpp"
#include "flags.hpp"

#include <isoblock/version.hpp>

#include <filesystem>

namespace isoblock::cli {
namespace {

using plan::Option;
using plan::Value;

/// The parts of the plan that `extract` makes of its flags.
struct Sections {
  Value input, parameters, surface, bodies, levels;
  Value track;  ///< Apart, since `--track` would take the place of a velocity.
  std::string side;
};

void declare_common(CLI::App& app, Command& command) {
  app.add_option("FILE", command.files, "An HDF5, NetCDF, .npy or raw file, or an AMReX plotfile")
      ->type_name("");
  app.add_flag("--json", command.json,
               "Print JSON in place of the summary; for a surface, with its fingerprint");
  // main looks for this one, before MPI starts.
  app.add_flag("--alone")
      ->description("Under mpirun, let each process work by itself")
      ->disable_flag_override();
}

void declare_extract(CLI::App& app, Command& command, Sections& sections) {
  static Option const level =
      Option{"level", Option::Type::number, "V", "The field's value on the surface"}.count(1,
                                                                                           Option::any_count);
  static Option const parameter{"parameter", Option::Type::number, "NAME=V", ""};
  declare_common(app, command);
  app.add_flag("--print-plan", command.prints_plan,
               "Print the plan that these flags stand for, and do nothing");
  for (Option const& option : plan::input_options())
    add_option(app, option, sections.input)->group("The field");
  add_value(app, "--formula", "TEXT", "The field, from x, y, z and the file's datasets: 'hypot(U, V)'",
            [&](std::string const& word) { sections.surface.set("field", Value::of(word)); })
      ->group("The field");
  add_value(app, "--parameter", parameter.placeholder, "A number that formulas may use; may be repeated",
            [&](std::string const& word) {
              auto const sides = plan::split_assignment(word);
              Value const value = sides ? value_of(sides->second, parameter) : Value();
              if (value.kind != Value::Kind::number)
                refuse("--parameter needs NAME=NUMBER, not '", word, "'");
              if (sections.parameters.find(sides->first) != nullptr)
                refuse("--parameter ", sides->first, " is given twice");
              sections.parameters.set(sides->first, value);
            })
      ->take_all()
      ->group("The field");

  add_option(app, level, sections.levels)->required()->group("The surface");
  add_value(app, "--inside", "below|above", "Which values are inside; default: below",
            [&](std::string const& word) {
              if (word != "below" && word != "above")
                refuse("--inside must be below or above, not '", word, "'");
              sections.side = word;
            })
      ->group("The surface");
  for (Option const& option : plan::surface_kind().options) {
    if (option.flag != nullptr && *option.flag == '\0') continue;
    add_option(app, option, sections.surface)
        ->group(plan::contains(std::string(option.name), '.') ? "Pictures" : "The surface");
  }
  for (Option const& option : plan::bodies_kind().options) {
    if (option.flag != nullptr && *option.flag == '\0') continue;
    add_option(app, option, option.name == std::string("track") ? sections.track : sections.bodies)
        ->group("Bodies");
  }
  for (CLI::Option* const option : app.get_options()) {
    if (option->get_group() == "Bodies" && option->get_name() != "--bodies") option->needs("--bodies");
  }
}

/// Refuses what a plan could say, but a command with these flags cannot mean.
void check_extract(Command const& command, Sections const& sections) {
  auto const words_of = [&](char const* name) {
    Value const* const value = sections.surface.find(name);
    return value != nullptr ? value->words() : std::vector<std::string>();
  };
  std::vector<std::string> const outputs = words_of("write");
  std::vector<std::string> const carried = words_of("carry");
  bool const has_formula = sections.surface.find("field") != nullptr;
  bool const has_series = std::any_of(outputs.begin(), outputs.end(), [](std::string const& path) {
    return io::extension_of(path) == ".pvd";
  });
  if (command.files.empty() && !has_formula)
    refuse("FILE or --formula is required; see 'isoblock extract --help'");
  if (command.files.empty() && has_series)
    refuse("a .pvd series takes its times from a FILE, and this formula has none");
  bool const has_bodies = !sections.bodies.items.empty();
  if (has_bodies && sections.side.empty()) refuse("--bodies needs --inside above or --inside below");
  if (command.files.size() > 1 && !has_series && !(has_bodies && outputs.empty()))
    refuse("unexpected argument '", command.files[1],
           "'; several files make a series, which needs -o FILE.pvd");
  if (has_series && outputs.size() > 1)
    refuse("a .pvd series must be the only output; only --components may add a table");
  if (!sections.parameters.items.empty() && !has_formula && !has_bodies &&
      std::none_of(carried.begin(), carried.end(), plan::split_assignment))
    refuse("--parameter needs --formula, or --field NAME=FORMULA");
}

Value plan_of(Command const& command, Sections sections) {
  Value levels = *sections.levels.find("level");
  levels.is_guess = sections.side.empty();
  Value plan;
  plan.set("input", sections.input);
  plan.set("parameters", sections.parameters);
  auto const add_step = [&](char const* kind, Value& step) {
    step.set(sections.side.empty() ? "below" : sections.side, levels);
    plan.set(kind, {Value::Kind::list, 0, "", {step}});
  };
  bool const has_bodies = !sections.bodies.items.empty();
  Value const* const field = sections.surface.find("field");
  if (has_bodies && field != nullptr) sections.bodies.set("field", *field);
  if (!sections.track.items.empty() && sections.bodies.find("track") == nullptr)
    sections.bodies.set("track", Value::of_truth(true));
  // Bodies alone need no surface.
  if (!has_bodies || sections.surface.items.size() > (field != nullptr ? 1U : 0U)) {
    if (has_bodies && sections.surface.find("write") != nullptr)
      sections.surface.set("bodies", Value::of(std::string("bodies")));
    // The plain report needs less than a summary, which has the fingerprint.
    if (command.json || command.prints_plan) sections.surface.set("summary", Value::of_truth(true));
    add_step("surface", sections.surface);
  }
  if (has_bodies) add_step("bodies", sections.bodies);
  return plan;
}

/// Paths are made absolute, since ranks may be in different folders. They may extract on different spaces.
std::vector<plan::Ranks::Claim> words_of(CLI::App const& app) {
  std::vector<plan::Ranks::Claim> claims{{"the command", app.get_name()}};
  for (CLI::Option const* const option : app.get_options()) {
    std::string const name = option->get_name();
    std::vector<std::string> words = option->results();
    for (std::string& word : words) {
      std::error_code unknown;
      bool const is_path = plan::contains(std::array{"FILE", "PLAN", "--output", "--components", "--bodies",
                                                     "--rest", "--events"},
                                          name) ||
                           (name == "--field" && std::filesystem::is_regular_file(word, unknown));
      if (is_path && !word.empty())
        word = std::filesystem::weakly_canonical(std::filesystem::absolute(word), unknown);
    }
    if (name != "--space")
      claims.push_back({name, words.empty() ? "none" : text("'", joined(words, "', '"), "'")});
  }
  return claims;
}

}  // namespace

Command parse_command(int argc, char const* const* argv) {
  CLI::App program("Extracts roots, contours and isosurfaces from files and formulas.", "isoblock");
  program.set_version_flag("--version", "isoblock " ISOBLOCK_VERSION_STRING);
  program.require_subcommand(0, 1);
  Command command;
  Sections sections;
  declare_extract(*program.add_subcommand("extract", "Extract level sets from a field"), command, sections);

  CLI::App& run = *program.add_subcommand("run", "Run a plan on each time of some files");
  run.add_option("PLAN", command.plan_file, "What to compute and write, in TOML")->type_name("")->required();
  declare_common(run, command);
  run.add_flag("--check", command.checks_only, "Only check the plan, and with a FILE its names too");

  CLI::App& info = *program.add_subcommand("info", "List a file's fields");
  declare_common(info, command);
  info.get_option("FILE")->required()->expected(1)->allow_extra_args(false);
  info.add_flag("--range", command.gives_range,
                "Read one field and give its finite range; --dataset and --slice imply it");
  for (Option const& option : plan::input_options()) {
    if (!plan::contains(std::vector<std::string>{"boundary", "batch", "space", "memory"}, option.name))
      add_option(info, option, sections.input)->group("The field");
  }

  program.add_subcommand("check", "Check and time isoblock on this machine's GPU")
      ->add_option("--points", command.points, "Samples along each axis; default: 256")
      ->type_name("N");

  try {
    program.parse(argc, argv);
  } catch (CLI::Success const& request) {
    std::ostringstream help;
    program.exit(request, help, help);
    command.help = help.str();
    command.words = {{"the command", "--help"}};
    return command;
  } catch (CLI::ParseError const& error) {
    // A misspelt option also leaves a required one missing, and is the better thing to report.
    std::vector<std::string> const extras = program.remaining(true);
    refuse(extras.empty() ? error.what() : "unexpected argument '" + extras.front() + "'", "; see 'isoblock ",
           program.get_subcommands().empty() ? "" : program.get_subcommands().front()->get_name() + " ",
           "--help'");
  }
  if (program.get_subcommands().empty())
    refuse("a command is required: check, run, extract or info; see 'isoblock --help'");
  CLI::App const& chosen = *program.get_subcommands().front();
  command.name = chosen.get_name();
  command.words = words_of(chosen);
  if (plan::contains(command.files, "")) refuse("the name of FILE is empty");
  if (command.name == "extract") check_extract(command, sections);
  command.plan = command.name == "extract" ? plan_of(command, sections) : sections.input;
  return command;
}

}  // namespace isoblock::cli
