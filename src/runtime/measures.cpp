// Measures of the whole domain. Integrals and fluxes are summed over a mesh, since the core would need a
// kernel for each list of them.

#include "agreement.hpp"
#include "extractor_interface.hpp"
#include "maps.hpp"
#include "typed_domain.hpp"
#include "typed_mesh.hpp"

#include <isoblock/detail/passes/measurement.hpp>

namespace isoblock::runtime {
namespace {

/// In place of the axis of a flux's component.
constexpr int whole_area = -1;

/// A simplex's area, or one component of its outward normal times that, times the mean of its vertices'
/// values.
template <int Dim>
struct SimplexIntegral {
  isoblock::Point<Dim> const* vertices;
  std::int32_t const* simplices;
  std::int8_t const* directions;
  double const* values;
  int axis;
  std::int64_t const* cell_ids;  ///< Null if all cells count.
  detail::CellRange<Dim> region;
  Lattice<Dim> lattice;
  std::int64_t first = 0;  ///< The level's first simplex.

  KOKKOS_FUNCTION double operator()(std::int64_t in_level) const {
    std::int64_t const simplex = first + in_level;
    if (cell_ids != nullptr && !region.holds(lattice, cell_ids[simplex])) return 0;
    std::int32_t const* const corners = simplices + Dim * simplex;
    Kokkos::Array<isoblock::Point<Dim>, Dim> positions{};
    double sum = 0;
    for (int v = 0; v < Dim; ++v) {
      positions[v] = vertices[corners[v]];
      sum += values[corners[v]];
    }
    auto const facet = detail::Facet<Dim>::of(positions, Dim == 1 ? directions[corners[0]] : 1);
    return ((axis < 0 ? facet.size : facet.normal[axis]) * sum * (1.0 / Dim)).value;
  }
};

/// For each of the mesh's levels.
std::vector<double> integrals_over(Mesh const& mesh, Domain const& domain, std::optional<Block> const& region,
                                   Array const& values, int axis) {
  return with_space(mesh.exec, mesh.dimension, [&](auto const& space, auto dim) {
    constexpr int Dim = decltype(dim)::value;
    auto const& parts = Parts::of(domain, space, dim);
    SimplexIntegral<Dim> term{reinterpret_cast<isoblock::Point<Dim> const*>(data_of<double>(mesh.vertices)),
                              data_of<std::int32_t>(mesh.simplices),
                              data_of<std::int8_t>(mesh.directions),
                              data_of<double>(values),
                              axis,
                              data_of<std::int64_t>(mesh.cell_ids),
                              parts.cells_in(region),
                              parts.lattice()};
    std::vector<double> sums;
    for (io::LevelData const& level : mesh.levels) {
      sums.push_back(
          detail::ordered_sum<double>(space, "isoblock::runtime::integral", level.simplex_count, term));
      term.first += level.simplex_count;
    }
    return sums;
  });
}

void check(Domain const& domain, Field const& field, MeasureOptions const& options) {
  for (std::vector<Field> const& flux : options.fluxes)
    require(static_cast<int>(flux.size()) == domain.dimension(), "fluxes must have a field for each axis");
  std::vector<Carried> others;
  for (Field const& integrand : options.integrals)
    others.push_back({"integral " + std::to_string(others.size()), integrand});
  for (std::vector<Field> const& flux : options.fluxes) {
    for (Field const& component : flux)
      others.push_back({"flux " + std::to_string(others.size()), component});
  }
  Block const box = options.region.value_or(Block{{}, {}, -1});
  std::vector<std::int64_t> region{box.level};
  for (int a = 0; a < domain.dimension(); ++a) region.insert(region.end(), {box.lower[a], box.cells[a]});
  require_same_call(domain, "measure", region, field, others);
}

void sum_over_ranks([[maybe_unused]] Domain const& domain,
                    [[maybe_unused]] std::vector<LevelMeasures>& measures) {
#ifdef ISOBLOCK_HAS_MPI
  detail::Collective* const ranks = ranks_of(domain);
  if (ranks == nullptr) return;
  std::vector<double*> numbers;
  for (LevelMeasures& level : measures) {
    numbers.insert(numbers.end(), {&level.area, &level.volume});
    for (double& number : level.moment) numbers.push_back(&number);
    for (double& number : level.integrals) numbers.push_back(&number);
    for (double& number : level.fluxes) numbers.push_back(&number);
  }
  constexpr std::size_t at_once = 64;
  for (std::size_t first = 0; first < numbers.size(); first += at_once) {
    std::size_t const count = std::min(at_once, numbers.size() - first);
    std::array<double, at_once> sums{};
    for (std::size_t n = 0; n < count; ++n) sums[n] = *numbers[first + n];
    detail::sum_in_order(*ranks, sums);
    for (std::size_t n = 0; n < count; ++n) *numbers[first + n] = sums[n];
  }
#endif
}

void integrate(Extractor& extractor, Domain const& domain, Field const& field,
               std::vector<double> const& levels, MeasureOptions const& options,
               std::vector<LevelMeasures>& measures) {
  Options needed;
  needed.inside = options.inside;
  needed.cells = options.region.has_value();
  needed.real = io::Number::float64;
  needed.interpolation = true;
  auto const has_formula = [](std::vector<Field> const& fields) {
    return std::any_of(fields.begin(), fields.end(),
                       [](Field const& some) { return some.formula != nullptr; });
  };
  needed.carries_formulas = has_formula(options.integrals) ||
                            std::any_of(options.fluxes.begin(), options.fluxes.end(), has_formula);
  Mesh const mesh = extractor.extract(domain, field, levels, needed);
  for (Field const& integrand : options.integrals) {
    std::vector<double> const sums =
        integrals_over(mesh, domain, options.region, extractor.interpolate(integrand), whole_area);
    for (std::size_t n = 0; n < sums.size(); ++n) measures[n].integrals.push_back(sums[n]);
  }
  for (std::vector<Field> const& flux : options.fluxes) {
    for (LevelMeasures& level : measures) level.fluxes.push_back(0);
    for (int a = 0; a < domain.dimension(); ++a) {
      std::vector<double> const sums =
          integrals_over(mesh, domain, options.region, extractor.interpolate(flux[a]), a);
      for (std::size_t n = 0; n < sums.size(); ++n) measures[n].fluxes.back() += sums[n];
    }
  }
}

}  // namespace

std::vector<LevelMeasures> Extractor::measure(Domain const& domain, Field const& field,
                                              std::vector<double> const& levels,
                                              MeasureOptions const& options) {
  CallScope const scope(domain.execution());
  std::vector<LevelMeasures> measures;
  together(domain, [&] {
    check(domain, field, options);
    Typed& typed = typed_for(domain);
    measures = typed.measure(domain, field, levels, options);
    for (LevelMeasures const& level : measures)
      require(domain.nodes() == nullptr || std::isfinite(level.area),
              "nodes must be finite where the surface is");
    if (!options.integrals.empty() || !options.fluxes.empty())
      typed.keeping_last([&] { integrate(*this, domain, field, levels, options, measures); });
    sum_over_ranks(domain, measures);
  });
  return measures;
}

Measures Extractor::measure(Domain const& domain, Field const& field, double level, Inside inside) {
  return measure(domain, field, {level}, MeasureOptions{inside}).front();
}

}  // namespace isoblock::runtime
