#pragma once

#include <isoblock/detail/mesh/kernels.hpp>
#include <isoblock/detail/support/storage.hpp>
#include <isoblock/field/analytic.hpp>
#include <isoblock/mpi/detail/halo_field.hpp>

#include <memory>
#include <numeric>

namespace isoblock::mpi {

/// The halo exchange of one call, on this rank.
struct Traffic {
  std::int64_t bytes_sent = 0;
  std::int64_t messages_sent = 0;
  std::size_t bytes_held = 0;  ///< In buffers and their tables, on the device and the host.
};

}  // namespace isoblock::mpi

namespace isoblock::detail {

template <class Field>
inline constexpr bool has_analytic_part = has_parts<Field>;
template <class Real, class Functor>
inline constexpr bool has_analytic_part<Analytic<Real, Functor>> = true;
template <class Field, class Mask>
inline constexpr bool has_analytic_part<Masked<Field, Mask>> =
    has_analytic_part<Field> || has_analytic_part<Mask>;

/// Whether a field is a formula, with an `identity()` for ranks to compare.
template <class Field, class = void>
inline constexpr bool has_identity = false;
template <class Field>
inline constexpr bool has_identity<Field, std::void_t<decltype(std::declval<Field const&>().identity())>> =
    true;

/// Exchanges the halos of all the fields of one call: `begin`, `add` for each, then `finish`. MPI sees host
/// memory only. Buffers are kept from call to call, and those on the device come from `resource`.
template <int Dim, class ExecutionSpace>
class HaloExchange {
 public:
  HaloExchange(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource)
      : memory_{exec, resource, {}} {}

  void release() { *this = HaloExchange(memory_.exec, memory_.resource); }

  void begin(std::shared_ptr<HaloRoutes<Dim> const> const& routes) {
    fields_ = 0;
    name_ = formulas_ = 0;
    traffic_ = {};
    if (routes == routes_) return;
    routes_ = nullptr;
    upload(boxes_out_, routes->out.boxes);
    upload(boxes_in_, routes->in.boxes);
    routes_ = routes;
  }

  /// The fields that follow belong to this attribute. Ranks match them by that, whatever its place in the
  /// call.
  void name_next(std::string const& name) { name_ = Digest(name).hash(); }

  /// Starts packing `field`, and returns it as it is read once `finish` is done. What is analytic is not
  /// sent.
  template <class Field, class Domain>
  auto add(Field const& field, Domain const& own_blocks, Reach reach) {
    if constexpr (has_identity<Field>) formulas_ += Digest(name_, field.identity()).hash();
    if constexpr (has_analytic_part<Field>) {
      return add_parts(field, own_blocks, reach);
    } else {
      return add_stored(reader_for<ExecutionSpace>(field, own_blocks), reach);
    }
  }

  /// Equal on two ranks if their messages fit each other.
  [[nodiscard]] Digest digest() const {
    Digest all;
    for (std::size_t const n : in_order_of_names()) {
      all.add(Digest(slots_[n].name, slots_[n].sample_bytes, slots_[n].kind, slots_[n].reach).hash());
    }
    return all;
  }

  /// Of the formulas among the fields, with their parameters.
  [[nodiscard]] Digest formulas_digest() const { return Digest(formulas_); }

  /// Every rank must be known to get here, with the same `digest`.
  void finish(MPI_Comm comm) {
    if (routes_->in.messages.empty() && routes_->out.messages.empty()) return;
    requests_.clear();
    std::vector<std::size_t> const order = in_order_of_names();
    for (std::size_t const n : order) post(MPI_Irecv, routes_->in, slots_[n], slots_[n].inbox, comm);
    std::size_t const receives = requests_.size();
    memory_.exec.fence("isoblock::mpi::pack_halos");
    for (std::size_t const n : order) {
      post(MPI_Isend, routes_->out, slots_[n], slots_[n].outbox, comm);
      traffic_.bytes_sent += slots_[n].bytes(routes_->out);
    }
    traffic_.messages_sent = static_cast<std::int64_t>(requests_.size() - receives);
    check_mpi(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
    if constexpr (!is_on_host) {
      for (std::size_t n = 0; n < fields_; ++n) {
        Slot const& slot = slots_[n];
        copy_memory<MemorySpace, MailSpace>(memory_.exec, slot.on_device.data(), slot.inbox.data(),
                                            static_cast<std::size_t>(slot.bytes(routes_->in)));
      }
    }
  }

  [[nodiscard]] mpi::Traffic traffic() const {
    mpi::Traffic last = traffic_;
    last.bytes_held = memory_.statistics.bytes_held;
    return last;
  }

 private:
  using MemorySpace = typename ExecutionSpace::memory_space;
  static constexpr bool is_on_host = std::is_same_v<MemorySpace, Kokkos::HostSpace>;
  /// A device packs straight into pinned memory.
  using MailSpace = std::conditional_t<is_on_host, Kokkos::HostSpace, Kokkos::SharedHostPinnedSpace>;
  using Store = Storage<ExecutionSpace>;

  /// The buffers of one field.
  struct Slot {
    Store outbox{"mpi::halos"};
    Store inbox{"mpi::halos"};
    Store on_device{"mpi::halos"};
    std::uint64_t name = 0;
    std::int64_t sample_bytes = 0;
    ValueFormat::Kind kind{};
    Reach reach{};

    [[nodiscard]] std::int64_t bytes(Route<Dim> const& route) const {
      return route.extent(reach).samples * sample_bytes;
    }
  };

  /// The slots in use. Messages between two ranks are matched by the order in which they are posted.
  [[nodiscard]] std::vector<std::size_t> in_order_of_names() const {
    std::vector<std::size_t> order(fields_);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return std::pair(slots_[a].name, a) < std::pair(slots_[b].name, b);
    });
    return order;
  }

  void upload(Store& to, std::vector<PackedBox<Dim>> const& boxes) {
    if (boxes.empty()) return;
    auto const count = static_cast<std::int64_t>(boxes.size());
    analysis::upload(memory_.exec, to.template take<PackedBox<Dim>>(memory_, count), boxes);
  }

  template <class Real, class Functor, class Domain>
  static Analytic<Real, Functor> add_parts(Analytic<Real, Functor> const& field, Domain const& /*unused*/,
                                           Reach /*unused*/) {
    return field;
  }

  template <class Field, class Mask, class Domain>
  auto add_parts(Masked<Field, Mask> const& parts, Domain const& own_blocks, Reach reach) {
    auto const field = add(parts.field, own_blocks, reach);
    return masked(field, add(parts.mask, own_blocks, reach));
  }

  template <class Field, class Domain, std::enable_if_t<has_parts<Field>, int> = 0>
  auto add_parts(Field const& field, Domain const& own_blocks, Reach reach) {
    return field.with_parts([&](auto const& part) { return add(part, own_blocks, reach); });
  }

  template <class Reader>
  WithHalos<Dim, Reader> add_stored(Reader const& reader, Reach reach) {
    using Sample = Sent<Reader>;
    if (fields_ == slots_.size()) slots_.emplace_back();
    Slot& slot = slots_[fields_++];
    slot.name = name_;
    slot.sample_bytes = sizeof(Sample);
    slot.kind = format_of<Sample>().kind;
    slot.reach = reach;
    char* const packed = slot.outbox.template take<char, MailSpace>(memory_, slot.bytes(routes_->out));
    char const* received = slot.inbox.template take<char, MailSpace>(memory_, slot.bytes(routes_->in));
    if constexpr (!is_on_host)
      received = slot.on_device.template take<char>(memory_, slot.bytes(routes_->in));
    auto const& leaving = routes_->out.extent(reach);
    analysis::for_each(memory_.exec, "isoblock::mpi::pack_halos", leaving.samples,
                       PackHalos<Dim, Reader>{reader, boxes_of(boxes_out_), static_cast<int>(leaving.boxes),
                                              reinterpret_cast<Sample*>(packed)});
    return {reader, routes_->own_blocks, boxes_of(boxes_in_), reinterpret_cast<Sample const*>(received)};
  }

  static PackedBox<Dim> const* boxes_of(Store const& store) {
    return static_cast<PackedBox<Dim> const*>(store.data());
  }

  template <class Start>
  void post(Start start, Route<Dim> const& route, Slot const& slot, Store const& buffer, MPI_Comm comm) {
    constexpr int tag = 4;
    constexpr std::int64_t most_bytes = 1 << 30;  // MPI counts in int
    for (std::size_t n = 0; n < route.extent(slot.reach).messages; ++n) {
      auto const& message = route.messages[n];
      std::int64_t const end = message.end * slot.sample_bytes;
      for (std::int64_t at = message.begin * slot.sample_bytes; at < end; at += most_bytes) {
        check_mpi(start(static_cast<char*>(buffer.data()) + at,
                        static_cast<int>(std::min(most_bytes, end - at)), MPI_BYTE, message.partner, tag,
                        comm, &requests_.emplace_back()));
      }
    }
  }

  Memory<ExecutionSpace> memory_;
  std::shared_ptr<HaloRoutes<Dim> const> routes_;  ///< Whose boxes are on the device.
  Store boxes_out_{"mpi::halo_boxes"};
  Store boxes_in_{"mpi::halo_boxes"};
  std::vector<Slot> slots_;
  std::size_t fields_ = 0;
  std::uint64_t name_ = 0;
  std::uint64_t formulas_ = 0;
  std::vector<MPI_Request> requests_;
  mpi::Traffic traffic_;
};

}  // namespace isoblock::detail
