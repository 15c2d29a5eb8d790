// The parsers of text that comes from outside: right on good text, and a clear error or a sound result on
// any.

#include "../../src/io/read/npy_header.hpp"
#include "../../src/io/read/slice.hpp"

#include <gtest/gtest.h>

#include <random>
#include <sstream>

namespace {

using namespace isoblock::io::reading;
using Numbers = std::vector<std::int64_t>;

constexpr int mutants = 5000;

std::string mutated(std::string text, std::vector<std::string> const& tokens, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    std::size_t const at = random() % (text.size() + 1);
    std::size_t const removed = random() % 3;
    auto const kind = random() % 8;
    if (kind == 0) text.resize(at);
    if (kind == 1) text.erase(at, removed);
    if (kind == 2) text.replace(at, removed, 1, static_cast<char>(random()));
    if (kind > 2) text.replace(at, removed, tokens[random() % tokens.size()]);
  }
  return text;
}

std::string npy_file(std::string const& dictionary, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(dictionary.size() % 256);
  length[1] = static_cast<char>(dictionary.size() / 256);
  return std::string(npy_magic) + version + '\0' + length + dictionary;
}

BinaryLayout parse_file(std::string const& bytes) {
  std::istringstream stream(bytes);
  return parse_npy_header(stream, "a.npy");
}

Numbers picked(std::string const& slice, Numbers const& shape) {
  Numbers flat;
  for (Span const& span : parse_slice(slice, shape))
    flat.insert(flat.end(), {span.first, span.count, span.step});
  return flat;
}

TEST(NpyHeader, TakesKeysInAnyOrderAndSpelling) {
  std::string const file = npy_file(R"({"shape":(3L,4L,) ,"fortran_order" :True,'descr':'>u2'}  )", 3);
  BinaryLayout const layout = parse_file(file + "data");
  EXPECT_EQ(layout.shape, (Numbers{3, 4}));
  EXPECT_EQ(layout.type.name(), "uint16");
  EXPECT_TRUE(layout.type.big_endian && layout.first_axis_fastest);
  EXPECT_EQ(layout.offset, static_cast<std::int64_t>(file.size()));
}

TEST(NpyHeader, RefusesWhatIsNotOne) {
  for (char const* const rest :
       {"}", "'shape': (-1,)}", "'shape': (1 2)}", "'shape': (99999999999999999999,)}", "'shape': (2.5,)}",
        "'shape': (2,), 'shape': (3,)}", "'shape': (2,)} x"}) {
    EXPECT_THROW(parse_file(npy_file(std::string("{'descr': '<f4', 'fortran_order': False, ") + rest)),
                 std::invalid_argument)
        << rest;
  }
  EXPECT_THROW(parse_file(std::string(npy_magic) + "\2\1\xff\xff\xff\xff"), std::invalid_argument);
}

TEST(NpyHeader, SurvivesMutation) {
  std::string const good = "{'descr': '<f4', 'fortran_order': False, 'shape': (12, 345, 6), }\n";
  std::vector<std::string> const tokens{"'", "(", ")", ",", "-",    "0",
                                        " ", "[", "}", "8", "True", "9223372036854775807"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int n = 0; n < mutants; ++n) {
    auto const version = static_cast<char>(1 + n % 3);
    std::string const file = n % 2 == 0 ? npy_file(mutated(good, tokens, random), version)
                                        : mutated(npy_file(good, version), tokens, random);
    try {
      BinaryLayout const layout = parse_file(file);
      ++accepted;
      ASSERT_LE(layout.offset, static_cast<std::int64_t>(file.size()));
      ASSERT_TRUE(parse_dtype(layout.type.name()));
      for (std::int64_t const extent : layout.shape) ASSERT_GE(extent, 0);
    } catch (std::invalid_argument const& error) {
      ASSERT_NE(std::string(error.what()).find("a.npy"), std::string::npos);
    }
  }
  EXPECT_GT(accepted, mutants / 100);
  EXPECT_LT(accepted, mutants / 2);
}

TEST(Slice, FollowsNumPy) {
  EXPECT_EQ(picked("::2", {5, 6}), (Numbers{0, 3, 2, 0, 6, 1}));
  EXPECT_EQ(picked("-1, 2:-2,", {5, 6}), (Numbers{4, 1, 1, 2, 2, 1}));
  EXPECT_EQ(picked("[..., +1]", {5, 6, 7}), (Numbers{0, 5, 1, 0, 6, 1, 1, 1, 1}));
  EXPECT_EQ(picked("::-4,8:2:-3", {10, 10}), (Numbers{1, 3, 4, 5, 2, 3}));
  EXPECT_EQ(picked("-99:99999999999999999999999,::99", {5, 6}), (Numbers{0, 5, 1, 0, 1, 1}));
  for (char const* const bad :
       {"5", "-6", "::0", "2:2", "0,0,0", "1:2:3:4", ",0", "1.5", "--1", "...,...", "a"}) {
    EXPECT_THROW(parse_slice(bad, {5, 6}), std::invalid_argument) << bad;
  }
}

TEST(Slice, SurvivesMutation) {
  Numbers const shape{3, 1, 20, 7};
  std::vector<std::string> const tokens{":", ",", "-", "0", "1", "7", " ", "...", "[", "9223372036854775808"};
  std::mt19937 random(2);
  int accepted = 0;
  for (int n = 0; n < mutants; ++n) {
    std::string const slice = mutated("0,:,2:-2:3,::-2", tokens, random);
    try {
      Selection const selection = parse_slice(slice, shape);
      ++accepted;
      ASSERT_EQ(selection.size(), shape.size());
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        auto const [first, count, step] = selection[axis];
        ASSERT_TRUE(first >= 0 && count >= 1 && step >= 1 && first + (count - 1) * step < shape[axis])
            << slice;
      }
    } catch (std::invalid_argument const& error) {
      ASSERT_NE(std::string(error.what()).find("option slice"), std::string::npos);
    }
  }
  EXPECT_GT(accepted, mutants / 10);
  EXPECT_LT(accepted, mutants * 9 / 10);
}

}  // namespace
