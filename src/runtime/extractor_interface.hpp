#pragma once

#include <isoblock/runtime/extractor.hpp>

#include <functional>

namespace isoblock::detail::census {
struct LeafField;
}

namespace isoblock::runtime {

/// An extractor for one dimension and one execution space instance.
class Extractor::Typed {
 public:
  explicit Typed(Domain const& domain) : exec_(domain.execution()), dimension_(domain.dimension()) {}
  Typed(Typed const&) = delete;
  Typed& operator=(Typed const&) = delete;
  virtual ~Typed() = default;

  [[nodiscard]] Execution const& execution() const { return exec_; }
  [[nodiscard]] bool serves(Domain const& domain) const {
    return domain.dimension() == dimension_ && domain.execution().space == exec_.space &&
           domain.execution().instance == exec_.instance;
  }

  virtual Mesh extract(Domain const& domain, Field const& field, std::vector<double> const& levels,
                       Options const& options) = 0;
  virtual Array interpolate(Field const& field) = 0;
  /// This rank's share, with no integrals or fluxes.
  virtual std::vector<LevelMeasures> measure(Domain const& domain, Field const& field,
                                             std::vector<double> const& levels,
                                             MeasureOptions const& options) = 0;
  /// A field as a census reads it, until the next call. It is `compared` with a level, or else summed.
  virtual detail::census::LeafField leaf_field(Domain const& domain, Field const& field,
                                               std::optional<Inside> compared) = 0;
  /// Calls `work`, whose extractions do not count as the last for `interpolate` afterwards.
  virtual void keeping_last(std::function<void()> const& work) = 0;

 private:
  Execution exec_;
  int dimension_;
};

}  // namespace isoblock::runtime
