#include "surface_arrays.hpp"

#include <set>

namespace isoblock::plan {
namespace {

std::string last_part(std::string const& path) { return path.substr(path.rfind('/') + 1); }

/// Arrays are named by the last part of their path, or by the whole where that would not tell them apart.
std::vector<std::string> array_names(std::vector<std::string> paths) {
  std::multiset<std::string> short_names{"x", "y", "z", "data"};
  for (std::string const& path : paths) short_names.insert(last_part(path));
  std::set<std::string> taken{"level",     "component", "mean_curvature", "gaussian_curvature",
                              "direction", "Normals",   "problem"};
  for (std::string& name : paths) {
    if (short_names.count(last_part(name)) == 1) name = last_part(name);
    name = printable(name);
    name.erase(0, name.find_first_not_of('/'));
    std::replace(name.begin(), name.end(), '/', '_');
    while (!taken.insert(name).second) name += '_';
  }
  return paths;
}

}  // namespace

std::vector<std::string> carried_names(Request const& request, Description const& about) {
  std::vector<std::string> paths;
  for (std::size_t n = 1; n < about.scales.size(); ++n) {
    bool const has_name = n < request.quantities.size() && !request.quantities[n].name.empty();
    paths.push_back(has_name ? request.quantities[n].name : about.scales[n].name);
  }
  return array_names(paths);
}

Colourings colourings_of(Step const& step, SurfaceWants const& wants, Description const& about) {
  Colourings colourings{{}, about.scales[0], step.request.levels.size()};
  for (std::string const& name : carried_names(step.request, about))
    colourings.arrays.push_back({name, about.scales[1 + colourings.arrays.size()].units});
  if (wants.curvature) colourings.arrays.push_back({"mean_curvature"});
  if (wants.curvature && about.dimension() == 3) colourings.arrays.push_back({"gaussian_curvature"});
  if (wants.counts_components) colourings.arrays.push_back({"component"});

  constexpr std::size_t longest_title = 40;
  std::string title = step.expressions[0].text;
  std::replace(title.begin(), title.end(), '\n', ';');
  colourings.level.name = !step.request.quantities[0].formula ? array_names({about.scales[0].name}).front()
                          : title.size() <= longest_title     ? printable(title)
                                                              : "formula";
  return colourings;
}

}  // namespace isoblock::plan
