#include <isoblock/domain/curved_grids.hpp>
#include <isoblock/io/png.hpp>
#include <isoblock/picture.hpp>

#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <set>
#include <sstream>

#ifdef ISOBLOCK_HAS_PNG
#include <png.h>
#endif

// The meshes are written out here, so that what each picture must show is plain.
namespace isoblock::test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Rgb = std::array<int, 3>;
template <int Dim>
using HostMesh = Mesh<Dim, Kokkos::HostSpace>;

template <int Dim>
HostMesh<Dim> mesh_of(std::vector<float> const& coordinates, std::vector<int> const& corners) {
  HostMesh<Dim> mesh;
  mesh.vertices = decltype(mesh.vertices)("vertices", coordinates.size() / Dim);
  mesh.simplices = decltype(mesh.simplices)("simplices", corners.size() / Dim);
  std::copy(coordinates.begin(), coordinates.end(), mesh.vertices.data());
  std::copy(corners.begin(), corners.end(), mesh.simplices.data());
  return mesh;
}

template <class T, int Dim>
void attach(HostMesh<Dim>& mesh, std::string const& name, std::vector<T> const& values) {
  mesh.attributes.push_back(
      {name, format_of<T>(), Kokkos::View<std::byte*, Kokkos::HostSpace>(name, values.size() * sizeof(T))});
  std::copy(values.begin(), values.end(), mesh.template attribute<T>(name).data());
}

template <int Dim, class... Rest>
Picture picture_of(HostMesh<Dim> const& mesh, Rest const&... rest) {
  return draw(Exec(), copy_to<Exec::memory_space>(Exec(), mesh), rest...);
}

/// From straight above, with x to the right and y upwards.
PictureOptions small(std::string colour_by = "") { return {126, 96, std::move(colour_by), -90, 90}; }

/// At shares of the width and the height, from the top left.
Rgb pixel(Picture const& picture, double x, double y) {
  auto const row = static_cast<std::size_t>(y * picture.height);
  auto const* bytes =
      &picture.rgb.at(3 * (row * picture.width + static_cast<std::size_t>(x * picture.width)));
  return {bytes[0], bytes[1], bytes[2]};
}

bool is_white(Rgb c) { return c == Rgb{255, 255, 255}; }
bool is_red(Rgb c) { return c[0] > c[1] + 60 && c[0] > c[2] + 60; }
bool is_blue(Rgb c) { return c[2] > c[0] + 30 && c[2] > c[1]; }
bool is_yellow(Rgb c) { return c[0] > c[2] + 50 && c[1] > c[2] + 50; }
bool is_grey(Rgb c) { return c[0] == c[1] && c[1] == c[2] && !is_white(c); }
bool is_dark(Rgb c) { return c[0] + c[1] + c[2] < 400; }

/// The pixels that pass `test` in a rectangle, given in shares of the picture.
int count(Picture const& picture, bool (*test)(Rgb), Point<2> from = {0, 0}, Point<2> to = {1, 1}) {
  int found = 0;
  for (int row = 0; row < picture.height; ++row) {
    for (int column = 0; column < picture.width; ++column) {
      double const x = (column + 0.5) / picture.width;
      double const y = (row + 0.5) / picture.height;
      found += x > from[0] && x < to[0] && y > from[1] && y < to[1] && test(pixel(picture, x, y));
    }
  }
  return found;
}

/// A square, and above it a triangle that covers its corner of greatest x and y.
HostMesh<3> square_and_triangle() {
  return mesh_of<3>(
      {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0, 0.1F, 0.9F, 0.1F, 0.9F, 0.1F, 0.1F, 0.9F, 0.9F, 0.1F},
      {0, 1, 2, 0, 2, 3, 4, 5, 6});
}

TEST(Picture, ShowsTheNearestSurfaceTheRightWayRound) {
  using Bytes = Kokkos::Array<std::uint8_t, 3>;
  auto mesh = square_and_triangle();
  std::vector<Bytes> colours(7, Bytes{0, 0, 255});
  std::fill(colours.begin() + 4, colours.end(), Bytes{255, 0, 0});
  attach(mesh, "colour", colours);
  PictureOptions options = small("colour");
  Picture const above = picture_of(mesh, options);
  ASSERT_EQ(above.rgb.size(), 3U * 126 * 96);
  EXPECT_TRUE(is_red(pixel(above, 0.75, 0.2)));
  EXPECT_TRUE(is_blue(pixel(above, 0.25, 0.2)));
  EXPECT_TRUE(is_blue(pixel(above, 0.75, 0.8)));
  EXPECT_TRUE(is_white(pixel(above, 0.05, 0.5)));
  EXPECT_NEAR(126 * 96 - count(above, is_white), 88 * 88, 400) << "it fills the picture, and is square";

  options.elevation = -90;
  Picture const below = picture_of(mesh, options);
  EXPECT_EQ(count(below, is_red), 0);
  EXPECT_EQ(pixel(below, 0.5, 0.5), pixel(below, 0.3, 0.5)) << "no seam on the diagonal";
  EXPECT_TRUE(is_blue(pixel(below, 0.5, 0.5))) << "the back is lit too";
  options.zoom = 100;
  EXPECT_EQ(count(picture_of(mesh, options), is_white), 0);
}

TEST(Picture, ColoursByLevelOrByAnyNumbers) {
  auto mesh = square_and_triangle();
  mesh.levels = {{-2, {0, 4}, {0, 2}}, {5, {4, 7}, {2, 3}}};
  attach<std::int16_t>(mesh, "short", {-2, -2, -2, -2, 5, 5, 5});
  attach<double>(mesh, "huge", {-1e308, -1e308, -1e308, -1e308, 1e308, 1e308, 1e308});
  std::vector<Kokkos::Array<float, 3>> vectors(7, {0, 1, 0});
  std::fill(vectors.begin() + 4, vectors.end(), Kokkos::Array<float, 3>{-3, 0, 0});
  attach(mesh, "vector", vectors);
  for (char const* const name : {"", "short", "huge", "vector"}) {
    Picture const picture = picture_of(mesh, small(name));
    EXPECT_TRUE(is_yellow(pixel(picture, 0.7, 0.2))) << name;
    EXPECT_TRUE(is_blue(pixel(picture, 0.3, 0.7))) << name;
    EXPECT_GT(count(picture, is_yellow, {0.88, 0}, {1, 0.4}), 0) << "the top of the legend of " << name;
  }
  attach(mesh, "missing", std::vector<float>(7, std::nanf("")));
  EXPECT_TRUE(is_grey(pixel(picture_of(mesh, small("missing")), 0.5, 0.5)));
}

TEST(Picture, UsesTheNormalsOfTheMesh) {
  auto mesh = square_and_triangle();
  mesh.normals = decltype(mesh.normals)("normals", 7);
  for (int v = 0; v < 7; ++v) {
    mesh.normals(v, 0) = 0.8F * mesh.vertices(v, 0);
    mesh.normals(v, 2) = 0.6F;
  }
  Picture const picture = picture_of(mesh, small());
  EXPECT_GT(pixel(picture, 0.35, 0.8)[2], pixel(picture, 0.8, 0.8)[2] + 20) << "the light is on the left";
}

TEST(Picture, ShowsTheSameWhenItIsLargeAndDotsShareTheirShading) {
  auto mesh = square_and_triangle();
  attach<float>(mesh, "value", {0, 1, 2, 1, 2, 2, 2});
  PictureOptions options = small("value");
  Picture const alone = picture_of(mesh, options);
  options.width *= 5;
  options.height *= 5;
  Picture const shared = picture_of(mesh, options);
  for (Point<2> const place : {Point<2>{0.25, 0.3}, {0.3, 0.7}, {0.5, 0.8}, {0.7, 0.2}, {0.02, 0.5}}) {
    for (int c = 0; c < 3; ++c)
      EXPECT_NEAR(pixel(shared, place[0], place[1])[c], pixel(alone, place[0], place[1])[c], 6);
  }
  EXPECT_EQ(count(shared, is_white, {0.2, 0.1}, {0.7, 0.9}), 0) << "no dot is left out";
}

TEST(Picture, IsRepeatableWhereTrianglesCoincide) {
  std::mt19937 random(1);
  std::vector<float> coordinates(300);
  std::vector<int> corners(600);
  std::vector<float> values(100);
  for (float& coordinate : coordinates) coordinate = static_cast<float>(random() % 3);
  for (int& corner : corners) corner = static_cast<int>(random() % 100);
  for (float& value : values) value = static_cast<float>(random() % 100);
  auto mesh = mesh_of<3>(coordinates, corners);
  attach(mesh, "value", values);
  Picture const first = picture_of(mesh, PictureOptions{48, 48, "value"});
  EXPECT_LT(count(first, is_white), 48 * 48 * 2 / 3);
  for (int run = 0; run < 3; ++run)
    EXPECT_EQ(picture_of(mesh, PictureOptions{48, 48, "value"}).rgb, first.rgb);
}

TEST(Picture, SkipsOnlyWhatIsHidden) {
  namespace drawing = detail::drawing;
  std::mt19937 random(2);
  std::vector<drawing::ScreenVertex> vertices;
  std::vector<int> corners;
  constexpr int width = 150;
  constexpr int height = 70;
  // Triangles of all sizes, some of them beyond the canvas, at depths that often tie.
  for (int n = 0; n < 900; ++n) {
    auto const below = [&random](int end) { return static_cast<int>(random() % end); };
    int const size = 256 << n / 3 % 8;
    drawing::ScreenVertex const near =
        n % 3 == 0 ? drawing::ScreenVertex{below(256 * width), below(256 * height), 0} : vertices.back();
    vertices.push_back(
        {near.x + below(2 * size) - size, near.y + below(2 * size) - size, 0.2 + 0.05 * below(3)});
    corners.push_back(n);
  }
  detail::analysis::Scratch<Exec> scratch{Exec()};
  drawing::ScreenMesh<int> const mesh{scratch.copy_of(vertices), scratch.copy_of(corners), 300, width,
                                      height};
  auto const entries = [&](std::int64_t stride) {
    return detail::analysis::download(Exec(), drawing::find_nearest(scratch, mesh, stride).entries,
                                      16 * 38 * 18);
  };
  auto const at_once = entries(1);
  EXPECT_LT(std::count(at_once.begin(), at_once.end(), +drawing::DepthBuffer::uncovered), width * height / 4);
  EXPECT_EQ(entries(64), at_once);
  EXPECT_GT(drawing::first_stride(Exec(), mesh), 1);
}

/// The square is blue and the triangle red.
HostMesh<3> in_two_colours() {
  auto mesh = square_and_triangle();
  attach<int>(mesh, "label", {12, 12, 12, 12, -9, -9, -9});
  return mesh;
}

PictureOptions distinct(std::string colour_by) {
  PictureOptions options = small(std::move(colour_by));
  options.palette = Palette::distinct;
  return options;
}

TEST(Picture, ReversesAndScalesAxes) {
  PictureOptions options = distinct("label");
  EXPECT_TRUE(is_red(pixel(picture_of(in_two_colours(), options), 0.75, 0.2)));
  options.axes[1].reversed = true;
  EXPECT_TRUE(is_red(pixel(picture_of(in_two_colours(), options), 0.75, 0.8)));
  options.axes[2].reversed = true;
  EXPECT_EQ(count(picture_of(in_two_colours(), options), is_red), 0) << "the triangle is now below";

  auto tall = in_two_colours();
  for (int v = 0; v < 7; ++v) tall.vertices(v, 1) *= 1000;
  options = distinct("label");
  EXPECT_LT(count(picture_of(tall, options), is_blue), 200);
  options.axes[1].units = "Pa";
  EXPECT_GT(count(picture_of(tall, options), is_blue), 5000);
  options.axes[0].range = {-1, 3};
  EXPECT_EQ(count(picture_of(tall, options), is_blue, {0.52, 0}, {1, 1}), 0);
}

TEST(Picture, LightsAMirroredSurfaceByItsNormals) {
  auto mesh = square_and_triangle();
  mesh.normals = decltype(mesh.normals)("normals", 7);
  for (int v = 0; v < 7; ++v) {
    mesh.normals(v, 0) = 0.8F * mesh.vertices(v, 0);
    mesh.normals(v, 2) = 0.6F;
  }
  for (int axis = 0; axis < 3; ++axis) {
    PictureOptions options = small();
    options.axes[axis].reversed = true;
    Picture const picture = picture_of(mesh, options);
    int const left_over_right = pixel(picture, 0.3, 0.5)[2] - pixel(picture, 0.7, 0.5)[2];
    // Seen from its other side, the bulge is a hollow.
    EXPECT_GT(axis == 2 ? -left_over_right : left_over_right, 15) << axis;
  }
}

TEST(Picture, LettersItsBoxAndItsLegend) {
  auto mesh = square_and_triangle();
  mesh.levels = {{-2, {0, 4}, {0, 2}}, {5, {4, 7}, {2, 3}}};
  PictureOptions options{336, 252, ""};
  auto const ink_of = [&](Point<2> from, Point<2> to) {
    return count(
        picture_of(mesh, options), [](Rgb c) { return c[0] < 160 && c[2] - c[0] < 25 && c[2] > c[0]; }, from,
        to);
  };
  int const bare = ink_of({0, 0}, {0.85, 1});
  options.box = true;
  int const boxed = ink_of({0, 0}, {0.85, 1});
  EXPECT_GT(boxed, bare + 100);
  options.axes[0].name = "longitude";
  EXPECT_GT(ink_of({0, 0}, {0.85, 1}), boxed + 20);
  int const numbered = ink_of({0.8, 0.2}, {1, 0.8});
  options.legend = {"température", "°C"};
  EXPECT_GT(ink_of({0.8, 0.2}, {1, 0.8}), numbered + 20);
  EXPECT_GT(count(picture_of(HostMesh<3>{}, options), is_dark), 50) << "an empty box";
}

TEST(Picture, HasStrokesForEveryPrintableCharacter) {
  std::set<std::string_view> seen;
  for (char character = '!'; character <= '~'; ++character) {
    std::string const strokes(detail::drawing::glyph(character));
    std::istringstream words(strokes);
    for (std::string word; words >> word;) EXPECT_TRUE(word.size() >= 4 && word.size() % 2 == 0) << character;
    EXPECT_EQ(seen.insert(detail::drawing::glyph(character)).second, character != 'O') << character;
  }
}

TEST(Picture, TakesTheRangeOfItsColours) {
  PictureOptions options = small("label");
  options.legend.range = {12, 20};
  EXPECT_TRUE(is_blue(pixel(picture_of(in_two_colours(), options), 0.3, 0.7)));
  options.legend.reversed = true;
  EXPECT_TRUE(is_yellow(pixel(picture_of(in_two_colours(), options), 0.3, 0.7)));
  options.legend.range = {20, 12};
  EXPECT_THROW(picture_of(in_two_colours(), options), std::invalid_argument);
  options = small();
  options.axes[2].range = {0, HUGE_VAL};
  EXPECT_THROW(picture_of(in_two_colours(), options), std::invalid_argument);
}

TEST(Picture, DrawsEmptyAndDegenerateMeshes) {
  EXPECT_EQ(count(picture_of(HostMesh<3>{}, small()), is_white), 126 * 96);
  EXPECT_EQ(count(picture_of(mesh_of<3>({5, 5, 5}, {0, 0, 0}), small()), is_white), 126 * 96);
  for (Picture const& picture : {picture_of(HostMesh<2>{}, small()), picture_of(HostMesh<1>{}, small())}) {
    EXPECT_GT(count(picture, is_dark), 0) << "the axes";
    EXPECT_EQ(count(picture, is_dark, {0.2, 0.1}, {0.8, 0.4}), 0);
  }
  EXPECT_GT(count(picture_of(mesh_of<2>({3, 0, 3, 1}, {0, 1}), small()), is_blue), 40);
}

/// Rises with the first index. Sample (0, 0) is missing, and the last is infinite.
struct Ramp {
  KOKKOS_FUNCTION double operator()(std::int64_t i, std::int64_t j = 0) const {
    if (i + j == 0) return detail::numbers::not_a_number<double>;
    return i == 3 && j == 2 ? HUGE_VAL : static_cast<double>(i);
  }
};

TEST(Picture, IsolinesLieOverTheirFieldOnAFallingUnevenAxis) {
  auto const grid = rectilinear(Exec(), std::array<std::vector<double>, 2>{{{4, 3, 2.5, 0}, {0, 1, 3}}});
  Picture const picture = picture_of(mesh_of<2>({1, 0, 1, 3}, {0, 1}), grid, Ramp{}, small());
  // The frame runs from 0.10 to 0.88 of the width, and from 0.10 to 0.87 of the height.
  EXPECT_TRUE(is_yellow(pixel(picture, 0.12, 0.2)));
  EXPECT_TRUE(is_blue(pixel(picture, 0.85, 0.2)));
  EXPECT_TRUE(is_grey(pixel(picture, 0.8, 0.75))) << "the cell with missing data";
  EXPECT_EQ(count(picture, is_grey, {0.12, 0.12}, {0.66, 0.84}), 0);
  EXPECT_GT(count(picture, is_dark, {0.27, 0.15}, {0.31, 0.8}), 50) << "the line at x = 1";
  EXPECT_EQ(count(picture, is_dark, {0.33, 0.15}, {0.5, 0.8}), 0);
}

TEST(Picture, TellsIsolinesApartOnAnAxisThatPointsDown) {
  auto const grid = rectilinear(Exec(), std::array<std::vector<double>, 2>{{{4, 3, 2.5, 0}, {0, 1, 3}}});
  auto mesh = mesh_of<2>({0, 2.5, 4, 2.5, 0, 2, 4, 2}, {0, 1, 2, 3});
  mesh.levels = {{7, {0, 2}, {0, 1}}, {1, {2, 4}, {1, 2}}};
  PictureOptions options = distinct("");
  options.axes[1] = {"depth", "m", std::array{0.0, 6.0}, true};
  Picture const picture = picture_of(mesh, grid, Ramp{}, options);
  // Depths from 0 to 6 run from 0.03 to 0.93 of the height.
  EXPECT_GT(count(picture, is_blue, {0.2, 0.31}, {0.8, 0.35}), 50);
  EXPECT_GT(count(picture, is_red, {0.2, 0.38}, {0.8, 0.43}), 50);
  EXPECT_TRUE(is_grey(pixel(picture, 0.3, 0.2)));
  EXPECT_TRUE(is_white(pixel(picture, 0.3, 0.7))) << "beyond the grid";
  EXPECT_GT(count(picture, is_red, {0.88, 0}, {1, 0.48}), 0) << "the greater level in the legend";
}

/// 0, but for one sample, and for a gap.
struct Spike {
  KOKKOS_FUNCTION float operator()(std::int64_t i) const {
    return i == 5000 ? 1.0F : i > 15000 && i < 17000 ? detail::numbers::not_a_number<float> : 0.0F;
  }
};

TEST(Picture, ACurveKeepsItsSpikeItsGapAndItsRoots) {
  auto mesh = mesh_of<1>({4999.5F, 5000.5F}, {0, 1});
  mesh.levels = {{0.5, {0, 2}, {0, 2}}};
  Picture const picture = picture_of(mesh, Grid<1>({20001}), Spike{}, PictureOptions{336, 252, ""});
  // The frame runs from 0.10 to 0.95 of the width.
  EXPECT_GT(count(picture, is_dark, {0.29, 0.1}, {0.33, 0.4}), 60);
  EXPECT_EQ(count(picture, is_dark, {0.33, 0.1}, {0.9, 0.8}), 0);
  EXPECT_GT(count(picture, is_red, {0.29, 0.46}, {0.33, 0.51}), 0);
  EXPECT_EQ(count(picture, is_red, {0.29, 0.46}, {0.33, 0.51}), count(picture, is_red));
  EXPECT_TRUE(is_grey(pixel(picture, 0.78, 0.3)));
  EXPECT_TRUE(is_white(pixel(picture, 0.6, 0.3)));
}

TEST(Picture, TicksAreRoundAndTellTheirNumbersApart) {
  auto const labels = [](double lower, double upper) {
    std::string all;
    for (auto const& tick : detail::drawing::ticks_in({lower, upper})) all += tick.label + " ";
    return all;
  };
  EXPECT_EQ(labels(-0.3, 1), "-0.2 0 0.2 0.4 0.6 0.8 1 ");
  EXPECT_EQ(labels(-0.01, 0.3), "0 0.05 0.1 0.15 0.2 0.25 0.3 ");
  EXPECT_EQ(labels(1e6, 1e6 + 2.5), "1000000 1000000.5 1000001 1000001.5 1000002 1000002.5 ");
  EXPECT_EQ(labels(-1.2e308, 1.2e308), "-1e+308 -5e+307 0 5e+307 1e+308 ");
}

TEST(Picture, RefusesBadOptions) {
  struct Opaque {
    int number;
  };
  auto mesh = square_and_triangle();
  attach(mesh, "opaque", std::vector<Opaque>(7));
  attach(mesh, "few", std::vector<float>(6));
  double const nan = std::nan("");
  for (auto const& [options, name] :
       std::vector<std::pair<PictureOptions, std::string>>{{{0, 64, ""}, "width"},
                                                           {{64, 1 << 20, ""}, "height"},
                                                           {{64, 64, "absent"}, "colour_by"},
                                                           {{64, 64, "opaque"}, "colour_by"},
                                                           {{64, 64, "few"}, "colour_by"},
                                                           {{64, 64, "", nan}, "azimuth"},
                                                           {{64, 64, "", 0, nan}, "elevation"},
                                                           {{64, 64, "", 0, 0, 0}, "zoom"},
                                                           {{64, 64, "", 0, 0, 1, 3}, "up_axis"}}) {
    try {
      picture_of(mesh, options);
      ADD_FAILURE() << name << " was not refused";
    } catch (std::invalid_argument const& error) {
      EXPECT_EQ(std::string(error.what()).find("isoblock: " + name), 0U) << error.what();
    }
  }
}

#ifdef ISOBLOCK_HAS_PNG
TEST(Picture, SurvivesPngAndAFailedWriteKeepsTheOldFile) {
  std::string const path =
      testing::TempDir() + "isoblock_picture_" + std::to_string(std::random_device()()) + ".png";
  Picture const picture = picture_of(square_and_triangle(), small());
  io::write_png(path, picture);
  EXPECT_THROW(io::write_png(path, Picture{2, 2, {1, 2, 3}}), std::invalid_argument);
  EXPECT_THROW(io::write_png(path + "/below.png", picture), std::system_error);

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  ASSERT_NE(png_image_begin_read_from_file(&image, path.c_str()), 0);
  std::vector<std::uint8_t> rgb(std::size_t{3} * image.width * image.height);
  ASSERT_NE(png_image_finish_read(&image, nullptr, rgb.data(), 0, nullptr), 0);
  EXPECT_EQ(image.width, 126U);
  EXPECT_EQ(rgb, picture.rgb);
  std::filesystem::remove(path);
}
#endif

}  // namespace
}  // namespace isoblock::test
