#pragma once

#include <isoblock/measure.hpp>
#include <isoblock/mpi/blocks.hpp>
#include <isoblock/mpi/detail/halo_exchange.hpp>

#include <tuple>

namespace isoblock {
namespace detail {

template <class Domain>
inline constexpr int spread_dimension = 0;
template <int Dim, class Coordinates>
inline constexpr int spread_dimension<mpi::Blocks<Dim, Coordinates>> = Dim;

template <class Extra>
bool wants_gradients(Extra const& /*unused*/) {
  return false;
}

template <bool MayDifferentiate>
bool wants_gradients(Normals<MayDifferentiate> const& normals) {
  return normals.wanted;
}

/// One of a call's extras, with the halos of the field in it, if there is one.
template <class Exchange, class Domain, class Extra>
Extra add_extra(Exchange& /*unused*/, Domain const& /*unused*/, Extra const& extra) {
  return extra;
}

template <class Exchange, class Domain, class Field>
auto add_extra(Exchange& halos, Domain const& own_blocks, Interpolated<Field> const& request) {
  halos.name_next(request.name);
  return interpolated(request.name, halos.add(request.field, own_blocks, Reach::surface));
}

template <class Exchange, class Domain, class Field, bool IsFlux>
auto add_extra(Exchange& halos, Domain const& own_blocks, Integrand<Field, IsFlux> const& request) {
  if constexpr (std::is_invocable_v<Field const&, Vertex<Domain::dimension> const&>) {
    return request;
  } else {
    auto const field = halos.add(request.field, own_blocks, Reach::surface);
    return Integrand<std::decay_t<decltype(field)>, IsFlux>{field};
  }
}

template <class Levels>
Digest levels_digest(Levels const& levels) {
  Digest digest;
  auto const add = [&](double level) {
    require(std::isfinite(level), "level must be finite");
    digest.add(level);
  };
  if constexpr (std::is_arithmetic_v<Levels>) {
    add(static_cast<double>(levels));
  } else {
    for (auto const level : levels) add(static_cast<double>(level));
  }
  return digest;
}

/// Those of a call are added up, so their order does not count. What asks for nothing is 0.
template <class Extra>
std::uint64_t extra_digest(Extra const& attribute) {
  return Digest(attribute.name).hash();
}

inline std::uint64_t extra_digest(Options const& options) {
  return (options.inside == Inside::above ? 1 : 0) + (options.edges ? 2 : 0) + (options.cells ? 4 : 0);
}

template <bool MayDifferentiate>
std::uint64_t extra_digest(Normals<MayDifferentiate> const& normals) {
  return normals.wanted ? 8 : 0;
}

template <class Field, bool IsFlux>
std::uint64_t extra_digest(Integrand<Field, IsFlux> const& /*unused*/) {
  return IsFlux ? 16 : 1024;
}

/// Lets the runtime do work of its own on a field whose halos have been fetched.
struct HaloAccess {
  template <class Extractor, class... Arguments>
  static void run(Extractor& extractor, Arguments const&... arguments) {
    extractor.run(arguments...);
  }
};

}  // namespace detail

namespace mpi {

/// As `isoblock::Extractor`, for `mpi::Blocks`: it first fetches the samples that this rank lacks. Calls are
/// collective, with the same levels and extras on every rank, and an error on one rank is raised on all.
/// Attributes are matched by name, and come in rank 0's order.
template <int Dim, class ExecutionSpace = Kokkos::DefaultExecutionSpace, class Real = float,
          class Int = std::int32_t>
class Extractor {
 public:
  using Local = isoblock::Extractor<Dim, ExecutionSpace, Real, Int>;
  using execution_space = ExecutionSpace;
  using mesh_type = typename Local::mesh_type;

  /// On the default instance. It may be made before Kokkos starts, as a global is.
  Extractor() = default;

  /// @param exec The instance that does the work of every call.
  /// @param resource The allocator of scratch, output and halos; by default, Kokkos'.
  explicit Extractor(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource = {})
      : local_(exec, resource), halos_(detail::make_guarded<Halos>(exec, resource)) {}

  /// The simplices of this rank's cells, and all the vertices that they use.
  /// @param domain An `mpi::Blocks`.
  /// @param field The samples of this rank's blocks.
  /// @param levels The field's value on the surface: a number, or a list of them.
  /// @param extras `Options`, if any, and then any of `normals`, `interpolated` and `property`.
  /// @throws std::invalid_argument if ranks disagree on the levels, the extras, a formula or the type of
  /// sample, and as
  ///   `isoblock::Extractor::extract` does.
  /// @throws CapacityError as that does.
  /// @throws std::runtime_error if MPI fails, or for another kind of error on another rank.
  template <class Domain, class Field, class Levels = std::vector<double>, class... Extras>
  mesh_type extract(Domain const& domain, Field const& field, Levels const& levels, Extras const&... extras) {
    Kokkos::Profiling::ScopedRegion const region("isoblock::mpi::extract");
    mesh_type mesh;
    auto const work = [&](auto const&... arguments) {
      mesh = local_.extract(arguments...);
      detail::order_as_first_rank(detail::SpreadAccess::state(domain).ranks, mesh.attributes);
    };
    run(work, false, domain, field, levels, extras...);
    return mesh;
  }

  /// The `Measures` of the whole surface, with the same bits on every rank and in every run. **Do not sum
  /// them over ranks again.** It throws as `extract` does.
  /// @param domain An `mpi::Blocks`.
  /// @param field The samples of this rank's blocks.
  /// @param level The field's value on the surface.
  /// @param extras `Options`, if any, and then any of `integral` and `flux`.
  template <class Domain, class Field, class... Extras>
  auto measure(Domain const& domain, Field const& field, double level, Extras const&... extras) {
    Kokkos::Profiling::ScopedRegion const region("isoblock::mpi::measure");
    constexpr int integrals = (0 + ... + (std::is_same_v<Extras, Options> ? 0 : 1));
    std::array<double, 2 + Dim + integrals> sums{};
    auto const work = [&](auto const&... arguments) {
      Measures<Dim, integrals> const own = isoblock::measure(local_, arguments...);
      sums = {own.area, own.volume};
      for (int a = 0; a < Dim; ++a) sums[2 + a] = own.moment[a];
      std::copy(own.integrals.begin(), own.integrals.end(), sums.end() - integrals);
      detail::sum_in_order(detail::SpreadAccess::state(domain).ranks, sums);
    };
    run(work, true, domain, field, level, extras...);
    Measures<Dim, integrals> whole{sums[0], sums[1]};
    for (int a = 0; a < Dim; ++a) whole.moment[a] = sums[2 + a];
    std::copy(sums.end() - integrals, sums.end(), whole.integrals.begin());
    return whole;
  }

  /// The extractor that does this rank's share, for its buffers, limits and statistics.
  Local& local() { return local_; }

  /// The last call's halo exchange.
  [[nodiscard]] Traffic traffic() const { return halos_ ? halos_->traffic() : Traffic{}; }

  /// Gives up all memory, and keeps the settings.
  void release() {
    local_.release();
    if (halos_) halos_->release();
  }

 private:
  friend struct detail::HaloAccess;
  using Halos = detail::HaloExchange<Dim, ExecutionSpace>;

  /// Calls `work(domain, field, levels, extras...)` with the halos in place.
  template <class Work, class Domain, class Field, class Levels, class... Extras>
  void run(Work const& work, bool measures, Domain const& domain, Field const& field, Levels const& levels,
           Extras const&... extras) {
    static_assert(detail::spread_dimension<Domain> == Dim,
                  "isoblock: the domain must be an mpi::Blocks of the extractor's dimension");
    auto& spread = detail::SpreadAccess::state(domain);
    auto const reach =
        (detail::wants_gradients(extras) || ...) ? detail::Reach::gradients : detail::Reach::surface;
    spread.ranks.together([&] {
      auto const& own = domain.local();
      detail::GuestScope const scope(local_.instance());
      if (!halos_) halos_ = detail::make_guarded<Halos>(local_.instance(), MemoryResource<ExecutionSpace>());
      Halos& halos = *halos_;
      halos.begin(spread.routes);
      auto const whole_field = halos.add(field, own, reach);
      // Braces, since fields must be added in the same order everywhere.
      std::tuple<decltype(detail::add_extra(halos, own, extras))...> const whole_extras{
          detail::add_extra(halos, own, extras)...};
      detail::require_same(
          spread.ranks,
          {{detail::levels_digest(levels), "levels must be the same on every rank"},
           {detail::Digest(measures, (std::uint64_t{0} + ... + detail::extra_digest(extras))),
            "every rank must make the same call, with the same inside and the same requests"},
           {halos.formulas_digest(), "formulas must be the same on every rank, with the same parameters"},
           {halos.digest(),
            "field must have the same type of sample on every rank, and so must other fields"}});
      halos.finish(spread.ranks.handle());
      std::apply([&](auto const&... rest) { work(spread.with_halos(reach), whole_field, levels, rest...); },
                 whole_extras);
    });
  }

  Local local_;
  std::shared_ptr<Halos> halos_;
};

/// One extraction, as by `Extractor::extract`, into a mesh that owns its memory.
/// @param exec The instance that does the work.
/// @param domain,field,levels,extras As for `Extractor::extract`, with the same errors.
template <class Real = float, class Int = std::int32_t, class ExecutionSpace, int Dim, class Coordinates,
          class Field, class Levels = std::vector<double>, class... Extras>
auto extract(ExecutionSpace const& exec, Blocks<Dim, Coordinates> const& domain, Field const& field,
             Levels const& levels, Extras const&... extras) {
  return Extractor<Dim, ExecutionSpace, Real, Int>(exec).extract(domain, field, levels, extras...);
}

/// As `Extractor::measure`, with memory for this call only.
/// @param exec The instance that does the work.
/// @param domain,field,level,extras As for `Extractor::measure`, with the same errors.
template <class ExecutionSpace, int Dim, class Coordinates, class Field, class... Extras>
auto measure(ExecutionSpace const& exec, Blocks<Dim, Coordinates> const& domain, Field const& field,
             double level, Extras const&... extras) {
  return Extractor<Dim, ExecutionSpace>(exec).measure(domain, field, level, extras...);
}

}  // namespace mpi
}  // namespace isoblock
