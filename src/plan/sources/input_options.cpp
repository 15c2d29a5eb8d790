#include "file_source.hpp"

namespace isoblock::plan {

Options const& input_options() {
  using Type = Option::Type;
  static Options const options{
      {"dataset", Type::word, "PATH", "The dataset or variable, if the file holds several"},
      {"slice", Type::word, "SLICE", "A part, in NumPy's spelling: 0,:,:,: or 2:-2,2:-2,::2"},
      Option{"max_level", Type::whole, "N", "Leave out a refined file's finer levels"}.within(0, 1000),
      Option{"shape", Type::whole, "NZ,NY,NX", "Of a raw file, or of a formula's grid; slowest axis first"}
          .count(1, 32)
          .within(0),
      {"dtype", Type::word, "TYPE", "Of a raw file, as in NumPy: float32, uint8, '>f8'"},
      Option{"offset", Type::whole, "BYTES", "Skip a raw file's header"}.within(0),
      Option{"byte_order", Type::word, "", "Of a raw file; default: this machine's"}
          .among({"little", "big"})
          .spelt("--byte-order,--endian"),
      Option{"unwritten", Type::number_or_nan, "V",
             "The value of samples that were never written; nan takes them as missing"},
      Option{"valid_range", Type::word, "", "How to take a file's valid range; default: as its type says"}
          .among({"packed", "unpacked", "ignore"}),
      {"index_space", Type::truth, "", "Ignore the file's coordinates"},
      {"axes", Type::word, "ORDER", "The axes from first to last; default: the file's word, else zyx"},
      Option{"coordinates", Type::word, "X,Y,Z",
             "The datasets (for .npy and raw, the files) that hold the positions"}
          .count(1, 3),
      Option{"origin", Type::number, "X,Y,Z", "Where the first sample of the unsliced field lies"}.count(1,
                                                                                                         3),
      Option{"spacing", Type::number, "X,Y,Z", "The distance between samples of the unsliced field"}.count(1,
                                                                                                           3),
      Option{
          "boundary", Type::word, "KIND",
          "open, wall, closed or periodic; for all axes, or X,Y,Z; default: periodic where the file says so, "
          "else wall for a refined file, else open"}
          .among({"open", "wall", "to_wall", "closed", "periodic"})
          .count(1, 3),
      {"batch", Type::word, "AXES",
       "Take each column (xy) or layer (z) along these axes as a problem of its own"},
      Option{"space", Type::word, "", "Where to extract; default: the GPU, if the build has one"}.among(
          {"host", "device"}),
      {"memory", Type::bytes, "LIMIT",
       "Read in slabs that fit, such as 512M; default: from what the machine has"},
  };
  return options;
}

std::vector<Boundary> boundaries_in(Settings const& input) {
  std::vector<Boundary> boundaries;
  if (input.has("batch") && input.has("boundary"))
    refuse_at(input["batch"].place,
              "the problems of option batch have open ends, so it takes no option boundary");
  if (input.has("batch")) boundaries.push_back(Boundary::open);
  for (std::string const& word : input["boundary"].words()) boundaries.push_back(boundary_named(word));
  return boundaries;
}

io::ReadOptions read_options(Settings const& input) {
  auto const for_each_axis = [&input](char const* name) {
    std::vector<double> const numbers = input[name].numbers();
    return numbers.size() == 1 ? std::vector(3, numbers[0]) : numbers;
  };
  io::ReadOptions read;
  read.dataset = input["dataset"].word;
  read.slice = input["slice"].word;
  read.axes = input["axes"].word;
  read.index_space = input.has("index_space");
  read.origin = for_each_axis("origin");
  read.spacing = for_each_axis("spacing");
  read.coordinates = input["coordinates"].words();
  read.valid_range = input["valid_range"].word;
  if (input.has("unwritten")) read.unwritten = static_cast<double>(input["unwritten"].number);
  if (input.has("max_level")) read.max_level = static_cast<int>(input["max_level"].number);
  if (std::vector<Boundary> const given = boundaries_in(input); !given.empty()) {
    read.wraps.emplace();
    for (std::size_t a = 0; a < 3; ++a)
      (*read.wraps)[a] = given[std::min(a, given.size() - 1)] == Boundary::periodic;
  }
  for (char const* const name : {"dtype", "offset", "byte_order"}) {
    if (input.has(name) && !input.has("shape"))
      refuse_at(input[name].place, "option ", name, " requires option shape");
  }
  if (!input.has("shape")) return read;

  io::RawLayout& raw = read.raw.emplace();
  raw.shape = input["shape"].numbers<std::int64_t>();
  raw.dtype = input["dtype"].word;
  if (input.has("offset")) raw.offset = static_cast<std::int64_t>(input["offset"].number);
  if (input.has("byte_order") && !raw.dtype.empty()) {
    char const order = input["byte_order"].word == "big" ? '>' : '<';
    if (raw.dtype.find_first_of("<>") != 0) raw.dtype.insert(0, 1, order);
    if (raw.dtype[0] != order)
      refuse_at(input["byte_order"].place, "option byte_order contradicts option dtype '", raw.dtype, "'");
  }
  return read;
}

}  // namespace isoblock::plan
