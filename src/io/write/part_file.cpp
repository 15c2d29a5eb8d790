// A signal handler can take no lock, and may run on any thread at any moment. So the names are kept in a list
// that only grows, and an atomic state says who may use each of its slots.

#include "part_file.hpp"

#include "output_file.hpp"

#include <unistd.h>

#include <atomic>
#include <random>

namespace isoblock::detail {

struct PartFile::Slot {
  /// A slot that a handler has claimed is never used again, since the handler may still be reading it.
  enum class State { vacant, filling, in_use, claimed };

  std::atomic<State> state{State::filling};
  pid_t process = 0;  ///< A forked child must leave its parent's files alone.
  std::string path;
  Slot* next = nullptr;

  bool change(State from, State to) { return state.compare_exchange_strong(from, to); }
};

namespace {

using PartSlot = PartFile::Slot;

std::atomic<PartSlot*> first_part_slot{nullptr};

PartSlot* take_part_slot() {
  for (PartSlot* slot = first_part_slot; slot != nullptr; slot = slot->next) {
    if (slot->change(PartSlot::State::vacant, PartSlot::State::filling)) return slot;
  }
  auto* const slot = new PartSlot;
  slot->next = first_part_slot;
  while (!first_part_slot.compare_exchange_weak(slot->next, slot)) continue;
  return slot;
}

}  // namespace

PartFile::PartFile(std::filesystem::path const& target) {
  std::random_device random;  // Processes on several machines may share the folder.
  path_ =
      target.parent_path() / (".isoblock-" + std::to_string(random()) + std::to_string(random()) + ".part");
  slot_ = take_part_slot();
  slot_->process = ::getpid();
  slot_->path = path_;
  slot_->state = Slot::State::in_use;
}

PartFile::~PartFile() {
  if (slot_ != nullptr) ::unlink(path_.c_str());
  release();
}

void PartFile::release() {
  if (slot_ != nullptr) slot_->change(Slot::State::in_use, Slot::State::vacant);
  slot_ = nullptr;
}

}  // namespace isoblock::detail

void isoblock::io::remove_staged_files() noexcept {
  using State = detail::PartSlot::State;
  int const callers_error = errno;
  for (detail::PartSlot* slot = detail::first_part_slot; slot != nullptr; slot = slot->next) {
    slot->change(State::in_use, State::claimed);
    // Also one that another handler has claimed: this one may end the process first.
    if (slot->state == State::claimed && slot->process == ::getpid()) ::unlink(slot->path.c_str());
  }
  errno = callers_error;
}
