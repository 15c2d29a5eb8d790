#pragma once

#include <isoblock/detail/backend/launch_shape.hpp>
#include <isoblock/detail/driver/schedule.hpp>
#include <isoblock/detail/field/predicate.hpp>
#include <isoblock/detail/field/transport.hpp>
#include <isoblock/detail/passes/classify.hpp>

#include <array>
#include <cmath>

namespace isoblock::detail {

/// A call's domain, field and levels, in the form that the passes take.
template <class Sampled, class Predicate, class Mover, int MostLevels>
struct Inputs {
  static constexpr int Dim = Sampled::dimension;
  static constexpr bool has_predicate = !std::is_same_v<Predicate, NoPredicate>;
  static constexpr int most_levels = MostLevels;
  using sampled_type = Sampled;
  using Reader = typename Sampled::reader_type;
  using Sample = typename Reader::value_type;
  static_assert(is_sample_type<NumberOf<Sample>>,
                "isoblock: a field's samples must be float, double or integers");

  Sampled sampled;
  Predicate predicate;
  Mover mover;
  Layout<Dim> layout;
  std::conditional_t<MostLevels == 1, std::array<double, 1>, std::vector<double>> levels;
  Inside inside;

  [[nodiscard]] Problem problem(bool measures) const {
    return {sizeof(NumberOf<Sample>), Reader::is_computed, layout.plan != nullptr,
            prunes(predicate),        levels.size() > 1,   measures};
  }

  /// Adds what these inputs need of the scratch to what earlier calls have `learnt`.
  [[nodiscard]] Demand demand(Demand learnt, int sums_per_tile) const {
    learnt.level_count = static_cast<int>(levels.size());
    learnt.presence |= layout.plan != nullptr || !std::is_arithmetic_v<Sample>;
    learnt.may_find_nan = std::is_floating_point_v<Sample>;
    learnt.descent = prunes(predicate);
    learnt.sums_per_tile = sums_per_tile;
    return learnt;
  }

  [[nodiscard]] auto box_test(int level_index) const {
    return BoxTest<Dim, typename Sampled::geometry_type, typename Reader::position_type, Predicate>{
        sampled.geometry,   predicate, layout.order, layout.start, layout.order.to_storage(layout.extents),
        levels[level_index]};
  }

  template <int Levels = MostLevels>
  [[nodiscard]] Classification<Sampled, Levels> classification(Round<Dim> const& round) const {
    Classification<Sampled, Levels> common{sampled, round, {}};
    for (int n = 0; n < least(Levels, round.level_count); ++n) {
      common.thresholds[n] = make_threshold<NumberOf<Sample>>(levels[round.first_level_index + n], inside);
    }
    return common;
  }
};

template <class ExecutionSpace, class Domain, class Field, class Levels>
auto make_inputs(Domain const& domain, Field const& field, Levels const& levels, Inside inside) {
  using Access = DomainAccess<Domain>;
  constexpr bool one_level = std::is_arithmetic_v<Levels>;
  auto const reader = Transport<Field>::template reader<ExecutionSpace>(field, domain);
  auto const geometry = Access::geometry(domain);
  auto const locator = Access::locator(domain);
  static_assert(can_read_coordinates<ExecutionSpace, std::decay_t<decltype(geometry)>>,
                "isoblock: the execution space cannot read the grid's nodes; make the grid with that space");
  using Sampled = SampledField<Access::dimension, std::decay_t<decltype(locator)>,
                               std::decay_t<decltype(geometry)>, std::decay_t<decltype(reader)>>;
  auto const mover = Transport<Field>::mover(field, domain);
  auto predicate = predicate_of < Access::is_grid && !decltype(geometry)::is_mapped > (field, reader);
  Inputs<Sampled, decltype(predicate), std::decay_t<decltype(mover)>, one_level ? 1 : most_levels_per_round>
      inputs{
          {locator, geometry, reader}, predicate, mover, Access::layout(domain, reader.order()), {}, inside};
  if constexpr (one_level) {
    inputs.levels[0] = static_cast<double>(levels);
  } else {
    static_assert(std::is_convertible_v<decltype(*std::begin(levels)), double>,
                  "isoblock: levels must be a number, or a host container of numbers");
    inputs.levels.assign(std::begin(levels), std::end(levels));
  }
  for (double const level : inputs.levels) require(std::isfinite(level), "level must be finite");
  return inputs;
}

}  // namespace isoblock::detail
