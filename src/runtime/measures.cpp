// Measures of the whole domain.

#include "agreement.hpp"
#include "extractor_interface.hpp"
#include "integrator.hpp"
#include "typed_domain.hpp"

#include <isoblock/formula/formula.hpp>

namespace isoblock::runtime {
namespace {

void check_measure(Domain const& domain, Field const& field, MeasureOptions const& options,
                   Bins const* bins) {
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
  std::vector<std::int64_t> choices{box.level};
  for (int a = 0; a < domain.dimension(); ++a) choices.insert(choices.end(), {box.lower[a], box.cells[a]});
  if (bins != nullptr) {
    std::vector<double> const& edges = bins->edges;
    if (edges.size() < 2 || edges.size() > Bins::most + 1)
      throw std::invalid_argument("isoblock: edges must give 1 to " + std::to_string(Bins::most) + " bins");
    for (std::size_t n = 0; n < edges.size(); ++n) {
      require(std::isfinite(edges[n]) && (n == 0 || edges[n - 1] < edges[n]),
              "edges must be finite and rise");
      choices.push_back(Kokkos::bit_cast<std::int64_t>(edges[n] + 0.0));  // -0 is 0
    }
    others.push_back({"by", bins->by});
  }
  require_same_call(domain, "measure", choices, field, others);
}

template <class SomeMeasures>
void list_surface_sums(SomeMeasures& measures, std::vector<double*>& numbers) {
  numbers.insert(numbers.end(), {&measures.area, &measures.wall_area});
  for (double& number : measures.integrals) numbers.push_back(&number);
  for (double& number : measures.fluxes) numbers.push_back(&number);
}

void sum_over_ranks([[maybe_unused]] Domain const& domain,
                    [[maybe_unused]] std::vector<double*> const& numbers) {
#ifdef ISOBLOCK_HAS_MPI
  detail::Collective* const ranks = ranks_of(domain);
  constexpr std::size_t at_once = 128;
  for (std::size_t first = 0; ranks != nullptr && first < numbers.size(); first += at_once) {
    std::size_t const count = std::min(at_once, numbers.size() - first);
    std::array<double, at_once> sums{};
    for (std::size_t n = 0; n < count; ++n) sums[n] = *numbers[first + n];
    detail::sum_in_order(*ranks, sums);
    for (std::size_t n = 0; n < count; ++n) *numbers[first + n] = sums[n];
  }
#endif
}

Extractor::Integrator& integrator_for(Domain const& domain, std::shared_ptr<Extractor::Integrator>& kept) {
  if (!kept || !kept->serves(domain.execution()))
    kept = std::make_shared<Extractor::Integrator>(domain.execution());
  return *kept;
}

}  // namespace

std::vector<std::vector<SurfaceMeasures>> Extractor::sum_over_mesh(Domain const& domain, Field const& field,
                                                                   std::vector<double> const& levels,
                                                                   MeasureOptions const& options,
                                                                   Bins const* bins) {
  Integrator::Request request{options.region, options.integrals.size(), options.fluxes.size()};
  for (Field const& integrand : options.integrals) request.fields.push_back({&integrand});
  for (std::vector<Field> const& flux : options.fluxes) {
    for (Field const& component : flux) request.fields.push_back({&component});
  }
  if (bins != nullptr) {
    request.fields.push_back({&bins->by});
    request.edges = bins->edges;
  }

  Options needed;
  needed.inside = options.inside;
  needed.cells = Integrator::needs_cells(domain, request);
  needed.real = io::Number::float64;
  for (FieldOnMesh const& other : request.fields) {
    if (is_of_position(*other.field)) continue;
    needed.interpolation = true;
    needed.carries_formulas |= other.field->formula && other.field->formula->dimension() > 0;
  }
  std::vector<std::vector<SurfaceMeasures>> parts;
  typed_for(domain).keeping_last([&] {
    Mesh const mesh = extract(domain, field, levels, needed);
    for (FieldOnMesh& other : request.fields) {
      if (!is_of_position(*other.field)) other.values = interpolate(*other.field);
    }
    parts = integrator_for(domain, integrator_).sum(mesh, domain, request);
  });
  return parts;
}

std::vector<LevelMeasures> Extractor::measure(Domain const& domain, Field const& field,
                                              std::vector<double> const& levels,
                                              MeasureOptions const& options) {
  CallScope const scope(domain.execution());
  std::vector<LevelMeasures> measures;
  together(domain, [&] {
    check_measure(domain, field, options, nullptr);
    bool const needs_mesh = !options.integrals.empty() || !options.fluxes.empty();
    std::optional<Field> stored;
    if (needs_mesh && is_derived(field))
      stored = integrator_for(domain, integrator_).deriver.stored(domain, field);
    measures = typed_for(domain).measure(domain, stored ? *stored : field, levels, options);
    for (LevelMeasures const& level : measures)
      require(domain.nodes() == nullptr || std::isfinite(level.area),
              "nodes must be finite where the surface is");
    if (needs_mesh) {
      auto const parts = sum_over_mesh(domain, stored ? *stored : field, levels, options, nullptr);
      for (std::size_t n = 0; n < parts.size(); ++n) {
        measures[n].integrals = parts[n].front().integrals;
        measures[n].fluxes = parts[n].front().fluxes;
      }
    }
    std::vector<double*> numbers;
    for (LevelMeasures& level : measures) {
      list_surface_sums(level, numbers);
      numbers.push_back(&level.volume);
      for (double& number : level.moment) numbers.push_back(&number);
    }
    sum_over_ranks(domain, numbers);
  });
  return measures;
}

Measures Extractor::measure(Domain const& domain, Field const& field, double level, Inside inside) {
  return measure(domain, field, {level}, MeasureOptions{inside}).front();
}

std::vector<std::vector<SurfaceMeasures>> Extractor::measure_bins(Domain const& domain, Field const& field,
                                                                  std::vector<double> const& levels,
                                                                  MeasureOptions const& options,
                                                                  Bins const& bins) {
  CallScope const scope(domain.execution());
  std::vector<std::vector<SurfaceMeasures>> parts;
  together(domain, [&] {
    check_measure(domain, field, options, &bins);
    parts = sum_over_mesh(domain, field, levels, options, &bins);
    std::vector<double*> numbers;
    for (std::vector<SurfaceMeasures>& of_level : parts) {
      for (SurfaceMeasures& part : of_level) list_surface_sums(part, numbers);
    }
    sum_over_ranks(domain, numbers);
  });
  return parts;
}

}  // namespace isoblock::runtime
