// examples/fields/tori.hpp for cupmb.

namespace fields {

template <class N>
FUNCTION N tori(N x, N y, N z) {
  constexpr float c = 0.85 * 0.85;
  N const a = sqr(x), b = sqr(1.05f * y), d = sqr(1.10f * z);
  return (sqr(a - c + b) + sqr(d - 1)) * (sqr(d - c + b) + sqr(a - 1)) * (sqr(d + a - c) + sqr(b - 1)) +
         (0.05f * sin(3.0f * x) - 0.01f);
}

}  // namespace fields

namespace cupmb {

template <class T, class I, I dim>
FUNCTION T scalar(trove::array<T, dim> const& p, trove::array<I, dim> const&) {
  return fields::tori(trove::get<0>(p), trove::get<1>(p), trove::get<2>(p));
}

#ifdef PRUNED
template <class T, class I, I dim>
FUNCTION bool may_contain_zeros(BoundingBox<T, dim> const& box) {
  using fields::variable;
  return possibly_zero(fields::tori(variable(box, 0), variable(box, 1), variable(box, 2)));
}
#endif

}  // namespace cupmb
