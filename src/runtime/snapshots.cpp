#include "snapshots.hpp"

#include "typed_mesh.hpp"

#include <isoblock/detail/backend/device.hpp>

namespace isoblock::runtime {
namespace {

std::shared_ptr<void> allocate_pinned(std::size_t bytes) {
  using Bytes = Kokkos::View<char*, detail::PinnedFor<Device>::type>;
  CallScope const scope({});
  auto const view = make_guarded<Bytes>(detail::new_view<Bytes>(Host(), "isoblock::snapshot", bytes));
  return {view, view->data()};
}

}  // namespace

Snapshots::Buffer& Snapshots::free_buffer(std::size_t bytes, bool is_pinned) {
  auto const is_outgrown = [bytes](Buffer const& some) { return !*some.is_lent && some.bytes < bytes; };
  auto const found = std::find_if(buffers_.begin(), buffers_.end(),
                                  [&](Buffer const& some) { return !*some.is_lent && some.bytes >= bytes; });
  if (found != buffers_.end()) return *found;
  buffers_.erase(std::remove_if(buffers_.begin(), buffers_.end(), is_outgrown), buffers_.end());
  // A surface grows, and the next step may come before this one is written.
  std::size_t const room = bytes + bytes / 2;
  constexpr std::size_t most_spare_bytes = std::size_t{128} << 20;
  for (int count = is_pinned && buffers_.empty() && room <= most_spare_bytes ? 2 : 1; count > 0; --count)
    buffers_.push_back({is_pinned ? allocate_pinned(room) : allocate(Space::host, room), room});
  return buffers_.back();
}

Snapshots::Snapshot Snapshots::take(Mesh const& mesh) {
  Mesh copy = mesh;
  copy.exec = {Space::host};
  struct Part {
    Array* array;
    std::size_t offset;
    std::size_t bytes;
  };
  std::vector<Part> parts;
  std::size_t total = 0;
  auto const add = [&](Array& array, std::int64_t rows) {
    if (!array.data) return;
    parts.push_back({&array, total, rows * row_bytes(array)});
    total += detail::divide_up<std::size_t>(parts.back().bytes, 64) * 64;
  };
  for_each_array(copy, mesh, [&](Array& array, Array const& /*same*/, bool of_vertices) {
    add(array, of_vertices ? mesh.vertex_count() : mesh.simplex_count());
  });
  for (Attribute& attribute : copy.attributes) add(attribute.values, mesh.vertex_count());
  add(copy.problem_offsets, mesh.offset_count());
  if (total == 0) return {describe(mesh), 0};

  Buffer& buffer = free_buffer(total, !on_host(mesh.exec.space));
  *buffer.is_lent = true;
  // The loan does not own the memory, which only the thread that runs Kokkos may free.
  std::shared_ptr<void> const loan(buffer.memory.get(),
                                   [is_lent = buffer.is_lent](void* /*memory*/) { *is_lent = false; });
  with_space(mesh.exec, [&](auto const& space) {
    using Instance = std::decay_t<decltype(space)>;
    for (Part const& part : parts) {
      void* const to = static_cast<char*>(loan.get()) + part.offset;
      detail::copy_memory<typename detail::PinnedFor<Instance>::type, typename Instance::memory_space>(
          space, to, part.array->data.get(), part.bytes);
      part.array->data = {loan, to};
    }
    space.fence("isoblock::runtime::snapshot");
  });
  return {describe(copy), total};
}

void before_kokkos_ends(std::function<void()> work) { Kokkos::push_finalize_hook(std::move(work)); }

}  // namespace isoblock::runtime
