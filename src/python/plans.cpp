// A plan at work, and one of its steps by itself.

#include "../plan/steps/measure.hpp"
#include "bindings.hpp"

#include <isoblock/plan/analysis.hpp>

namespace isoblock::python {
namespace {

/// A step's quantities, which are at hand.
class GivenFields final : public plan::OpenFields {
 public:
  GivenFields(runtime::Domain const& domain, std::vector<HeldField const*> const& fields)
      : domain_(domain), fields_(fields) {}

  void for_each_part(std::function<void(plan::Part const&)> const& visit) override {
    visit({domain_, [this](std::size_t quantity) { return fields_.at(quantity)->field; }, !about.is_spread});
  }
  [[nodiscard]] std::optional<runtime::Domain> wrapping() const override { return domain_; }
  runtime::Field thinned(io::SampleBox const& /*box*/) override {
    throw std::logic_error("isoblock: a measure draws no picture");
  }

 private:
  runtime::Domain const& domain_;
  std::vector<HeldField const*> const& fields_;
};

/// `toml` has the options of a `[[measure]]`, and `fields` a field for each that those name, in their order.
Columns measure_table(runtime::Extractor& extractor, std::string const& toml, runtime::Domain const& domain,
                      plan::Description const& about, std::vector<HeldField const*> const& fields,
                      plan::Ranks const& ranks) {
  std::unique_ptr<plan::Step> step;
  ranks.together([&] {
    step = plan::measure_with(extractor, {plan::parse_toml(toml), plan::measure_kind().options});
  });
  return columns_of(run_alone(*step, domain, about, fields, ranks).table);
}

auto measure_level(runtime::Extractor& extractor, runtime::Domain const& domain, HeldField const& field,
                   double level, Inside inside) {
  runtime::LevelMeasures const found =
      extractor.measure(domain, field.field, {level}, runtime::MeasureOptions{inside}).front();
  return std::tuple(found.area, found.wall_area, found.volume, found.moment);
}

auto execute(Analysis& analysis, std::int64_t step, double time) {
  Results const& results = analysis.execute(step, time);
  std::map<std::string, Columns> tables;
  for (auto const& [name, table] : results.tables) tables[name] = columns_of(table);
  return std::tuple(tables, results.warnings);
}

void withdraw(Analysis& analysis, std::string const& name) {
  Analysis::FieldOnDomain const refusal = [name](auto const& /*domain*/) -> runtime::Field {
    plan::refuse("the field '", name, "' is not on the present domain; publish it again");
  };
  analysis.publish(name, refusal);
}

}  // namespace

plan::Outcome run_alone(plan::Step& step, runtime::Domain const& domain, plan::Description const& about,
                        std::vector<HeldField const*> const& fields, plan::Ranks const& ranks) {
  GivenFields given(domain, fields);
  given.about = about;
  ranks.together([&] { step.check(about); });
  plan::Remarks remarks;
  return step.run(given, {plan::Client::simulation, {}, ranks, remarks});
}

Columns columns_of(Table const& table) {
  Columns columns;
  for (auto const& [name, values] : table.columns)
    columns.emplace_back(name, std::array{"int64", "float64", "str"}.at(values.index()), values);
  return columns;
}

void bind_plans(nb::module_& module) {
  module.def("measure_level", measure_level, InTurn());
  module.def("measure_table", measure_table, InTurn());
  class_with_memory<Analysis>(module, "Analysis")
      .def(
          "publish_blocks",
          [](Analysis& analysis, runtime::DomainDescription const& blocks) { analysis.publish(blocks); },
          InTurn())
      .def(
          "publish_domain",
          [](Analysis& analysis, runtime::Domain const& domain) { analysis.publish(domain); }, InTurn())
      .def(
          "publish",
          [](Analysis& analysis, std::string const& name, HeldField const& held) {
            analysis.publish(name, held.field);
          },
          InTurn())
      .def("withdraw", withdraw, InTurn())
      .def("set", &Analysis::set, InTurn())
      .def("is_due", &Analysis::is_due, InTurn())
      .def("execute", execute, InTurn())
      .def("flush", &Analysis::flush, InTurn())
      .def(
          "result",
          [](Analysis const& analysis, std::string const& name) { return columns_of(analysis.result(name)); },
          InTurn())
      .def(
          "mesh", [](Analysis const& analysis, std::string const& name) { return analysis.mesh(name); },
          InTurn());
  module.def(
      "read_plan",
      [](std::string const& path, plan::Ranks const& ranks) { return Analysis(path, ranks.communicator()); },
      InTurn());
  module.def(
      "parse_plan",
      [](std::string const& toml, plan::Ranks const& ranks) {
        return Analysis::from_text(toml, ranks.communicator());
      },
      InTurn());
}

}  // namespace isoblock::python
