// Tables are stored data.

#include "../../src/plan/table_file.hpp"
#include "simulation.hpp"

#include <random>

namespace plan_tests {
namespace {

using isoblock::plan::TableFile;

class Tables : public Simulation {
 protected:
  static isoblock::Table rows_at(double time, std::size_t count, double value, char const* name = "value") {
    return {{{"time", std::vector(count, time)}, {name, std::vector(count, value)}}};
  }

  /// What the file holds after a restart at `time` that adds one row.
  std::string carried_on(std::string const& stored, double time, char const* name = "value") {
    std::ofstream(path, std::ios::binary) << stored;
    TableFile file(path);
    file.rewind(time, warnings);
    file.put(time, rows_at(time, 1, 9, name), warnings);
    return contents_of(path);
  }

  std::string const path = "rank" + std::to_string(ranks.rank()) + ".csv";
  isoblock::io::Warnings warnings;
};

TEST_F(Tables, GoOnAsUsersSaveThemAndAsAKillLeavesThem) {
  using namespace std::string_literals;
  for (std::string const& stored :
       {"time,value\n1,5\n"s, "time,value\n1,5"s, "\xEF\xBB\xBFtime,value\r\n1,5\r\n,\r\n\r\n"s,
        "\"time\",\"value\"\n\"1\",\"5\"\n"s, "time,value\n1,5\n1.5"s, "time,value\n1,5\n\0.5,7\n1.5,8\n"s}) {
    EXPECT_EQ(carried_on(stored, 2), "time,value\n1,5\n2,9\n") << stored;
  }
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Tables, KeepOtherColumnsAndOtherFiles) {
  EXPECT_EQ(carried_on("time,value\n1,5\nsum,5\n", 2, "heat"), "time,value,heat\n1,5,\nsum,5,\n2,,9\n");
  EXPECT_EQ(carried_on("a list\nof things\n", 2), "time,value\n2,9\n");
  EXPECT_EQ(contents_of(std::filesystem::path(path).replace_extension("former-1.csv")),
            "a list\nof things\n");
  EXPECT_EQ(warnings.size(), 1);
}

TEST_F(Tables, AreAppendedInPlace) {
  TableFile file(path);
  file.put(0, rows_at(0, 1, 0), warnings);
  std::filesystem::create_hard_link(path, path + ".link");
  for (int time = 1; time < 50; ++time) file.put(time, rows_at(time, time % 3, 0), warnings);
  EXPECT_TRUE(std::filesystem::equivalent(path, path + ".link"));
}

TEST_F(Tables, HoldTheLastRowsOfEachTimeInOrder) {
  std::mt19937 random(5);
  std::map<int, std::string> expected;
  for (int run = 0; run < 20; ++run) {
    TableFile file(path);
    for (int time = static_cast<int>(random() % 30), left = 8; left > 0;
         --left, time += static_cast<int>(random() % 5) - 1) {
      std::size_t const count = random() % 3;
      file.put(time, rows_at(time, count, run), warnings);
      expected[time] = "";
      for (std::size_t n = 0; n < count; ++n)
        expected[time] += std::to_string(time) + ',' + std::to_string(run) + '\n';
    }
    file.flush(warnings);
    std::string all = "time,value\n";
    for (auto const& entry : expected) all += entry.second;
    ASSERT_EQ(contents_of(path), all);
  }
}

TEST_F(Tables, KeepTextAsText) {
  isoblock::io::StagedFiles files;
  isoblock::io::write_csv(
      files, path,
      {{{"=a", std::vector<std::string>{"-1+2", "say \"a,b\""}}, {"b", std::vector<double>{-1, NAN}}}});
  files.commit();
  EXPECT_EQ(contents_of(path), "'=a,b\n'-1+2,-1\n\"say \"\"a,b\"\"\",\n");
}

}  // namespace
}  // namespace plan_tests
