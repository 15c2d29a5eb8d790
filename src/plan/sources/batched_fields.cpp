#include "batched_fields.hpp"

namespace isoblock::plan {
namespace {

class BatchedFields final : public OpenFields {
 public:
  BatchedFields(std::unique_ptr<OpenFields> whole, std::string const& letters) : whole_(std::move(whole)) {
    Description const& all = whole_->about;
    about = all;
    about.axes.clear();
    about.axis_scales = Description().axis_scales;
    about.is_flat_array = false;
    for (std::size_t a = 0; a < all.axes.size(); ++a) {
      if (contains(letters, "xyz"[a])) {
        counted_.push_back(a);
        about.scales.push_back({"batch_" + all.axis_scales[a].name, all.axis_scales[a].units});
        std::vector<double>& positions = positions_.emplace_back();
        for (std::int64_t n = 0; n < all.axes[a].count; ++n) positions.push_back(all.axes[a].position(n));
      } else {
        about.middle[kept_.size()] = all.middle[a];
        about.axis_scales[kept_.size()] = all.axis_scales[a];
        about.axes.push_back(all.axes[a]);
        kept_.push_back(a);
      }
    }
    about.finest_cells = about.axes;
    std::string const& unit = about.axis_scales[0].units;
    if (kept_.size() == 1 || about.axis_scales[1].units == unit) about.length_unit = unit;
  }

  void for_each_part(std::function<void(Part const&)> const& visit) override {
    whole_->for_each_part([&](Part const& part) {
      if (!part.is_whole)
        refuse(
            "option batch needs the whole array on one rank at once; raise option memory, or take an option "
            "slice");
      std::vector<runtime::Axis> axes;
      std::vector<std::int64_t> counts;
      for (std::size_t const a : kept_) axes.push_back(part.domain.description().axes[a]);
      for (std::size_t const a : counted_) counts.push_back(whole_->about.axes[a].count);
      std::size_t const quantities = whole_->about.scales.size();
      auto const field = [&](std::size_t n) {
        return n < quantities ? regrouped(part.field(n)) : position(n - quantities);
      };
      visit({runtime::Domain(about.exec, axes).batch(counts), field, true});
    });
  }

  [[nodiscard]] std::optional<runtime::Domain> wrapping() const override { return std::nullopt; }
  [[nodiscard]] io::FiniteRange range() const override { return whole_->range(); }
  runtime::Field thinned(io::SampleBox const& /*box*/) override {
    throw std::logic_error("isoblock: a batch is not drawn over its field");
  }

 private:
  [[nodiscard]] runtime::Field regrouped(runtime::Field field) const {  // NOLINT(misc-no-recursion): once
    if (field.formula) {
      auto const inputs = std::make_shared<std::vector<runtime::Field>>();
      for (runtime::Field const& input : *field.inputs) inputs->push_back(regrouped(input));
      field.inputs = inputs;
      return field;
    }
    runtime::Samples const all = field.arrays.front();
    runtime::Samples& array = field.arrays.front() = {all.data};
    for (std::size_t n = 0; n < kept_.size(); ++n) {
      array.extents[n] = all.extents[kept_[n]];
      array.strides[n] = all.strides[kept_[n]];
    }
    for (std::size_t n = 0; n < counted_.size(); ++n) array.batch_strides[n] = all.strides[counted_[n]];
    return field;
  }

  [[nodiscard]] runtime::Field position(std::size_t batch_axis) const {
    runtime::Samples array{positions_[batch_axis].data()};
    for (std::size_t n = 0; n < kept_.size(); ++n) array.extents[n] = about.axes[n].count;
    array.batch_strides[batch_axis] = 1;
    return {io::Number::float64, runtime::Space::host, {array}};
  }

  std::unique_ptr<OpenFields> whole_;
  std::vector<std::size_t> kept_;
  std::vector<std::size_t> counted_;
  std::vector<std::vector<double>> positions_;  ///< Along each of those.
};

}  // namespace

std::unique_ptr<OpenFields> batched(std::unique_ptr<OpenFields> whole, Value const& letters,
                                    Request const& request) {
  std::string const axes = std::string("xyz").substr(0, whole->about.axes.size());
  auto const is_named = [&](char axis) { return contains(letters.word, axis); };
  auto const named = static_cast<std::size_t>(std::count_if(axes.begin(), axes.end(), is_named));
  if (named == 0 || named == axes.size() || letters.word.find_first_not_of(axes + ", ") != std::string::npos)
    refuse_at(letters.place, "option batch must be some of the letters ", axes, ", but not all, and is '",
              letters.word, "'");
  if (!whole->about.is_flat_array || request.counts_cells)
    refuse_at(letters.place,
              "option batch needs one array on straight axes, and no bodies; option index_space straightens "
              "a curved grid");
  for (Quantity const& quantity : request.quantities) {
    if (quantity.formula && quantity.formula->dimension() > 0)
      refuse_at(letters.place, "option batch renames the axes, so a formula cannot use x, y or z");
  }
  return std::make_unique<BatchedFields>(std::move(whole), letters.word);
}

}  // namespace isoblock::plan
