#include "bodies_shown.hpp"

namespace isoblock::plan {

Options shown_bodies_options() {
  using Type = Option::Type;
  return {
      Option{"bodies", Type::word, "NAME", "The bodies whose numbers and tracks the vertices get"}.spelt(""),
      Option{"body_columns", Type::word, "NAME", "A further column of the bodies for the vertices"}
          .count(0, Option::any_count)
          .spelt("--body-column"),
  };
}

void ShownBodies::link(Step& surface, std::vector<std::unique_ptr<Step>> const& steps) {
  Settings const& settings = surface.settings;
  if (settings.has("body_columns") && !settings.has("bodies"))
    refuse_at(settings["body_columns"].place, "option body_columns needs option bodies");
  if (!settings.has("bodies")) return;
  std::vector<std::string> known;
  for (auto const& step : steps) {
    auto* const census = dynamic_cast<BodiesStep*>(step.get());
    if (census == nullptr) continue;
    known.push_back(census->name);
    if (census->name != settings["bodies"].word) continue;
    census->keep_bodies();
    surface.needs = census_ = census;
    return;
  }
  refuse_at(settings["bodies"].place, "the plan has no [[bodies]] called '", settings["bodies"].word, "'",
            nearest_of(settings["bodies"].word, known));
}

void ShownBodies::check(Step const& surface, int dimension, Colourings& colourings) {
  if (census_ == nullptr) return;
  std::vector<std::string> const columns = census_->column_names(dimension);
  std::vector<std::string> other_arrays{"level"};
  for (PictureScale const& array : colourings.arrays) other_arrays.push_back(array.name);
  names_.clear();
  auto const add = [&](std::string const& name, std::string const& place) {
    if (!contains(columns, name))
      refuse_at(place, "the bodies have no column '", name, "'", nearest_of(name, columns));
    if (contains(other_arrays, name))
      refuse_at(place, "the surface has an array '", name, "' already, so it cannot have that of the bodies");
    if (!contains(names_, name)) names_.push_back(name);
  };
  if (contains(columns, "track")) add("track", surface.settings["bodies"].place);
  add("body", surface.settings["bodies"].place);
  for (Value const& column : surface.settings["body_columns"].listed()) add(column.word, column.place);
  Value const& colour = surface.settings["picture.colour_by"];
  if (!colour.word.empty() && !contains(other_arrays, colour.word)) add(colour.word, colour.place);
  for (auto name = names_.rbegin(); name != names_.rend(); ++name)
    colourings.arrays.insert(colourings.arrays.begin(), {*name});
}

}  // namespace isoblock::plan
