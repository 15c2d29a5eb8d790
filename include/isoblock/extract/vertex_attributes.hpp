#pragma once

#include <isoblock/detail/field/evaluators.hpp>
#include <isoblock/detail/field/normal.hpp>
#include <isoblock/field/analytic.hpp>
#include <isoblock/field/masked.hpp>
#include <isoblock/ranges/dual.hpp>

#include <string>
#include <utility>

namespace isoblock {
namespace detail {

// A request for an attribute makes the `evaluator` that the kernels call for each vertex.

template <bool MayDifferentiate>
struct Normals {
  bool wanted;

  template <class ExecutionSpace, class Real, class Domain>
  [[nodiscard]] auto evaluator(Domain const& /*unused*/, Inside inside) const {
    return NormalEvaluator<DomainAccess<Domain>::dimension, Real, MayDifferentiate>{inside == Inside::above};
  }
};

template <class Field>
struct Interpolated {
  std::string name;
  Field field;

  template <class ExecutionSpace, class Real, class Domain>
  [[nodiscard]] auto evaluator(Domain const& domain, Inside /*unused*/) const {
    return FieldEvaluator<ReaderFor<ExecutionSpace, Field, Domain>>{
        reader_for<ExecutionSpace>(field, domain)};
  }
};

template <class Functor>
struct Property {
  std::string name;
  Functor functor;

  template <class ExecutionSpace, class Real, class Domain>
  [[nodiscard]] auto evaluator(Domain const& /*unused*/, Inside /*unused*/) const {
    return PropertyEvaluator<DomainAccess<Domain>::dimension, Functor>{functor};
  }
};

/// An attribute that is turned on at run time, so that one kernel serves calls with and without it.
template <class Evaluator>
struct OptionalAttribute {
  std::string name;
  Evaluator ready;
  bool wanted;

  template <class ExecutionSpace, class Real, class Domain>
  [[nodiscard]] Evaluator evaluator(Domain const& /*unused*/, Inside /*unused*/) const {
    return ready;
  }
};

template <class Attribute>
bool is_wanted(Attribute const& /*unused*/) {
  return true;
}

template <class Evaluator>
bool is_wanted(OptionalAttribute<Evaluator> const& attribute) {
  return attribute.wanted;
}

template <class T>
inline constexpr bool is_request = false;
template <class Evaluator>
inline constexpr bool is_request<OptionalAttribute<Evaluator>> = true;
template <bool MayDifferentiate>
inline constexpr bool is_request<Normals<MayDifferentiate>> = true;
template <class Field>
inline constexpr bool is_request<Interpolated<Field>> = true;
template <class Functor>
inline constexpr bool is_request<Property<Functor>> = true;

}  // namespace detail

/// Asks for `Mesh::normals`: by automatic differentiation for an analytic functor that is generic in its
/// number type, else by central differences.
/// @param wanted False turns the request off at run time.
inline detail::Normals<true> normals(bool wanted = true) { return {wanted}; }

/// Asks for `Mesh::normals` by differences, for a generic functor that cannot take a `math::Dual`.
/// @param wanted False turns the request off at run time.
inline detail::Normals<false> normals_by_differences(bool wanted = true) { return {wanted}; }

/// Asks for another field of the same domain at the vertices. A stored one, of numbers or `Kokkos::Array`s of
/// them, is interpolated along the edges: to float if it holds float, else to double. An analytic one is
/// evaluated at the vertices.
/// @param name The attribute's name in the mesh.
/// @param field The field to carry.
template <class Field>
detail::Interpolated<Field> interpolated(std::string name, Field const& field) {
  return {std::move(name), field};
}

/// Asks for a computed value at each vertex.
/// @param name The attribute's name in the mesh.
/// @param functor A device callable from a `Vertex<Dim>` to any trivially copyable type.
template <class Functor>
detail::Property<Functor> property(std::string name, Functor const& functor) {
  return {std::move(name), functor};
}

}  // namespace isoblock
