#include "stored_grid.hpp"

#include <cmath>
#include <limits>

namespace isoblock::io::reading {

std::int64_t whole_number(long double number, char const* what) {
  if (!(std::abs(number) <= max_cells) || number != std::floor(number)) refuse_damaged(what, " is ", number);
  return static_cast<std::int64_t>(number);
}

std::vector<Triple> halving_refinements(StoredGrid const& stored_grid, std::array<bool, 3> const& refined) {
  std::vector<Triple> refinements{{1, 1, 1}};
  for (RefinedBox const& box : stored_grid.boxes) {
    while (static_cast<int>(refinements.size()) <= box.level) {
      Triple finer = refinements.back();
      for (std::size_t a = 0; a < 3; ++a) finer[a] *= refined[a] ? 2 : 1;
      refinements.push_back(finer);
    }
  }
  return refinements;
}

Triple refinement_between(Triple const& root, Triple const& cells) {
  Triple refinement{};
  for (std::size_t a = 0; a < 3; ++a) {
    if (root[a] < 1 || cells[a] < 1 || cells[a] % root[a] != 0)
      refuse_damaged("a level has ", cells[a], " cells along an axis where the root grid has ", root[a]);
    refinement[a] = cells[a] / root[a];
  }
  return refinement;
}

RefinedVariable describe_variable(std::string name, ArrayHeader const& header) {
  return {std::move(name), header.type.name(), fits_float(header) ? 4 : 8, {}};
}

StoredVariable variable_in_array(std::string name, ArrayPointer array, Selection others, std::size_t box_axis,
                                 std::size_t z_axis, Triple const& ghosts) {
  RefinedVariable info = describe_variable(std::move(name), array->header());
  others.resize(array->header().shape.size());
  return {std::move(info), [=](std::size_t box, BoxPart const& part, bool round_down, SampleData& samples) {
            Selection selection = others;
            selection[box_axis].first = static_cast<std::int64_t>(box);
            for (std::size_t a = 0; a < 3; ++a)
              selection[z_axis + 2 - a] = {ghosts[a] + part[a].first, part[a].count, part[a].step};
            read_values(*array, selection, round_down, samples);
          }};
}

void leave_out_solids(StoredGrid& stored_grid) {
  std::vector<StoredVariable>& variables = stored_grid.variables;
  auto const fraction = std::find_if(variables.begin(), variables.end(), [](StoredVariable const& variable) {
    std::string const name = lower_case(variable.info.name);
    return name == "vfrac" || name == "volfrac";
  });
  if (fraction == variables.end()) return;
  for (StoredVariable& variable : variables) {
    if (&variable == &*fraction) continue;
    variable.info.notes.push_back(
        text("cells where '", fraction->info.name, "' is 0 lie within a solid, and are missing data"));
    variable.read = [read = variable.read, read_fraction = fraction->read](
                        std::size_t box, BoxPart const& part, bool round_down, SampleData& samples) {
      SampleData shares;
      read_fraction(box, part, false, shares);
      read(box, part, round_down, samples);
      std::visit(
          [](auto& values, auto const& fluid) {
            for (std::size_t n = 0; n < values.size(); ++n) {
              if (fluid[n] == 0) values[n] = std::numeric_limits<float>::quiet_NaN();
            }
          },
          samples.values, shares.values);
    };
  }
}

}  // namespace isoblock::io::reading
