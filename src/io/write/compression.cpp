#include "compression.hpp"

#include <isoblock/detail/support/threads.hpp>

#include <zlib.h>

namespace isoblock::detail {
namespace {

/// A reader's cache of 1 MB holds several.
constexpr std::size_t most_block_bytes = std::size_t{256} << 10;

std::string shuffled(std::string const& numbers, std::size_t number_bytes) {
  std::string planes(numbers.size(), 0);
  std::size_t const count = numbers.size() / number_bytes;
  for (std::size_t byte = 0; byte < number_bytes; ++byte) {
    char* const plane = &planes[byte * count];
    char const* const first = &numbers[byte];
    for (std::size_t n = 0; n < count; ++n) plane[n] = first[n * number_bytes];
  }
  return planes;
}

std::string compressed_block(Column const& column, std::int64_t first, BlockForm form) {
  std::int64_t const rows = std::min(column.rows_a_block, column.rows - first);
  std::string plain((form == BlockForm::plain ? rows : column.rows_a_block) * column.row_bytes(), 0);
  column.fill(first, rows, plain.data());
  if (form == BlockForm::shuffled) plain = shuffled(plain, bytes_of(column.type));
  std::vector<Bytef> block(compressBound(plain.size()));
  uLongf size = block.size();
  // The highest level takes many times as long, and saves 4 %.
  if (compress2(block.data(), &size, reinterpret_cast<Bytef const*>(plain.data()), plain.size(),
                Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  return {reinterpret_cast<char const*>(block.data()), size};
}

}  // namespace

void compress(PolyData& poly, BlockForm form) {
  std::vector<Column*> columns{&poly.points, &poly.connectivity, &poly.offsets};
  for (auto* const arrays : {&poly.point_data, &poly.cell_data}) {
    for (Column& column : *arrays) columns.push_back(&column);
  }
  std::vector<std::pair<Column*, std::int64_t>> blocks;
  for (Column* const column : columns) {
    auto const fitting = static_cast<std::int64_t>(most_block_bytes / column->row_bytes());
    column->rows_a_block = std::max<std::int64_t>(std::min(fitting, column->rows), 1);
    for (std::int64_t first = 0; first < column->rows; first += column->rows_a_block) {
      blocks.emplace_back(column, first);
      column->blocks.emplace_back();
    }
  }
  for_each_on_threads(blocks.size(), [&](std::size_t n) {
    auto const [column, first] = blocks[n];
    column->blocks[first / column->rows_a_block] = compressed_block(*column, first, form);
  });
}

}  // namespace isoblock::detail
