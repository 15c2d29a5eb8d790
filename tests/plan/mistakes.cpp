// A bad plan gets a message with its place, on every rank, before anything is written.

#include "simulation.hpp"

namespace plan_tests {
namespace {

struct BadPlan {
  char const* text;  ///< After a step that is right, on lines 1 to 4.
  char const* place;
  char const* cause;
};

constexpr char const* good_step = "[[measure]]\nfield = 'r'\nbelow = 0.3\nwrite = 'out/good.csv'\n";

class Mistakes : public Simulation {
 protected:
  void write_plan(BadPlan const& bad) const {
    ranks.on_first([&] { std::ofstream("plan.toml") << good_step << bad.text; });
  }

  static void expect_named(std::string const& message, BadPlan const& bad) {
    EXPECT_HAS(message, std::string("isoblock: plan.toml, line ") + bad.place + ": ") << bad.text;
    EXPECT_HAS(message, bad.cause) << bad.text;
    EXPECT_EQ(message.find("--"), std::string::npos) << message;
    EXPECT_FALSE(std::filesystem::exists("out"));
  }
};

TEST_F(Mistakes, AreFoundWhenThePlanIsRead) {
  for (BadPlan const& bad : std::vector<BadPlan>{
           {"evry = 2", "5", "nearest known name is 'every'"},
           {"every = 0", "5", "1 or more"},
           {"every = 2.5", "5", "whole number"},
           {"every = '2'", "5", "not '2'"},
           {"every = 2\ninterval = 1", "6", "takes the place"},
           {"every = ", "5", "TOML"},
           {"above = 1", "1", "either"},
           {"integrals = { area = 'r' }", "5", "already"},
           {"integrals = { '=cmd' = 'r' }", "5", "letter"},
           {"integrals = 'r'", "5", "NAME"},
           {"integrals = { a = 'hypot(r' }", "5", "not closed"},
           {"[[surfac]]", "5", "'surface'"},
           {"[[surface]]\nfield = 'r'", "5", "either"},
           {"[[surface]]\nbelow = []", "6", "1 or more"},
           {"[[surface]]\nbelow = nan", "6", "finite"},
           {"[[surface]]\nbelow = 1979-05-27", "6", "date"},
           {"[[surface]]\nbelow = 1\npicture = { color_by = 'r' }", "7", "'picture.colour_by'"},
           {"[[surface]]\nbelow = 1\npicture = { range = [2, 1] }", "7", "must rise"},
           {"[[surface]]\nbelow = 1\nwrite = 'a.vtk'", "7", ".vtp"},
           {"[[surface]]\nbelow = 1\nwrite = 'a{time}.vtp'", "7", "{step}"},
           {"[[surface]]\nbelow = 1\ncomponents = 'out/./good.csv'", "7", "twice"},
           {"[[measure]]\nbelow = 1", "5", "two steps"},
           {"[fields]\na = 'b'\nb = 'a + 1'", "7", "circle"},
           {"[fields]\na = 'sine(r)'", "6", "not a function"},
           {"[parameters]\nc = 'one'", "6", "number"},
           {"[input]\nboundary = 'round'", "6", "periodic"},
       }) {
    write_plan(bad);
    expect_named(mistake_in([] { Analysis const analysis("plan.toml", world()); }), bad);
  }
  EXPECT_HAS(mistake_in([] { Analysis const analysis("absent.toml", world()); }), "absent.toml");
  EXPECT_HAS(mistake_in([] { static_cast<void>(Analysis::from_text("", world())); }), "needs a step");
}

TEST_F(Mistakes, InNamesAreFoundByTheFirstStepWhateverIsDue) {
  for (BadPlan const& bad : std::vector<BadPlan>{
           {"[[surface]]\nevery = 9\nbelow = 1\nfield = 'R'", "8", "nearest known name is 'r'"},
           {"[[surface]]\nevery = 9\nbelow = 1\nfield = 'r'\ncarry = ['2 * rr']", "9",
            "nearest known name is 'r'"},
           {"[[surface]]\nevery = 9\nbelow = 1", "5", "option field"},
           {"[[surface]]\nbelow = 1\nfield = 'r'\npicture.colour_by = 'r'", "8", "option carry"},
           {"[fields]\nunused = 'r + rho'", "6", "'rho' is unknown"},
           {"fluxes = { out = ['r', 'r'] }", "5", "each of the 3"},
       }) {
    write_plan(bad);
    Analysis analysis("plan.toml", world());
    analysis.publish(domain());
    analysis.publish("r", field());
    expect_named(mistake_in([&] { analysis.execute(1, 0); }), bad);
  }
}

TEST_F(Mistakes, OnOneRankAreThrownOnAllAndLeaveTheAnalysisUsable) {
  if (ranks.size() == 1) GTEST_SKIP() << "it needs several ranks";
  bool const is_odd = ranks.rank() == 1;
  EXPECT_HAS(
      mistake_in([&] { static_cast<void>(started(good_step + std::string(is_odd ? "every = 2" : ""))); }),
      "the plan");

  Analysis analysis = Analysis::from_text(
      std::string("parameters.c = 1\n") + good_step + "integrals = { s = 'c * s' }", world());
  auto const outcome = [&](std::int64_t step, double time) {
    return mistake_in([&] { analysis.execute(step, time); });
  };
  if (!is_odd) analysis.publish(domain());
  EXPECT_HAS(outcome(0, 0), "no domain");
  analysis.publish(domain());
  analysis.publish("r", field());
  if (!is_odd) analysis.publish("s", field());
  EXPECT_HAS(outcome(0, 0), "'s' is unknown");
  rt::Field thin = field();
  thin.arrays[0].extents[0] -= is_odd ? 1 : 0;
  analysis.publish("s", thin);
  EXPECT_HAS(outcome(0, 0), "must hold");
  analysis.publish("s", field());
  EXPECT_HAS(outcome(is_odd ? 1 : 0, 0), "the step");
  EXPECT_HAS(outcome(0, is_odd ? 1 : 0), "the time");
  EXPECT_HAS(outcome(0, is_odd ? NAN : 0), "finite");
  analysis.set("c", is_odd ? 2 : 1);
  EXPECT_HAS(outcome(0, 0), "parameter 'c'");
  analysis.set("c", 1);
  EXPECT_EQ(outcome(0, 0), "");
}

}  // namespace
}  // namespace plan_tests
