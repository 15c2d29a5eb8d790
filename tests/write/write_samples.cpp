// Writes files for the Python tests to read back, and prints the warnings.
//
//   write_samples mesh PATH DIMENSION float|double VERTICES NAME
//   write_samples series PATH DIMENSION NAME STEP...   where a STEP is "TIME VERTICES...", a count a piece,
//                                                      or "insert TIME VERTICES", or "rewind TIME"

#include <isoblock/io/series.hpp>

#include "strip.hpp"

#include <iostream>
#include <sstream>

namespace {

void print(isoblock::io::Warnings const& warnings) {
  for (auto const& warning : warnings) std::cout << warning << '\n';
}

isoblock::io::Warnings commit(isoblock::io::Series const& series, double time,
                              std::vector<isoblock::io::MeshData> const& pieces) {
  std::int64_t const step = series.begin();
  std::vector<std::string> receipts;
  for (auto const& mesh : pieces)
    receipts.push_back(series.write_piece(step, static_cast<int>(receipts.size()), mesh));
  return series.commit(step, time, receipts);
}

void write_series(std::vector<std::string> const& args) {
  isoblock::io::Series const series(args.at(1));
  for (std::size_t n = 4; n < args.size(); ++n) {
    std::istringstream words(args[n]);
    std::string verb;
    if (args[n][0] >= 'a') words >> verb;
    double time = 0;
    words >> time;
    std::vector<isoblock::io::MeshData> pieces;
    for (int piece = 0, count = 0; words >> count; ++piece) {
      pieces.push_back(strip<float>(std::stoi(args[2]), count, 100 * time + piece));
      pieces.back().vertex_arrays[0].name = args[3];
    }
    print(verb == "rewind"   ? series.rewind(time)
          : verb == "insert" ? series.insert(time, pieces.at(0))
                             : commit(series, time, pieces));
    std::cout << "stored " << time << std::endl;
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> const args(argv + 1, argv + argc);
  if (args.at(0) == "series") {
    write_series(args);
    return 0;
  }
  auto mesh =
      (args.at(3) == "float" ? &strip<float> : &strip<double>)(std::stoi(args[2]), std::stoi(args.at(4)), 0);
  mesh.vertex_arrays[0].name = args.at(5);
  print(isoblock::io::write(args[1], mesh));
}
