#pragma once

/// \file
/// Fields from formulas that are given at run time.

#include <isoblock/detail/field/evaluators.hpp>
#include <isoblock/detail/support/guest_scope.hpp>
#include <isoblock/detail/support/lifetime.hpp>
#include <isoblock/formula/detail/evaluation.hpp>
#include <isoblock/formula/detail/integers.hpp>

#include <tuple>

namespace isoblock {
namespace detail::formula {

/// A formula with its instructions in the memory of `ExecutionSpace`.
template <class ExecutionSpace>
class Uploaded {
 public:
  Uploaded(ExecutionSpace const& exec, Formula formula)
      : exec_(exec),
        formula_(std::move(formula)),
        instructions_(
            new_view<decltype(instructions_)>(exec, "isoblock::formula", assembly().instructions.size())) {
    upload();
  }

  void set(std::string const& parameter, double value) {
    formula_.set(parameter, value);
    upload();
  }

  [[nodiscard]] Formula const& formula() const { return formula_; }
  [[nodiscard]] Assembly const& assembly() const { return Access::parsed(formula_).assembly; }
  [[nodiscard]] Program program() const {
    return {instructions_.data(), static_cast<int>(instructions_.size()), assembly().axes,
            assembly().may_have_poles};
  }

 private:
  void upload() {
    GuestScope const scope(exec_);
    std::vector<Instruction> bound = bind(formula_);
    Kokkos::deep_copy(exec_, instructions_,
                      Kokkos::View<Instruction*, Kokkos::HostSpace>(bound.data(), bound.size()));
    exec_.fence("isoblock::formula");
  }

  ExecutionSpace exec_;
  Formula formula_;
  Kokkos::View<Instruction*, typename ExecutionSpace::memory_space> instructions_;
};

/// The readers of the fields that a formula was offered.
template <class... Readers>
struct Offered {
  EvaluatorList<Readers...> readers;
  Kokkos::Array<std::int8_t, 1 + sizeof...(Readers)> slots;  ///< 0 for a field that is not used.

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Visit const& visit) const {
    readers.for_each([&](auto const& reader, int n) {
      if (slots[n] != 0) visit(reader, slots[n]);
    });
  }
};

template <class Real, int Dim, class Geometry, class Stored>
struct Reader {
  using value_type = Real;
  using position_type = Real;
  static constexpr int batch = sizes::formula_batch;
  static constexpr bool is_computed = true;

  Evaluation<Dim, Geometry, Stored> evaluation;
  Order<Dim> storage_order;
  bool is_of_position;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Order<Dim> order() const { return storage_order; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION BatchedLine<Dim, Reader> line(Site<Dim> const& site,
                                                                          int axis) const {
    return {this, site, axis};
  }

  template <int Count>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto samples(Site<Dim> const& site, int axis, Steps steps) const {
    return evaluation.template samples<Real, Count>(site, axis, steps);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_have_poles() const {
    return is_of_position && evaluation.program.may_have_poles;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real value(Point<Dim> const& position) const {
    return evaluation.template value<Real>(position);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> gradient(Point<Dim> const& position) const {
    return evaluation.template gradient<Real>(position);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_cross(Box<Dim> const& box, double level) const {
    return evaluation.template may_cross<Real>(box, level);
  }
};

}  // namespace detail::formula

/// A field that the device works out from a `Formula`. `formula_field` makes one. Copies share the formula
/// and its parameters.
template <class Real, class ExecutionSpace, class... Fields>
class FormulaField {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "isoblock: a formula is evaluated in float or double");
  using Uploaded = detail::formula::Uploaded<ExecutionSpace>;

 public:
  /// \cond
  FormulaField(std::shared_ptr<Uploaded> uploaded, Fields const&... fields)
      : uploaded_(std::move(uploaded)), fields_(fields...) {}

  /// The same formula of `change(field)` for each stored field, in order.
  template <class Change>
  [[nodiscard]] auto with_parts(Change const& change) const {
    return std::apply(
        [&](auto const&... fields) {
          return FormulaField<Real, ExecutionSpace, decltype(change(fields))...>{uploaded_,
                                                                                 change(fields)...};
        },
        fields_);
  }

  /// What ranks must agree on.
  [[nodiscard]] std::string identity() const {
    return std::to_string(sizeof(Real)) + detail::formula::Access::identity(uploaded_->formula());
  }
  /// \endcond

  /// Changes a parameter for the calls that follow, with no new parse. It waits for the instance.
  /// \param parameter One of those that the formula was made with.
  /// \param value Its new value.
  /// \throws std::invalid_argument if there is no such parameter.
  void set(std::string const& parameter, double value) { uploaded_->set(parameter, value); }

 private:
  friend struct detail::FieldAccess<FormulaField>;

  std::shared_ptr<Uploaded> uploaded_;
  std::tuple<Fields...> fields_;
};

/// A formula as a field, to extract, measure or carry. If it uses no stored field, its normals are exact, and
/// on a uniform or rectilinear grid it is pruned.
/// \tparam Real What it is evaluated in: `float` or `double`.
/// \param exec The instance that gets the program. The call waits for it.
/// \param formula The formula, with the parameters' first values.
/// \param fields A field of the domain for each name that the formula was given in `fields`, in that order.
/// \returns The field.
/// \throws std::invalid_argument if there are more or fewer fields than names, or the formula has
/// derivatives.
template <class Real = double, class ExecutionSpace, class... Fields>
FormulaField<Real, ExecutionSpace, Fields...> formula_field(ExecutionSpace const& exec,
                                                            Formula const& formula, Fields const&... fields) {
  detail::require(detail::formula::Access::parsed(formula).offered_fields.size() == sizeof...(Fields),
                  "fields must be one for each name of a field that the formula was made with");
  detail::require(formula.derivative_depth() == 0,
                  "formula has derivatives, which need runtime::formula_field or a plan");
  return {detail::make_guarded<detail::formula::Uploaded<ExecutionSpace>>(exec, formula), fields...};
}

namespace detail {

/// \cond
template <class Real, int Dim, class Geometry, class Stored>
inline constexpr bool is_formula<formula::Reader<Real, Dim, Geometry, Stored>> = true;

template <class Real, class ExecutionSpace, class... Fields>
inline constexpr bool has_parts<FormulaField<Real, ExecutionSpace, Fields...>> = true;
/// \endcond

template <class Real, class Space, class... Fields>
struct FieldAccess<FormulaField<Real, Space, Fields...>> {
  template <class T>
  static constexpr bool is_wider_integer = std::is_integral_v<T> && (std::numeric_limits<T>::digits >
                                                                     std::numeric_limits<Real>::digits);

  template <class ExecutionSpace, class Domain>
  static auto reader(FormulaField<Real, Space, Fields...> const& field, Domain const& domain) {
    static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, typename Space::memory_space>::accessible,
                  "isoblock: the execution space cannot read this formula; make its field with that space");
    constexpr int Dim = DomainAccess<Domain>::dimension;
    auto const geometry = DomainAccess<Domain>::geometry(domain);
    formula::require_fits(field.uploaded_->formula(), geometry.lattice, std::is_same_v<Real, float>);

    using Stored = formula::Offered<ReaderFor<ExecutionSpace, Fields, Domain>...>;
    auto const readers_of = [&](auto const&... fields) {
      return list_evaluators(reader_for<ExecutionSpace>(fields, domain)...);
    };
    Stored stored{std::apply(readers_of, field.fields_), {}};
    std::vector<int> const& used = field.uploaded_->assembly().fields;
    constexpr int digits = std::numeric_limits<Real>::digits;
    constexpr std::array<bool, 1 + sizeof...(Fields)> has_more_digits{
        is_wider_integer<NumberOf<typename ReaderFor<ExecutionSpace, Fields, Domain>::value_type>>...};
    for (std::size_t n = 0; n < used.size(); ++n) {
      stored.slots[used[n]] = static_cast<std::int8_t>(formula::first_field_slot + n);
      Formula const& text = field.uploaded_->formula();
      if (has_more_digits[used[n]] &&
          formula::use_of_integers(text, n, digits) == formula::IntegerUse::inexact)
        formula::refuse_integers(text, n, digits);
    }
    formula::Reader<Real, Dim, std::decay_t<decltype(geometry)>, Stored> made{
        {field.uploaded_->program(), geometry, stored}, Order<Dim>::fastest(0), used.empty()};
    stored.for_each(FirstOrder<Dim>{&made.storage_order});
    return made;
  }

  /// Takes the storage order of the first field that is used.
  template <int Dim>
  struct FirstOrder {
    Order<Dim>* order;

    template <class Reader>
    KOKKOS_FUNCTION void operator()(Reader const& reader, int slot) const {
      if (slot == formula::first_field_slot) *order = reader.order();
    }
  };
};

}  // namespace detail
}  // namespace isoblock
