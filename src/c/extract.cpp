#include "../plan/sources/published.hpp"
#include "../plan/steps/precision.hpp"
#include "handles.hpp"

#include <algorithm>
#include <utility>

using namespace isoblock;
using namespace isoblock::c;

struct isoblock_extractor {
  runtime::Extractor extractor;
};

namespace {

template <class Work>
auto with_extractor(isoblock_extractor* kept, Work const& work) {
  runtime::Extractor once;
  return work(kept != nullptr ? kept->extractor : once);
}

io::Number precision_of(isoblock_options const& chosen, isoblock_domain const& domain) {
  if (chosen.real == ISOBLOCK_FLOAT64) return io::Number::float64;
  bool const is_float = chosen.real == ISOBLOCK_FLOAT32;
  require(is_float || chosen.real == ISOBLOCK_FLOAT_AS_NEEDED, "real must be float32, float64 or as needed");
  // A program whose struct ends before that member may have float as its default, and reads nothing else.
  bool const has_no_say = chosen.size <= offsetof(isoblock_options, allows_coarse_float);
  if (is_float && (chosen.allows_coarse_float != 0 || has_no_say)) return io::Number::float32;
  std::optional<io::Number>& needed = domain.needed_real;
  if (!needed) needed = plan::choose_precision(plan::describe(domain.domain, domain.finest_level), {});
  require(
      !is_float || needed == io::Number::float32,
      "real is float32, which cannot resolve a cell so far from 0; use float64, or an origin nearer to 0");
  return *needed;
}

/// A field that `isoblock_field_batch` has not seen would give the first problem again and again.
void require_problems(runtime::Domain const& domain, runtime::Field const& field) {
  auto const has_problems = [](runtime::Field const& stored) {
    return !stored.arrays.empty() && stored.arrays.front().batch_strides != runtime::Index{};
  };
  require(domain.problem_count() <= 1 || has_problems(field) ||
              (field.inputs && std::any_of(field.inputs->begin(), field.inputs->end(), has_problems)),
          "field must come from isoblock_field_batch, or be a formula of one that does");
}

runtime::Options options_of(isoblock_options const& chosen, isoblock_domain const& domain) {
  return {{choice_of(chosen.inside, Inside::above, "inside"), chosen.edges != 0, chosen.cells != 0},
          precision_of(chosen, domain),
          chosen.normals != 0};
}

}  // namespace

isoblock_status isoblock_extractor_create(isoblock_extractor** extractor) {
  return create(extractor, "extractor", [] { return isoblock_extractor{}; });
}

void isoblock_extractor_destroy(isoblock_extractor* extractor) { delete extractor; }

isoblock_status isoblock_extract(isoblock_extractor* extractor, isoblock_domain const* domain,
                                 isoblock_field const* field, double const* levels, int level_count,
                                 isoblock_options const* options, isoblock_mesh** mesh) {
  return create(mesh, "mesh", [&] {
    int const dimension = given(domain, "domain").domain.dimension();
    runtime::Field values;
    std::vector<double> level_list;
    runtime::Options wanted;
    std::vector<runtime::Carried> carried;
    domain->ranks.together([&] {
      given(mesh, "mesh");
      values = field_of(field, dimension, "field");
      require_problems(domain->domain, values);
      level_list = list_of(levels, level_count, "levels");
      auto const chosen = completed(options, isoblock_default_options(), "options");
      wanted = options_of(chosen, *domain);
      // The runtime cannot see this difference, since across ranks it is always asked for edges.
      require(domain->ranks.greatest(wanted.edges) == (wanted.edges ? 1 : 0),
              "edges must be the same on every rank");
      carried =
          list_of(chosen.carried, chosen.carried_count, "carried", [&](isoblock_named_field const& other) {
            return runtime::Carried{text_of(other.name, "name"),
                                    field_of(other.field, dimension, "carried field")};
          });
    });
    return with_extractor(extractor, [&](runtime::Extractor& used) {
      bool const hides = domain->ranks.communicator() && !wanted.edges;
      wanted.edges |= hides;
      isoblock_mesh made{used.extract(domain->domain, values, level_list, wanted, carried), domain->domain,
                         domain->ranks};
      made.hides_edge_ids = hides;
      if (hides) {
        made.hidden_edge_ids = std::exchange(made.mesh.edge_ids, {made.mesh.edge_ids.type});
        made.mesh.weights = {made.mesh.weights.type};
      }
      return made;
    });
  });
}

isoblock_status isoblock_measure(isoblock_extractor* extractor, isoblock_domain const* domain,
                                 isoblock_field const* field, double level, isoblock_inside inside,
                                 isoblock_measures* measures) {
  return guarded([&] {
    runtime::Field values;
    Inside side{};
    given(domain, "domain").ranks.together([&] {
      given(measures, "measures");
      values = field_of(field, domain->domain.dimension(), "field");
      require_problems(domain->domain, values);
      side = choice_of(inside, Inside::above, "inside");
    });
    auto const [area, volume, moment] = with_extractor(extractor, [&](runtime::Extractor& used) {
      return used.measure(domain->domain, values, level, side);
    });
    *measures = {area, volume, {moment[0], moment[1], moment[2]}};
  });
}
