#pragma once

#include "bodies.hpp"
#include "picture.hpp"

namespace isoblock::plan {

/// The options by which a surface shows the columns of a `[[bodies]]`.
Options shown_bodies_options();

/// The arrays that a surface gets from a census. Without option bodies there are none.
class ShownBodies {
 public:
  /// Finds the census that the surface names, and makes the surface need it.
  void link(Step& surface, std::vector<std::unique_ptr<Step>> const& steps);

  /// Chooses the columns, and puts them first among the colourings. It refuses one that the census lacks, or
  /// whose name another array has.
  void check(Step const& surface, int dimension, Colourings& colourings);

  /// With the one that a picture shows by default first.
  [[nodiscard]] std::vector<std::string> const& names() const { return names_; }

  /// `mesh` is a part of the surface, with edge ids.
  void add_to(runtime::Mesh& mesh, runtime::Domain const& domain) const {
    if (census_ != nullptr) census_->add_arrays(mesh, domain, names_);
  }

 private:
  BodiesStep const* census_ = nullptr;
  std::vector<std::string> names_;
};

}  // namespace isoblock::plan
