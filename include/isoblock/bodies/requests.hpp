#pragma once

#include <isoblock/bodies/detail/part.hpp>
#include <isoblock/mesh/mesh.hpp>

#include <tuple>

// What a census takes after its level.
namespace isoblock {
namespace detail::census {

enum class Role { weight, integral, mean, extremes, velocity };

template <class... Fields>
struct Request {
  Role role;
  std::string name;
  std::tuple<Fields...> fields;
};

template <class ExecutionSpace, class Domain>
void add_request(ExecutionSpace const& /*exec*/, Domain const& /*domain*/, BodyOptions const& given,
                 Part& /*part*/, BodyOptions& options) {
  options = given;
}

template <class ExecutionSpace, class Domain>
void add_request(ExecutionSpace const& /*exec*/, Domain const& /*domain*/, SurfaceRows const& mesh,
                 Part& part, BodyOptions& /*options*/) {
  part.surface = [mesh] { return mesh; };
}

inline void add_field(Role role, std::string const& name, LeafField const& field, Part& part) {
  auto const add = [&](std::vector<LeafField>& fields, std::vector<std::string>& names) {
    fields.push_back(field);
    names.push_back(name);
  };
  require(role != Role::weight || !part.weight, "a census takes one weight");
  if (role == Role::weight) part.weight = field;
  if (role == Role::integral) add(part.integrals, part.names.integrals);
  if (role == Role::mean) add(part.means, part.names.means);
  if (role == Role::extremes) add(part.extremes, part.names.extremes);
  if (role == Role::velocity) part.velocity.push_back(field);
}

template <class ExecutionSpace, class Domain, class... Fields>
void add_request(ExecutionSpace const& exec, Domain const& domain, Request<Fields...> const& request,
                 Part& part, BodyOptions& /*options*/) {
  std::apply(
      [&](auto const&... fields) {
        (add_field(request.role, request.name, leaf_field<0>(exec, domain, fields), part), ...);
      },
      request.fields);
}

/// Completes a part that has its domain, and returns the options.
template <class ExecutionSpace, class Domain, class Field, class... Extras>
BodyOptions add_requests(ExecutionSpace const& exec, Domain const& domain, Field const& field, Part& part,
                         Extras const&... extras) {
  BodyOptions options;
  part.field = leaf_field<1>(exec, domain, field);
  (add_request(exec, domain, extras, part, options), ...);
  options.area = options.area || part.surface != nullptr;
  part.domain.frame.radial_axis = options.radial_axis;
  return options;
}

}  // namespace detail::census

/// Weights each leaf's volume in a census, as a volume fraction does.
/// @param field A field of the domain.
template <class Field>
detail::census::Request<Field> weighted_by(Field const& field) {
  return {detail::census::Role::weight, {}, {field}};
}

/// Asks a census for the integral of a field over each body.
/// @param name Of the column.
/// @param field A field of the domain.
template <class Field>
detail::census::Request<Field> integral_of(std::string const& name, Field const& field) {
  return {detail::census::Role::integral, name, {field}};
}

/// Asks a census for that integral over the body's volume.
/// @param name,field As for `integral_of`.
template <class Field>
detail::census::Request<Field> mean_of(std::string const& name, Field const& field) {
  return {detail::census::Role::mean, name, {field}};
}

/// Asks a census for the least and the greatest value of a field in each body.
/// @param name The columns have it after `min_` and `max_`.
/// @param field A field of the domain.
template <class Field>
detail::census::Request<Field> extremes_of(std::string const& name, Field const& field) {
  return {detail::census::Role::extremes, name, {field}};
}

/// Gives a census the velocity with which it finds the departure points for its overlaps.
/// @param components A field of the domain for each world axis.
template <class... Fields>
detail::census::Request<Fields...> moving_with(Fields const&... components) {
  return {detail::census::Role::velocity, {}, {components...}};
}

/// Asks a census for each body's share of a surface, as the column `area`.
/// @param mesh With edge ids, of one level of the census' domain, in its memory. It must outlast the census.
/// @throws std::invalid_argument if it has several levels, or no edge ids.
template <int Dim, class MemorySpace, class Real, class Int>
detail::census::SurfaceRows area_of(Mesh<Dim, MemorySpace, Real, Int> const& mesh) {
  static_assert(sizeof(Int) >= 4, "isoblock: area_of takes a mesh with indices of 32 or 64 bits");
  detail::require(mesh.levels.size() <= 1 && mesh.edge_ids.extent(0) == mesh.vertices.extent(0),
                  "mesh must have one level and edge ids, for the areas of bodies");
  return {mesh.vertices.data(), std::is_same_v<Real, double>, mesh.simplices.data(), sizeof(Int) == 8,
          mesh.edge_ids.data(), mesh.vertex_count(),          mesh.simplex_count()};
}

}  // namespace isoblock
