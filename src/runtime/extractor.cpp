#include "agreement.hpp"
#include "typed_extractor.hpp"

#include <isoblock/base/errors.hpp>
#include <isoblock/formula/formula.hpp>

#include <set>

namespace isoblock::runtime {
namespace {

void require_distinct_names(std::vector<Carried> const& carried) {
  std::set<std::string> names;
  for (Carried const& other : carried) {
    detail::require(!other.name.empty(), "name of an attribute must not be empty");
    if (!names.insert(other.name).second)
      throw std::invalid_argument("isoblock: name '" + other.name + "' is used twice");
  }
}

}  // namespace

Field formula_field(Formula const& formula, std::vector<Field> inputs, io::Number real) {
  detail::require(real == io::Number::float32 || real == io::Number::float64,
                  "real must be float32 or float64");
  detail::require(inputs.size() == formula.fields().size(),
                  "inputs must be one for each field that the formula uses");
  for (Field const& input : inputs)
    detail::require(!input.formula, "inputs must be stored fields, not formulas");
  return {real,
          Space::host,
          {},
          std::make_shared<Formula>(formula),
          std::make_shared<std::vector<Field>>(std::move(inputs))};
}

Extractor::Typed& Extractor::typed_for(Domain const& domain) {
  if (typed_ && typed_->serves(domain)) return *typed_;
  typed_ = with_space(
      domain.execution(), domain.dimension(), [&](auto const& space, auto dim) -> std::shared_ptr<Typed> {
        return make_guarded<TypedExtractor<decltype(dim)::value, std::decay_t<decltype(space)>>>(domain,
                                                                                                 space);
      });
  return *typed_;
}

Mesh Extractor::extract(Domain const& domain, Field const& field, std::vector<double> const& levels,
                        Options const& options, std::vector<Carried> const& carried) {
  CallScope const scope(domain.execution());
  Mesh mesh;
  together(domain, [&] {
    detail::require(options.real == io::Number::float32 || options.real == io::Number::float64,
                    "real must be float32 or float64");
    require_distinct_names(carried);
    require_same_call(domain, "extract",
                      {static_cast<int>(options.real), options.edges, options.cells, options.interpolation},
                      field, carried);
    Options needed = options;
    needed.interpolation |= !carried.empty();
    for (Carried const& other : carried) needed.carries_formulas |= other.field.formula != nullptr;
    mesh = typed_for(domain).extract(domain, field, levels, needed);
    for (Carried const& other : in_first_ranks_order(domain, carried))
      mesh.attributes.push_back({other.name, interpolate(other.field)});
  });
  return mesh;
}

Array Extractor::interpolate(Field const& field) {
  detail::require(typed_ != nullptr, "interpolate must follow an extraction with Options::interpolation");
  CallScope const scope(typed_->execution());
  return typed_->interpolate(field);
}

}  // namespace isoblock::runtime
