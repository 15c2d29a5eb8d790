// What a formula's text means, and how mistakes in it are refused.

#include <isoblock/formula/detail/interpreter.hpp>

#include <gtest/gtest.h>

#include <random>

namespace {

using isoblock::Formula;
namespace program = isoblock::detail::formula;

template <class T>
T evaluated(Formula const& formula, std::array<T, 3> const& position) {
  auto const instructions = program::bind(formula);
  program::Slots<T, 1> slots;
  for (int slot = 0; slot < program::most_slots; ++slot)
    slots.rows[slot] = {{slot < 3 ? position[slot] : T(slot)}};
  return program::run<double>(instructions.data(), static_cast<int>(instructions.size()), slots.rows, 0)
      .lanes[0];
}

/// At x = 2, y = 3, z = -5.
double value_of(std::string const& text) { return evaluated<double>(Formula(text), {2, 3, -5}); }

std::string refusal_of(std::string const& text, std::vector<std::string> const& fields = {}) {
  try {
    Formula const formula(text, {{"c", 1}}, fields);
  } catch (std::invalid_argument const& error) {
    return error.what();
  }
  return "";
}

int count_of(program::Operation operation, Formula const& formula) {
  auto const instructions = program::bind(formula);
  return static_cast<int>(std::count_if(instructions.begin(), instructions.end(),
                                        [&](auto const& one) { return one.operation == operation; }));
}

std::string repeated(std::string const& piece, int times) {
  std::string text;
  for (int n = 0; n < times; ++n) text += piece;
  return text;
}

TEST(Language, HasThePrecedenceAndTheResultsOfPython) {
  // clang-format off
  std::vector<std::pair<char const*, double>> const cases{
      {"-x**2", -4}, {"x**-1", 0.5}, {"x**y**x", 512}, {"-x**-x", -0.25}, {"z**3", -125}, {"x**0", 1},
      {"x - y - z", 4}, {"12 / x / y", 2}, {"x + y * z", -13}, {"1 - x * y", -5}, {"12 / (x * y)", 2},
      {"z // x", -3}, {"z % y", 1}, {"y % -x", -1}, {"+-+x", -2}, {"1_000.5e-1 * 0 + .5 + 5.", 5.5},
      {"z < x < y", 1}, {"z < y < x", 0}, {"x == 2", 1}, {"x != 2", 0}, {"x <= 2 <= x", 1}, {"x >= y", 0},
      {"x + 1 > y - 1", 1}, {"not x < y", 0}, {"not 0", 1}, {"x and y", 3}, {"0 or z", -5}, {"x or y and 0", 2},
      {"(x < y) & (y < z)", 0}, {"(x < y) | (y < z) & False", 1}, {"~(x > y)", 1},
      {"x if y < z else y if z else 7", 3}, {"where(x > 0, 1, -1)", 1}, {"where(z, 4, y)", 4}, {"where(0, x, 9)", 9},
      {"z > 0 and log(z) > 0", 0}, {"if_less(x, y, z, 0)", -5}, {"min(x, y, z)", -5}, {"max(x, 1, y,)", 3},
      {"hypot(x, y, 6)", 7}, {"clip(z, -1, 1)", -1}, {"ceil(y / x)", 2}, {"smooth_min(x, 2, 1)", 1.75},
      {"smooth_min(2, 2, 1)", 1.75}, {"tgamma(y + 2)", 24}, {"pow(x, 0.5 * 4)", 4}, {"cos(pi) * x", -2},
      {"r = x * y; r = r + 1; r * r", 49}, {"  a = x # one\r\n\n\tb = (a +\n y) \\\n * 2\nb;\n", 10},
      {"\xEF\xBB\xBF\xCF\x81 = x; \xCF\x81", 2}, {"e = y; e", 3}, {"7", 7}, {"y", 3},
  };
  // clang-format on
  for (auto const& [text, value] : cases) EXPECT_EQ(value_of(text), value) << text;
}

TEST(Language, DividesAndTakesLogarithmsAsPythonDoes) {
  double const inf = std::numeric_limits<double>::infinity();
  // clang-format off
  std::vector<std::tuple<char const*, double, double, double>> const cases{
      {"x % y", 1.7, 0.1, 0.09999999999999987}, {"x // y", 1, 0.1, 9}, {"x % y", 5, inf, 5}, {"x % y", -5, inf, inf},
      {"x // y", -5, inf, -1}, {"x % y", -1e-20, 1, 1}, {"x // y", 7, -2, -4}, {"log10(x)", 1e15, 0, 15},
      {"1 // 0.1 + floor(log10(1e15))", 0, 0, 24},
  };
  // clang-format on
  using Range = isoblock::Interval<double>;
  for (auto const& [text, x, y, value] : cases) {
    EXPECT_EQ(evaluated<double>(Formula(text), {x, y, 0}), value) << text;
    EXPECT_TRUE(evaluated<Range>(Formula(text), {x, y, 0}).contains(value)) << text;
  }
  std::mt19937 random(3);
  auto const tenths = [&] { return static_cast<double>(random() % 101) * 0.1 - 5; };
  for (Formula const& formula : {Formula("x % y"), Formula("x // y"), Formula("log10(abs(x))")}) {
    for (int trial = 0; trial < 2000; ++trial) {
      double const x = tenths();
      double const y = tenths();
      double const width = trial % 3 * 0.1;
      auto const value = evaluated<double>(formula, {x, y, 0});
      auto const range = evaluated<Range>(formula, {Range(x - width, x), Range(y, y + width), 0});
      ASSERT_TRUE(std::isnan(value) || range.contains(value)) << formula.text() << " at " << x << ", " << y;
    }
  }
}

TEST(Language, RepeatsTermsThatWouldTakeTooManySlots) {
  std::string spheres = "min(";
  double nearest = 1e9;
  for (int n = 0; n < 60; ++n) {
    std::array const centre{n % 13, n * 5 % 17, n * 3 % 11};
    spheres += "sqrt((x-" + std::to_string(centre[0]) + ")**2 + (y-" + std::to_string(centre[1]) +
               ")**2 + (z-" + std::to_string(centre[2]) + ")**2),";
    nearest = std::min(nearest, std::hypot(2.0 - centre[0], 3.0 - centre[1], -5.0 - centre[2]));
  }
  EXPECT_DOUBLE_EQ(value_of(spheres + ")"), nearest);
}

TEST(Language, KeepsMissingValuesMissing) {
  for (char const* text :
       {"n < 1", "n == n", "not n", "where(n > 0, 1, 2)", "min(n, 1)", "n**0", "n or 1", "(z > 0) & (n > 0)",
        "(n > 0) & (z > 0)", "(x > 0) | (n > 0)", "(n > 0) | (x > 0)"})
    EXPECT_TRUE(std::isnan(value_of(std::string("n = sqrt(z); ") + text))) << text;
  EXPECT_EQ(value_of("where(z > 0, sqrt(z), 8)"), 8);
}

TEST(Language, FoldsConstantsAndComputesRepeatedTermsOnce) {
  Formula formula("x + sin(c * pi / 2) * 2**3", {{"c", 1}});
  EXPECT_EQ(program::bind(formula).size(), 1U);
  Formula const copy = formula;
  EXPECT_EQ(evaluated<double>(formula.set("c", -1), {2, 0, 0}), -6);
  EXPECT_EQ(evaluated<double>(copy, {2, 0, 0}), 10);
  EXPECT_THROW(formula.set("d", 1), std::invalid_argument);
  EXPECT_EQ(count_of(program::Operation::exp, Formula("exp(x * y) / (1 + exp(y * x))")), 1);
  EXPECT_EQ(count_of(program::Operation::exp, Formula("unused = exp(x); y")), 0);
}

TEST(Language, ListsOnlyTheFieldsAndAxesThatItUses) {
  Formula const formula("`gas/rho` * y + z + e", {}, {"u", "z", "gas/rho"});
  EXPECT_EQ(formula.fields(), (std::vector<std::string>{"z", "gas/rho"}));
  EXPECT_EQ(formula.dimension(), 2);
  EXPECT_THROW(Formula("u", {}, {"u", "u"}), std::invalid_argument);
  EXPECT_THROW(Formula("x", {{"x", 1}}), std::invalid_argument);
}

TEST(Language, PointsAtAMistake) {
  EXPECT_EQ(
      refusal_of("r = 1\n\xCF\x81 = r + rho", {"U"}),
      "isoblock: formula, line 2, column 9: 'rho' is unknown; the names are False, True, U, c, e, inf, nan, "
      "pi, r, tau, x, y, z\n  \xCF\x81 = r + rho\n          ^");
  // clang-format off
  std::vector<std::pair<std::string, char const*>> const cases{
      {"", "column 1: a formula must end"}, {"a = x", "column 6: a formula must end"}, {"x +", "column 4: a number, a name"},
      {"x ^ 2", "column 3: a power is written with **"}, {"2x", "column 1: this is not a number"}, {"1e999", "beyond the range"},
      {"x y", "column 3: an operator"}, {"sin(x", "column 4: this ( is not closed"}, {"x)", "column 2: this ) has no ("},
      {"sine(x)", "the functions are abs, acos"}, {"``(x)", "is not a function"}, {"sin(x, y)", "takes 1 argument, not 2"},
      {"max()", "takes 2 or more"}, {"x if y", "else is expected"}, {"x < 1 & y > 2", "column 7: & takes comparisons"},
      {"x + 1 = 2", "=="}, {"x\n- y", "line 2, column 1: nothing may follow"}, {"smooth_min(x, y, z)", "width"},
      {"`x", "not closed"}, {"x[0]", "column 2: this character"}, {std::string("x\0", 2), "column 2: this character"},
  };
  // clang-format on
  for (auto const& [text, part] : cases)
    EXPECT_NE(refusal_of(text).find(part), std::string::npos) << refusal_of(text);
}

TEST(Language, WorksUpToEachLimitAndIsRefusedBeyond) {
  EXPECT_EQ(value_of("x" + repeated("+x", 8191) + " "), 16384);
  EXPECT_NE(refusal_of("x" + repeated("+x", 8192)).find("16384 bytes"), std::string::npos);
  EXPECT_EQ(value_of(repeated("(", 64) + "x" + repeated(")", 64)), 2);
  for (char const* opening : {"(", "-", "not ", "x**", "sin(", "x if x else "})
    EXPECT_NE(refusal_of(repeated(opening, 65) + "x").find("nested 64 deep"), std::string::npos) << opening;

  // The sum keeps each term alive for the product.
  auto const with_live = [](int count) {
    std::string sum = "x";
    std::string product = "1";
    for (int n = 1; n <= count; ++n) {
      sum += " + max(x, " + std::to_string(n) + ")";
      product += " * max(x, " + std::to_string(n) + ")";
    }
    return "(" + sum + ") + " + product;
  };
  EXPECT_EQ(value_of(with_live(18)), 174 + 2 * 6402373705728000.0);
  EXPECT_EQ(refusal_of(with_live(21)), "");
  // Terms that take this long are not worked out twice.
  std::string const costly = "x = y" + repeated(" + y * z", 70) + "; ";
  EXPECT_NE(refusal_of(costly + with_live(21)).find("20 live values"), std::string::npos);
  std::vector<std::string> const nine{"a", "b", "d", "f", "g", "h", "i", "j", "k"};
  EXPECT_EQ(refusal_of("a+b+d+f+g+h+i+j", nine), "");
  EXPECT_NE(refusal_of("a+b+d+f+g+h+i+j+k", nine).find("8 stored fields"), std::string::npos);
}

/// Each line of a random formula is also worked out directly, so this checks the use of slots.
TEST(Language, RandomFormulasHaveTheirValuesAndRanges) {
  std::mt19937 random(17);
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<std::pair<std::string, double>> terms{
        {"x", 0.75}, {"y", -1.5}, {"z", 2.25}, {"0.5", 0.5}, {"3", 3}};
    std::string text;
    for (int line = 0; line < 14; ++line) {
      auto const [a, u] = terms[random() % terms.size()];
      auto const [b, v] = terms[random() % terms.size()];
      auto const [c, w] = terms[random() % terms.size()];
      std::vector<std::pair<std::string, double>> const choices{
          {a + "+" + b, u + v},
          {a + "-" + b, u - v},
          {"sin(" + a + "*" + b + ")", std::sin(u * v)},
          {a + "/(1+abs(" + b + "))", u / (1 + std::abs(v))},
          {"min(" + a + "," + b + ")", std::min(u, v)},
          {"hypot(" + a + "," + b + ")", std::hypot(u, v)},
          {a + " if " + b + "<=" + c + " else " + c, v <= w ? u : w}};
      auto const& [term, value] = choices[random() % choices.size()];
      terms.emplace_back("t" + std::to_string(line), value);
      text += terms.back().first + "=" + term + ";";
    }
    Formula const formula(text + "t13 - t12");
    double const expected = terms.back().second - terms[terms.size() - 2].second;
    ASSERT_EQ(evaluated<double>(formula, {0.75, -1.5, 2.25}), expected) << text;
    using Range = isoblock::Interval<double>;
    ASSERT_TRUE(
        evaluated<Range>(formula, {Range(0.7, 0.75), Range(-1.5, -1), Range(2, 3)}).contains(expected))
        << text;
  }
}

TEST(Language, AnyTextIsRunOrRefused) {
  std::vector<std::string> const pieces{
      "x", "y",  "c", "u", "1",  "2.5e", "3",    "+", "-",    "*",      "**",    "/",    "%",
      "(", ")",  ",", "<", "==", "=",    "&",    "~", " if ", " else ", " not ", "sin(", "max(",
      ";", "\n", "`", "#", "\\", "\xE2", "\x80", ".", "_",    "where(", " or "};
  std::mt19937 random(5);
  int accepted = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::string text = trial % 2 == 0 ? "" : "a = max(x, u) * 2; where(a < y, -a, c**3)";
    for (int edits = 1 + static_cast<int>(random() % (text.empty() ? 7 : 2)); edits > 0; --edits)
      text.replace(random() % (text.size() + 1), random() % 2, pieces[random() % pieces.size()]);
    std::string const refusal = refusal_of(text, {"u"});
    if (refusal.empty()) {
      evaluated<double>(Formula(text, {{"c", 1}}, {"u"}), {1, 2, 3});
      ++accepted;
    } else {
      ASSERT_EQ(refusal.back(), '^') << text;
    }
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
