#include "lookup.hpp"

#include "memory.hpp"

namespace isoblock::runtime {
namespace {

struct CopyFromColumn {
  std::int32_t const* rows;
  double const* column;
  double* values;
  double missing = std::numeric_limits<double>::quiet_NaN();

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    values[n] = rows[n] < 0 ? missing : column[rows[n]];
  }
};

}  // namespace

Array look_up(Mesh const& mesh, Array const& rows, std::vector<double> const& column) {
  std::int64_t const count = mesh.vertex_count();
  if (count == 0) return {io::Number::float64, 1, {}};
  CallScope const scope(mesh.exec);
  // The column goes behind the values, which saves an allocation.
  auto const memory = allocate(mesh.exec.space, (count + column.size()) * sizeof(double));
  auto* const values = static_cast<double*>(memory.get());
  with_space(mesh.exec, [&](auto const& space) {
    upload(space, values + count, column.data(), column.size() * sizeof(double));
    run_and_wait(space, "isoblock::look_up", count,
                 CopyFromColumn{static_cast<std::int32_t const*>(rows.data.get()), values + count, values});
  });
  return {io::Number::float64, 1, memory};
}

}  // namespace isoblock::runtime
