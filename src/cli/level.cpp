#include "level.hpp"

#include <algorithm>

namespace isoblock::cli {

Sketch Sketch::of(runtime::Mesh const& mesh, runtime::Point const& centre) {
  Sketch sketch;
  if (mesh.dimension > 1) {
    sketch.enclosure = runtime::enclosure(mesh, centre);
    return sketch;
  }
  io::MeshData const roots = runtime::describe(mesh);
  for (std::int64_t n = 0; n < roots.vertex_count; ++n) sketch.add_root(roots.vertices.at<double>(n));
  return sketch;
}

void Sketch::operator+=(Sketch const& other) {
  enclosure += other.enclosure;
  is_open = is_open || other.is_open;
  for (std::size_t n = 0; n < other.root_count; ++n) add_root(other.roots[n]);
}

void Sketch::add_root(double root) {
  for (std::size_t n = 0; n < root_count; ++n) {
    if (root < roots[n]) std::swap(root, roots[n]);
  }
  if (root_count < max_roots) roots[root_count++] = root;
}

}  // namespace isoblock::cli
