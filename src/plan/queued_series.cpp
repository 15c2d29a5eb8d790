#include "queued_series.hpp"

#include "../io/write/series_step.hpp"

namespace isoblock::plan {
namespace {

class SeriesWriting final : public Writing {
 public:
  explicit SeriesWriting(std::string const& path) : index(std::filesystem::absolute(path)) {
    uses_hdf5 = index.is_hdf5();
  }

  void compress() override { piece->compress(); }

  void lay_out() override {
    piece->lay_out();
    if (!receipts.empty()) listing_.emplace(index, step, time, receipts, detail::LaterSteps::leave);
  }

  void store() override {
    piece->store();
    piece.reset();
  }

  [[nodiscard]] Progress others() const override {
    return listing_ ? listing_->progress() : Progress{true, 0};
  }

  void conclude() override {
    if (listing_) warnings = listing_->store();
  }

  detail::SeriesIndex index;
  std::int64_t step = 0;
  double time = 0;
  std::optional<detail::SeriesPiece> piece;
  std::vector<std::string> receipts;  ///< On the first rank, which lists the step.

 private:
  std::optional<detail::SeriesListing> listing_;
};

}  // namespace

void QueuedSeries::open(std::string const& path) {
  next_step_ = detail::first_free_step(detail::SeriesIndex(path));
}

void QueuedSeries::append(std::string const& path, Occasion const& occasion, Ranks const& holders,
                          runtime::Mesh const& mesh) {
  std::unique_ptr<SeriesWriting> writing;
  holders.together([&] {
    writing = std::make_unique<SeriesWriting>(path);
    writing->time = *occasion.moment.time;
    io::MeshData data = occasion.queue->copy_of(mesh, *writing);
    std::vector<std::uint64_t> agreed{static_cast<std::uint64_t>(next_step_), 0};
    for (std::uint64_t const mask : holders.collect(std::vector{detail::arrays_beyond_float(data)}))
      agreed[1] |= mask;
    holders.share(agreed);
    writing->step = static_cast<std::int64_t>(agreed[0]);
    detail::round_arrays(data, agreed[1]);
    writing->piece.emplace(writing->index, writing->step, holders.rank(), std::move(data));
    writing->receipts = holders.collect(std::vector{writing->piece->receipt()});
  });
  ++next_step_;
  occasion.queue->add(std::move(writing));
}

}  // namespace isoblock::plan
