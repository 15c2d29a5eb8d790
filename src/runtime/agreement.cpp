#include "agreement.hpp"
#include "typed_domain.hpp"

#include <isoblock/formula/formula.hpp>

namespace isoblock::runtime {

#ifdef ISOBLOCK_HAS_MPI

void require_same_call(Domain const& domain, std::string const& call,
                       std::vector<std::int64_t> const& choices, Field const& field,
                       std::vector<Carried> const& others) {
  using detail::Digest;
  detail::Collective* const ranks = ranks_of(domain);
  if (ranks == nullptr) return;
  auto const formula_of = [](Field const& some) {
    return some.formula ? Digest(some.type, detail::formula::Access::identity(*some.formula)).hash() : 0;
  };
  Digest options(call, domain.map(), domain.nodes() != nullptr);
  for (std::int64_t const choice : choices) options.add(choice);
  std::uint64_t names = 0;
  std::uint64_t formulas = formula_of(field);
  for (Carried const& other : others) {
    names += Digest(other.name).hash();
    formulas += Digest(other.name, formula_of(other.field)).hash();
  }
  detail::require_same(
      *ranks,
      {{options,
        "every rank must make the same call, with the same options and region, on a domain with the same "
        "map"},
       {Digest(names), "every rank must carry the same fields, and ask for the same integrals and fluxes"},
       {Digest(formulas), "formulas must be the same on every rank, with the same parameters"}});
}

std::vector<Carried> in_first_ranks_order(Domain const& domain, std::vector<Carried> carried) {
  if (detail::Collective* const ranks = ranks_of(domain)) detail::order_as_first_rank(*ranks, carried);
  return carried;
}

#else

void require_same_call(Domain const& /*domain*/, std::string const& /*call*/,
                       std::vector<std::int64_t> const& /*choices*/, Field const& /*field*/,
                       std::vector<Carried> const& /*others*/) {}

std::vector<Carried> in_first_ranks_order(Domain const& /*domain*/, std::vector<Carried> carried) {
  return carried;
}

#endif

}  // namespace isoblock::runtime
