#pragma once

#include "../ranks.hpp"
#include "held_samples.hpp"
#include "partition.hpp"

namespace isoblock::plan {

/// A stored array of an open file.
struct Input {
  std::int64_t sample_bytes;
  bool reads_concurrently;
  /// Reads part of one of the grid's boxes.
  std::function<void(std::size_t box, io::SampleBox const& part, io::SampleData&)> read;
  std::optional<io::FieldReader>
      mappable{};  ///< If set, a part may be mapped from it in place of being read.
};

/// What a process has for working through files.
struct Resources {
  runtime::Execution exec;
  std::optional<double> memory{};  ///< Bytes.
  /// Where no `memory` is given, what one process that works on the host may take, if that is above the
  /// default.
  double spare_memory = 0;
  bool maps_files = false;  ///< The program handles the SIGBUS of a mapped file that is cut off.
  Ranks ranks{};
  int cores = 1;  ///< That it has to itself.
  /// Called once reading is under way, since a GPU takes a good part of a second to start.
  std::function<void()> start_kokkos = [] {};
  /// Called before each part, and with `done == count` at the end.
  std::function<void(std::int64_t done, std::int64_t count)> show_progress = [](std::int64_t, std::int64_t) {
  };
};

/// Quantities on a `BoxGrid`, which are read region by region.
class StoredFields final : public OpenFields {
 public:
  /// For each cutting, the samples of each input of one quantity.
  using Reading = std::vector<std::vector<HeldSamples>>;

  /// `inputs` has one for each stored name of each quantity.
  StoredFields(BoxGrid grid, Request request, std::vector<std::vector<Input>> inputs, Resources resources);

  void for_each_part(std::function<void(Part const&)> const& visit) override;
  [[nodiscard]] std::optional<runtime::Domain> wrapping() const override;
  [[nodiscard]] io::FiniteRange range() const override;
  runtime::Field thinned(io::SampleBox const& box) override;

  [[nodiscard]] BoxGrid const& grid() const { return grid_; }
  /// Reuses the memory of `reading`. It may be called on any thread.
  void read(std::size_t quantity, std::vector<Cutting> const& cuttings, Reading& reading) const;
  /// A quantity on `cuttings`, each of which lies in one of those that were `read`.
  [[nodiscard]] runtime::Field field(std::size_t quantity, std::vector<Cutting> const& cuttings,
                                     std::vector<Cutting> const& read, Reading const& reading) const;

 private:
  [[nodiscard]] Partition::Sizes sizes() const;
  [[nodiscard]] double vertices_in(std::vector<Cutting> const& cuttings, Reading const& reading) const;

  BoxGrid grid_;
  Request request_;
  std::vector<std::vector<Input>> inputs_;
  Resources resources_;
  Partition partition_;
  std::int64_t first_region_;  ///< This rank's are from here to before `end_region_`.
  std::int64_t end_region_;
  std::vector<io::SampleData> thinned_;
  runtime::Field thinned_field_;  ///< Keeps the values that were derived from those.
};

/// Sets what the description says of the grid's shape and place.
void describe(BoxGrid const& grid, Description& about);
/// Sets the axes' names and units too, and adds the reader's remarks.
void describe(io::FieldReader const& field, Description& about);

}  // namespace isoblock::plan
