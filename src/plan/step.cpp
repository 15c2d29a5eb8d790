#include "step.hpp"

#include "derived_fields.hpp"

namespace isoblock::plan {

Options Step::with_common_options(Options const& own) {
  using Type = Option::Type;
  Options options{
      {"name", Type::word, "NAME", "Of its results; default: the kind of step"},
      {"field", Type::word, "FIELD",
       "The name or the formula that has the levels; default: a file's dataset"},
      Option{"above", Type::number, "V", "The levels, with the inside at and above them"}.count(
          1, Option::any_count),
      Option{"below", Type::number, "V", "The levels, with the inside at and below them"}.count(
          1, Option::any_count),
      Option{"every", Type::whole, "N", "It is due at the steps that N divides"}.within(1).or_else(
          Value::of(1)),
      Option{"interval", Type::number, "T", "It is due once in each multiple of this time"}.within(0),
  };
  // The command line has its own words for these.
  for (Option& option : options) option.spelt("");
  options.insert(options.end(), own.begin(), own.end());
  return options;
}

Step::Step(Settings given, char const* kind)
    : settings(std::move(given)), name(settings.has("name") ? settings["name"].word : kind) {
  if (settings.has("above") == settings.has("below"))
    refuse_at(
        settings.place(),
        "a step needs its levels, as either option above or option below, which say where the inside is");
  if (settings.has("interval") && (settings.has("every") || settings["interval"].number == 0))
    refuse_at(settings["interval"].place,
              "option interval must be above 0, and takes the place of option every");
  request.inside = settings.has("above") ? Inside::above : Inside::below;
  request.levels = settings[settings.has("above") ? "above" : "below"].numbers();
  expressions.push_back(
      {settings["field"].word, settings.has("field") ? settings["field"].place : settings.place()});
}

std::unique_ptr<OpenFields> Step::open(Source const& source,
                                       std::shared_ptr<runtime::SharedTerms> const& shared) {
  std::unique_ptr<OpenFields> fields;
  placing(settings.place(), [&] {
    Request sharing = request;
    for (Quantity& quantity : sharing.quantities) quantity.shared = shared;
    fields = source.open(sharing);
    for (Quantity const& quantity : request.quantities) {
      if (quantity.formula) require_derivatives_fit(*quantity.formula, fields->about);
    }
    check(fields->about);
  });
  return fields;
}

double Step::rewind(Occasion const& occasion) {
  double latest = NAN;
  for (Output& output : outputs) {
    if (occasion.ranks.is_first()) latest = std::fmax(latest, output.rewind(occasion).value_or(NAN));
  }
  return latest;
}

void claim_columns(Settings const& settings, char const* option, std::vector<std::string>& taken,
                   std::vector<std::string> const& prefixes) {
  if (settings.has(option) && settings[option].kind != Value::Kind::table)
    refuse_at(settings[option].place, "option ", option, " must name its columns, as in { NAME = ... }");
  for (Value const& entry : settings[option].items) {
    // A spreadsheet would take other names for formulas or numbers.
    if (!is_plain_name(entry.name.substr(0, 1)) || printable(entry.name) != entry.name)
      refuse_at(entry.place, "the name of a column must start with a letter, and '", entry.name,
                "' does not, or is no plain text");
    for (std::string const& prefix : prefixes) {
      if (contains(taken, prefix + entry.name))
        refuse_at(entry.place, "the table has a column '", prefix, entry.name, "' already");
      taken.push_back(prefix + entry.name);
    }
  }
}

}  // namespace isoblock::plan
