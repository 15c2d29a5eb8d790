#pragma once

#include <isoblock/detail/domain/domain.hpp>
#include <isoblock/detail/passes/seam_scratch.hpp>
#include <isoblock/detail/support/carver.hpp>
#include <isoblock/detail/support/copy.hpp>
#include <isoblock/detail/support/storage.hpp>

namespace isoblock::detail {

inline RowType const byte_row{1, {}, "bytes"};

/// What kernels look up on the device, and that changes only with the domain: the cases, and a plan of
/// blocks.
template <int Dim, class ExecutionSpace>
class Tables {
 public:
  static std::size_t bytes_for(Layout<Dim> const& layout) {
    Parts unused;
    return sizeof(Constants) + (layout.plan ? carve(*layout.plan, unused, nullptr) : 0);
  }

  [[nodiscard]] std::size_t bytes_held() const {
    return case_storage_.bytes_held() + plan_storage_.bytes_held();
  }

  [[nodiscard]] bool are_for(Layout<Dim> const& layout) const {
    return layout.plan == host_plan_ && case_key_ == case_key(layout);
  }

  /// Starts the copies. The instance must be idle. With `tightly`, it holds no more than `bytes_for(layout)`.
  void upload(Memory<ExecutionSpace>& memory, Layout<Dim> const& layout, bool tightly) {
    if (layout.plan != host_plan_) upload_plan(memory, layout, tightly);
    if (case_key_ == case_key(layout)) return;
    case_key_ = no_key;
    case_storage_.template fit<Bytes>(memory, sizeof(Constants), byte_row);
    fill_case_table<Dim>(host_constants_.cases, layout.order, layout.footprint.mirrored);
    copy(memory, constants(), &host_constants_, 1);
    case_key_ = case_key(layout);
  }

  void release(Memory<ExecutionSpace>& memory) {
    case_storage_.release(memory);
    case_key_ = no_key;
    upload_plan(memory, {}, true);
  }

  [[nodiscard]] CaseTable<Dim> const* cases() const { return &constants()->cases; }
  /// It is kept here, since it must outlast a call and the scratch need not.
  [[nodiscard]] std::uint64_t* parking_cursor() const { return &constants()->parking_cursor; }
  [[nodiscard]] PlanOnDevice<Dim> const& plan() const { return parts_.locator.blocks.plan; }

  /// With no memory of its own yet.
  [[nodiscard]] SeamScratch<Dim> seams() const { return {parts_.locator_on_device, parts_.seam_cases}; }

 private:
  using MemorySpace = typename ExecutionSpace::memory_space;
  using Bytes = Kokkos::View<std::byte*, MemorySpace>;
  static constexpr int no_key = -1;

  struct Constants {
    CaseTable<Dim> cases;
    std::uint64_t parking_cursor;
  };

  [[nodiscard]] Constants* constants() const { return static_cast<Constants*>(case_storage_.data()); }

  static int case_key(Layout<Dim> const& layout) {
    return 2 * layout.order.key() + (layout.footprint.mirrored ? 1 : 0);
  }

  /// Where the parts of a plan are on the device.
  struct Parts {
    SeamLocator<Dim> locator;
    SeamLocator<Dim> const* locator_on_device = nullptr;
    SeamCase const* seam_cases = nullptr;
  };

  /// Calls `visit(pointer on the device, pointer on the host, count)`.
  template <class Visit>
  static void for_each_part(Plan<Dim> const& plan, Parts& parts, Visit const& visit) {
    auto const visit_list = [&](auto*& part, auto const& values) {
      visit(part, values.data(), values.size());
    };
    SeamLocator<Dim>& locator = parts.locator;
    visit_list(locator.blocks.plan.records, plan.records);
    visit_list(locator.blocks.plan.owned_cells, plan.owned_cells);
    visit_list(locator.blocks.plan.tile_bins, plan.tile_bins);
    visit_list(locator.blocks.plan.bins, plan.bins);
    if (!plan.seams) return;
    static std::vector<SeamCase> const seam_cases = derive_seam_cases(Dim);
    visit_list(parts.seam_cases, seam_cases);
    visit_list(locator.tiles.slots, plan.tile_slots);
    visit_list(locator.boxes, plan.seams->boxes);
    visit_list(locator.skins.entries, plan.seams->skins);
    visit_list(locator.skins.directory, plan.seams->skin_directory);
    visit_list(locator.patches.entries, plan.seams->patches);
    visit_list(locator.patches.directory, plan.seams->patch_directory);
    visit(parts.locator_on_device, &locator, 1);
  }

  static std::size_t carve(Plan<Dim> const& plan, Parts& parts, void* base) {
    Carver carver(base);
    for_each_part(plan, parts, [&](auto*& part, auto const* /*unused*/, std::size_t count) {
      carver.take(part, static_cast<std::int64_t>(count));
    });
    return carver.used();
  }

  void upload_plan(Memory<ExecutionSpace>& memory, Layout<Dim> const& layout, bool tightly) {
    host_plan_.reset();
    parts_ = {};
    if (!layout.plan) return plan_storage_.release(memory);
    Plan<Dim> const& plan = *layout.plan;
    auto const bytes = static_cast<std::int64_t>(carve(plan, parts_, nullptr));
    plan_storage_.template fit<Bytes>(memory, bytes, byte_row,
                                      tightly ? bytes : std::numeric_limits<std::int64_t>::max());
    carve(plan, parts_, plan_storage_.data());
    if (plan.seams) {
      SeamLocator<Dim>& locator = parts_.locator;
      locator.finest_sheet = plan.records.back().sheet;
      for (int n = 0; n <= locator.finest_sheet; ++n)
        locator.widths[n] = LeafWidth::of(layout.lattice.refinement(n));
      locator.lattice = layout.lattice;
      locator.order = layout.order;
      locator.tiles.records = locator.blocks.plan.records;
      locator.tiles.mask = static_cast<std::uint32_t>(plan.tile_slots.size() - 1);
    }
    for_each_part(plan, parts_, [&](auto const* to, auto const* from, std::size_t count) {
      copy(memory, to, from, count);
    });
    host_plan_ = layout.plan;
  }

  template <class T>
  static void copy(Memory<ExecutionSpace>& memory, T const* to, T const* from, std::size_t count) {
    copy_memory<MemorySpace, Kokkos::HostSpace>(memory.exec, const_cast<T*>(to), from, count * sizeof(T));
  }

  Storage<ExecutionSpace> case_storage_{"cases"};
  Constants host_constants_{};
  int case_key_ = no_key;
  Storage<ExecutionSpace> plan_storage_{"plan"};
  std::shared_ptr<Plan<Dim> const> host_plan_;
  Parts parts_;
};

}  // namespace isoblock::detail
