#include "welder.hpp"

namespace isoblock::cli {

void Welder::add(Surface piece, Slab const* part) {
  if (plan_->count() == 1 && part == nullptr && piece.tally.vertices > 0) {
    surface_ = std::move(piece);
    return;
  }
  Tally& tally = surface_.tally;
  tally.vertices += piece.tally.vertices;
  tally.simplices += piece.tally.simplices;
  tally.measure += piece.tally.measure;
  tally.fingerprint += piece.tally.fingerprint;
  tally.seconds += piece.tally.seconds;

  std::vector<std::int32_t> new_rows;
  std::vector<std::int32_t> welded_row(piece.edge_ids.size());
  for (std::size_t row = 0; row < piece.edge_ids.size(); ++row) {
    std::int64_t const edge = piece.edge_ids[row];
    GridEdge const place = plan_->edge(edge);
    bool const is_shared = plan_->is_shared(place);
    welded_row[row] = vertex_index(surface_.edge_ids.size() + new_rows.size());
    if (is_shared || (part != nullptr && part->has_on_face(place))) {
      auto const [entry, is_new] =
          (is_shared ? shared_rows_ : rows_between_parts_).try_emplace(edge, welded_row[row]);
      if (!is_new) {
        welded_row[row] = entry->second;
        --tally.vertices;
        continue;
      }
    }
    if (is_shared || keeps_mesh_) new_rows.push_back(static_cast<std::int32_t>(row));
  }

  if (!keeps_mesh_) {
    for (std::int32_t const row : new_rows) surface_.edge_ids.push_back(piece.edge_ids[row]);
    return;
  }
  append_vertices(surface_, piece, new_rows);
  for (std::int32_t const row : piece.simplices) surface_.simplices.push_back(welded_row[row]);
}

}  // namespace isoblock::cli
