#include "published.hpp"

#include "../steps/precision.hpp"

#include <isoblock/detail/support/ghost_nodes.hpp>
#include <isoblock/runtime/curvilinear.hpp>

#include <cmath>

namespace isoblock::plan {
namespace {

class PublishedFields final : public OpenFields {
 public:
  PublishedFields(runtime::Domain domain, std::vector<runtime::Field> fields)
      : domain_(std::move(domain)), fields_(std::move(fields)) {}

  void for_each_part(std::function<void(Part const&)> const& visit) override {
    visit({domain_, [this](std::size_t quantity) { return fields_[quantity]; }, !about.is_spread});
  }

  [[nodiscard]] std::optional<runtime::Domain> wrapping() const override {
    if (!about.is_spread) return domain_;
    auto const& [exec, axes, blocks, layout, map, batch] = domain_.description();
    return runtime::Domain(exec, axes, {}, layout).mapped(map);
  }

  runtime::Field thinned(io::SampleBox const& box) override {
    auto const thin = [&box](runtime::Field field) {
      for (runtime::Samples& array : field.arrays) {
        array.extents = box.count;
        for (std::size_t a = 0; a < 3; ++a) array.strides[a] *= box.step[a];
      }
      return field;
    };
    runtime::Field const own = deriver_.stored(domain_, fields_.front());
    if (!own.formula) return thin(own);
    std::vector<runtime::Field> inputs(own.inputs->size());
    std::transform(own.inputs->begin(), own.inputs->end(), inputs.begin(), thin);
    return runtime::formula_field(*own.formula, inputs);
  }

 private:
  runtime::Domain domain_;
  std::vector<runtime::Field> fields_;
  runtime::Deriver deriver_;
};

}  // namespace

int survey_blocks(runtime::DomainDescription const& domain, Ranks const& ranks) {
  if (!domain.blocks) return 0;
  auto const dimension = static_cast<int>(domain.axes.size());
  int finest = 0;
  detail::BlockReach reach;
  for (runtime::Block const& block : *domain.blocks) {
    finest = std::max(finest, block.level);
    reach.add(block, dimension, domain.layout.refinement_ratio);
  }
  for (detail::BlockReach const& other : ranks.collect(std::vector{reach})) reach.add(other);
  ranks.on_first([&] {
    for (int a = 0; a < dimension; ++a) {
      if (!domain.axes[a].nodes.empty()) reach.refuse_ghosts(a, domain.axes[a].count);
    }
  });
  return static_cast<int>(ranks.greatest(finest));
}

Description describe(runtime::Domain const& domain, int finest_level) {
  runtime::DomainDescription const& given = domain.description();
  Description about;
  about.exec = given.exec;
  about.is_flat_array = !given.blocks && given.map == runtime::Map::none && domain.nodes() == nullptr;
  double const refinement = std::pow(given.layout.refinement_ratio, finest_level);
  for (runtime::Axis const& nodes : given.axes) {
    io::Axis axis;
    axis.count = static_cast<std::int64_t>(static_cast<double>(nodes.count - 1) * refinement) + 1;
    axis.origin = nodes.first();
    axis.spacing = nodes.nodes.empty() ? nodes.spacing / refinement
                                       : (nodes.last() - nodes.first()) / static_cast<double>(axis.count - 1);
    if (static_cast<std::int64_t>(nodes.nodes.size()) == axis.count) axis.coordinates = nodes.nodes;
    about.axes.push_back(axis);
  }
  about.finest_cells = about.axes;
  if (runtime::Field const* const nodes = domain.nodes()) {
    about.finest_cells =
        corner_cells({nodes->arrays[0].lower, nodes->arrays[0].extents}, domain.dimension(),
                     [&domain](runtime::Index const& index) { return runtime::node_at(domain, index); });
  }
  return about;
}

void Published::set_domain(runtime::DomainDescription description) {
  wanted_ = std::move(description);
  cells_.reset();
}

void Published::set_domain(runtime::Domain const& domain) {
  // Blocks are planned here for this analysis' ranks, and the plan is kept for as long as they are the same.
  if (domain.description().blocks && domain.nodes() == nullptr) return set_domain(domain.description());
  bool const is_known =
      domain_ && &domain_->description() == &domain.description() && domain_->nodes() == domain.nodes();
  if (!is_known) about_ = describe(domain, 0);
  wanted_.reset();
  cells_.reset();
  domain_ = domain;
  is_planned_here_ = false;
}

void Published::set_field(std::string const& name, Analysis::FieldOnDomain field) {
  if (name.empty()) refuse("a published field needs a name");
  fields_[name] = {std::move(field)};
}

std::vector<std::future<void>> Published::prepare(runtime::Foreseen calls) {
  bool has_changed = false;
  ranks_.together([&] {
    if (!wanted_ && !domain_) refuse("no domain was published");
    if (ranks_.size() > 1 && !(wanted_ && wanted_->blocks))
      refuse("on several ranks the domain must be of blocks; a grid is one rank's alone");
    has_changed = wanted_ && !(is_planned_here_ && domain_->description() == *wanted_);
  });
  for (auto& [name, entry] : fields_) {
    entry.is_stale = entry.is_stale || (has_changed && !entry.is_new);
    entry.is_new = false;
  }
  if (ranks_.greatest(has_changed ? 1 : 0) == 0) return {};
  is_planned_here_ = false;
  domain_.reset();
  // The axes are refused before the ranks meet to plan the blocks.
  ranks_.together(
      [&] { static_cast<void>(runtime::Domain(wanted_->exec, wanted_->axes).mapped(wanted_->map)); });
  ranks_.require_same(
      {{"the domain's dimension and map", text(wanted_->axes.size(), ' ', static_cast<int>(wanted_->map))}});
  int const finest = survey_blocks(*wanted_, ranks_);
  domain_ = runtime::Domain::from(*wanted_, ranks_.size() > 1 ? ranks_.communicator() : std::nullopt);
  about_ = describe(*domain_, finest);
  about_.is_spread = ranks_.size() > 1;
  about_.part_count = ranks_.size();
  is_planned_here_ = true;
  if (ranks_.size() > 1) return {};
  if (!cores_) cores_.emplace();
  return runtime::plan_ahead(*domain_, calls, *cores_);
}

std::vector<std::string> Published::names() const {
  std::vector<std::string> names;
  for (auto const& entry : fields_) names.push_back(entry.first);
  return names;
}

std::optional<std::string> Published::lack_of(std::string const& name) const {
  if (fields_.count(name) > 0) return std::nullopt;
  return text("no field '", name, "' was published");
}

runtime::Field Published::stored(std::string const& name) const {
  if (name.empty()) refuse("option field is needed, to say which published field has the levels");
  Entry const& entry = fields_.at(name);
  if (entry.is_stale)
    refuse("the domain has changed since the field '", name, "' was published; publish it again");
  auto const staggered = staggered_.find(name);
  if (staggered == staggered_.end()) return entry.field(domain_->description());
  // Its arrays are those of blocks with one more cell.
  runtime::DomainDescription faces = domain_->description();
  for (std::size_t n = 0; faces.blocks && n < faces.blocks->size(); ++n) {
    for (std::size_t a = 0; a < 3; ++a) (*faces.blocks)[n].cells[a] += staggered->second[a] ? 1 : 0;
  }
  runtime::Field field = entry.field(faces);
  field.staggered = staggered->second;
  return field;
}

std::unique_ptr<OpenFields> Published::open(Request const& request) const {
  std::vector<runtime::Field> fields;
  std::vector<PictureScale> scales;
  for (Quantity const& quantity : request.quantities) {
    std::vector<runtime::Field> inputs;
    for (std::string const& name : quantity.stored) inputs.push_back(stored(name));
    fields.push_back(quantity.field(std::move(inputs)));
    scales.push_back({quantity.formula ? "" : quantity.stored.front()});
  }
  bool const has_cells = request.counts_cells && cells_ && ranks_.size() == 1;
  auto open = std::make_unique<PublishedFields>(has_cells ? cells_->first : *domain_, std::move(fields));
  open->about = about_;
  open->about.is_axisymmetric = cells_ && cells_->second;
  open->about.scales = std::move(scales);
  return open;
}

}  // namespace isoblock::plan
