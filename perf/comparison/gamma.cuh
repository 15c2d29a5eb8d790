// examples/fields/gamma.hpp for cupmb.

namespace cupmb {

template <class T, class I, I dim>
FUNCTION T scalar(trove::array<T, dim> const& p, trove::array<I, dim> const&) {
  return sin(lgamma(trove::get<0>(p)));
}

#ifdef PRUNED
template <class T, class I, I dim>
FUNCTION bool may_contain_zeros(BoundingBox<T, dim> const& box) {
  return possibly_zero(sin(lgamma(fields::variable(box, 0))));
}
#endif

}  // namespace cupmb
