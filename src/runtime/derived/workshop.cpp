#include "workshop.hpp"

#include "../readers.hpp"

#include <isoblock/detail/backend/device.hpp>

#include <atomic>

namespace isoblock::runtime {
namespace {

using derived::Holder;

/// Takes the list, and waits.
template <class T>
std::shared_ptr<void> moved_to(Execution const& exec, std::vector<T>& given) {
  std::vector<T> const list = std::exchange(given, {});
  std::shared_ptr<void> memory = allocate(exec.space, list.size() * sizeof(T));
  if (memory)
    with_space(exec, [&](auto const& space) {
      detail::analysis::upload(space, static_cast<T*>(memory.get()), list);
    });
  return memory;
}

/// The samples that a block's array must hold, with all its valid ghosts.
derived::Box held_by(derived::Layout const& layout, Holder const& holder) {
  DomainDescription const& about = layout.domain.description();
  return layout.grown(holder.samples, about.blocks ? about.layout.valid_ghosts : 0);
}

void require_holds(derived::Layout const& layout, Field const& field, std::string const& name) {
  require(layout.domain.problem_count() == 0, "field must not be staggered in a batch");
  require(field.arrays.size() == layout.holders.size(),
          "field must have one array for a grid, or one for each block");
  bool const has_blocks = layout.domain.description().blocks.has_value();
  std::string const subject = name.empty() ? "isoblock: field" : "isoblock: field '" + name + "'";
  for (int a = layout.dimension; a < 3; ++a) {
    if (field.staggered[a])
      throw std::invalid_argument(subject + " is staggered along " + "xyz"[a] + ", which the domain lacks");
  }
  for (std::size_t n = 0; n < field.arrays.size(); ++n) {
    derived::Box const held = held_by(layout, layout.holders[n]);
    Samples const& array = field.arrays[n];
    for (int a = 0; a < layout.dimension; ++a) {
      std::int64_t const lower = has_blocks ? array.lower[a] : held.begin[a];
      std::int64_t const needed = held.end[a] - lower + (field.staggered[a] ? 1 : 0);
      require(lower <= held.begin[a], "arrays must hold their blocks and the valid ghosts");
      if (has_blocks ? array.extents[a] >= needed : array.extents[a] == needed) continue;
      throw std::invalid_argument(subject + " has " + std::to_string(array.extents[a]) + " values along " +
                                  "xyz"[a] + ", but " + (has_blocks ? "its block" : "the grid") + " needs " +
                                  std::to_string(needed) + (field.staggered[a] ? ", one for each face" : ""));
    }
  }
}

Field with_three_axes(Field field, int dimension) {
  for (Samples& array : field.arrays) {
    for (int a = dimension; a < 3; ++a) std::tie(array.extents[a], array.strides[a]) = std::pair(1, 0);
  }
  return field;
}

}  // namespace

void Deriver::Workshop::begin(Domain const& domain) {
  tables_used_ = readers_used_ = 0;
  if (footing_ && footing_->is_of(domain)) return;
  plans_.clear();
  footing_ = derived::Footing::of(domain);
}

derived::Plan const& Deriver::Workshop::plan_for(derived::Layout& layout, derived::Needs const& needs) {
  static std::atomic<std::int64_t> last_serial{0};
  auto const known = plans_.find(needs);
  double const serial = known != plans_.end() ? known->second.serial : 0;
  // Ranks may differ in their needs, and each plan serves the others' that were made with it.
  std::array<double, 3> serials{serial, -serial, static_cast<double>(last_serial + 1)};
#ifdef ISOBLOCK_HAS_MPI
  if (detail::Collective* const ranks = needs.neighbours ? ranks_of(layout.domain) : nullptr)
    ranks->maximise(serials);
#endif
  if (serials[0] > 0 && serials[0] == -serials[1]) return known->second;
  last_serial = static_cast<std::int64_t>(serials[2]);
  plans_.erase(needs);
  int const threads = with_space(exec, [](auto const& space) {
    return detail::is_device<std::decay_t<decltype(space)>> ? 0 : detail::core_count(space);
  });
  derived::Schedule schedule = derived::schedule_for(layout, needs, threads);
  derived::Plan plan{{},
                     moved_to(exec, schedule.jobs),
                     moved_to(exec, schedule.resamplings),
                     moved_to(exec, schedule.spacings),
                     moved_to(exec, schedule.links),
                     serials[2]};
  plan.schedule = std::move(schedule);
  return plans_[needs] = std::move(plan);
}

derived::Input Deriver::Workshop::input(derived::Layout const& layout, Field const& field,
                                        std::string const& name) {
  require_holds(layout, field, name);
  // With thousands of blocks, each copy of their list takes a share of a GPU's whole call.
  std::vector<Samples> copies;
  bool const is_in_reach = layout.dimension == 3 && (on_host(exec.space) || field.memory == Space::device);
  with_space(exec, [&](auto const& space) {
    using Typed = Readers<3, std::decay_t<decltype(space)>>;
    if (is_in_reach) return Typed::require_stored(field, layout.holders.size());
    if (readers_.size() == readers_used_) readers_.push_back(std::make_shared<Typed>(space));
    copies = static_cast<Typed*>(readers_[readers_used_++].get())
                 ->reachable(with_three_axes(field, layout.dimension), layout.holders.size(), 1);
  });
  auto const number_bytes = static_cast<std::int64_t>(detail::bytes_of(field.type));
  derived::Input made{{field.type, field.memory, {}}, {}, {nullptr, nullptr, field.type}};
  if (field.type >= io::Number::int32 && field.type < io::Number::float32) made.field.arrays = field.arrays;
  made.field.staggered = field.staggered;
  made.field.owner = field.owner;
  made.starts.reserve(field.arrays.size());
  bool const has_blocks = layout.domain.description().blocks.has_value();
  for (Samples const& array : is_in_reach ? field.arrays : copies) {
    derived::Box const& samples = layout.holders[made.starts.size()].samples;
    derived::Bytes start{const_cast<char*>(static_cast<char const*>(array.data)), {}};
    for (int a = 0; a < layout.dimension; ++a) {
      start.strides[a] = array.strides[a] * (is_in_reach ? number_bytes : 1);
      if (has_blocks) start.first += (samples.begin[a] - array.lower[a]) * start.strides[a];
    }
    made.starts.push_back(start);
  }
  made.operand.arrays = uploaded(made.starts);
  for (int a = 0; a < 3; ++a) made.operand.staggered |= field.staggered[a] ? 1 << a : 0;
  return made;
}

Field Deriver::Workshop::new_field(derived::Layout const& layout, io::Number real,
                                   std::array<int, 3> const& order, bool is_result) {
  std::size_t const number_bytes = detail::bytes_of(real);
  std::size_t bytes = 0;
  for (Holder const& holder : layout.holders) bytes += held_by(layout, holder).size() * number_bytes;
  Result own;
  auto const unheld = std::find_if(results_.begin(), results_.end(),
                                   [](Result const& some) { return some.memory.use_count() <= 1; });
  Result& room = !is_result ? own : unheld != results_.end() ? *unheld : results_.emplace_back();
  if (bytes > room.bytes) {
    room = {};
    room = {allocate(exec.space, bytes), bytes};
  }
  auto const* next = static_cast<char const*>(room.memory.get());
  Field field{real, exec.space, {}};
  field.owner = room.memory;
  field.arrays.reserve(layout.holders.size());
  for (Holder const& holder : layout.holders) {
    derived::Box const held = held_by(layout, holder);
    Samples& array = field.arrays.emplace_back(Samples{next});
    std::int64_t stride = 1;
    for (int const a : order) {
      array.extents[a] = held.end[a] - held.begin[a];
      array.strides[a] = std::exchange(stride, stride * array.extents[a]);
      array.lower[a] = held.begin[a];
    }
    next += stride * number_bytes;
  }
  return field;
}

derived::Marks Deriver::Workshop::new_marks(bool as_one) {
  constexpr int size = 1 << 15;
  if (!marks_) {
    std::vector<std::uint32_t> none(1 + size);
    marks_ = moved_to(exec, none);
  }
  return {static_cast<std::uint32_t*>(marks_.get()) + (as_one ? size : 0), as_one ? 1 : size, ++stamp_};
}

bool Deriver::Workshop::is_set(derived::Marks const& marks) const {
  return with_space(exec,
                    [&](auto const& space) { return download(space, marks.words, 1)[0] == marks.stamp; });
}

char const* Deriver::Workshop::exchange([[maybe_unused]] Domain const& domain,
                                        [[maybe_unused]] derived::Schedule const& schedule,
                                        [[maybe_unused]] int planes,
                                        [[maybe_unused]] std::size_t number_bytes) {
#ifdef ISOBLOCK_HAS_MPI
  detail::Collective* const ranks = ranks_of(domain);
  if (ranks == nullptr) return nullptr;
  return with_space(exec, [&](auto const& space) {
    std::vector<char> const sent =
        download(space, outbox(0), static_cast<std::int64_t>(planes * schedule.sent_total * number_bytes));
    detail::Mail<char> outgoing;
    char const* next = sent.data();
    for (int plane = 0; plane < planes; ++plane) {
      for (auto const& [other, count] : schedule.sent) {
        outgoing[other].insert(outgoing[other].end(), next, next + count * number_bytes);
        next += count * number_bytes;
      }
    }
    detail::Mail<char> const incoming = ranks->exchange(outgoing);
    std::vector<char> received;
    for (int plane = 0; plane < planes; ++plane) {
      for (auto const& from : incoming) {
        std::size_t const bytes = from.second.size() / planes;
        received.insert(received.end(), from.second.data() + plane * bytes,
                        from.second.data() + (plane + 1) * bytes);
      }
    }
    require(received.size() == planes * schedule.received_total * number_bytes,
            "formulas must be the same on every rank, with the same parameters");
    char* const inbox = inbox_.take(exec.space, received.size());
    if (!received.empty()) detail::analysis::upload(space, inbox, received);
    return inbox;
  });
#else
  return nullptr;
#endif
}

}  // namespace isoblock::runtime
