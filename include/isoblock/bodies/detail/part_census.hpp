#pragma once

#include <isoblock/bodies/detail/rows.hpp>
#include <isoblock/bodies/detail/skins.hpp>
#include <isoblock/bodies/detail/sum_on_teams.hpp>
#include <isoblock/bodies/detail/sum_on_threads.hpp>
#include <isoblock/bodies/detail/vertices.hpp>

namespace isoblock::detail::census {

/// The passes of a census over one part, in the order in which they are called.
template <class ExecutionSpace>
class PartCensus {
 public:
  PartCensus(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource)
      : exec_(exec),
        resource_(resource),
        flat_(leaf_geometry(exec, NoMap{})),
        scratch_(exec, resource),
        planned_(exec, resource) {
    for (int n = 0; n < room_count; ++n) copies_.emplace_back(exec, resource);
  }

  /// Classifies the field, and joins its bits into clumps. `footprint` gets all but their bodies.
  void label(Part const& part, double level, Inside inside, bool with_rest, bool is_whole,
             Footprint<ExecutionSpace>& footprint) {
    part_ = &part;
    plan(is_whole);
    scratch_.start_over();
    footprint.clear();
    footprint.tiles = tiles_;
    TileSet const& tiles = tiles_->set;
    std::int64_t const words = std::int64_t{tiles.count} * tiles.words;
    Bits bits{footprint.memory.template take<Word>(words),
              scratch_.template take<Word>(with_rest ? words : 0),
              scratch_.template take<TileSummary<3>>(tiles.count), scratch_.template take<Report>(1)};
    if (!with_rest) bits.present = nullptr;
    if (tiles.count > 0) part.field.classify(tiles_->supply, level, inside, bits);
    clumps_ = find_clumps(footprint.memory, scratch_, frame(), tiles,
                          {bits.inside, bits.present, tiles.words}, coarser_);
    footprint.map = clumps_.map;
    shapes_ = nullptr;
  }

  [[nodiscard]] int clump_count() const { return clumps_.count; }
  [[nodiscard]] FaceList const& foreign_faces() const { return faces_.foreign; }

  /// All but the moments. `largest_volume`, on the device, is raised to the top of each leaf's.
  Tallies tally(Outline const& outline, std::uint64_t* largest_volume) {
    bool const is_curved = frame().map != MapKind::none;
    PieceColumns const columns =
        piece_columns(is_curved ? 0 : Tallies::box_extremes, outline.extreme_count(),
                      outline.counts_cells ? Tallies::geometric_sums : 0, outline.wall_sum());
    for_each_batch(clumps_.active.with_rest, [&](Batch const& batch) {
      Masses const masses = weigh(batch);
      if (!outline.counts_cells) {
        Placement placement = placing(batch, /*with_centres=*/true);
        for (int a = 0; is_curved && a < 3; ++a) placement.boxes[a] = columns.extremes(a);
        placement.largest_volume = largest_volume;
        geometry().place(placement);
        sum(SumPieces<first_moments>{batch,
                                     clumps_.map,
                                     masses,
                                     vectors(),
                                     nullptr,
                                     {columns.sums(0), columns.sums(1), columns.sums(2),
                                      frame().dimension == 3 ? columns.sums(3) : nullptr}});
      }
      int column = Tallies::geometric_sums;
      for (auto const* integrands : {&part_->integrals, &part_->means}) {
        for (LeafField const& integrand : *integrands)
          sum(SumPieces<one_factor>{
              batch, clumps_.map, masses, {fetch(integrand, batch, 0)}, nullptr, {columns.sums(column++)}});
      }
      column = Tallies::box_extremes;
      for (LeafField const& field : part_->extremes) {
        launch_on_tiles("isoblock::bodies::extremes", exec_,
                        BoundPieces{batch, clumps_.map, fetch(field, batch, 0), columns.extremes(column++)});
      }
    });
    Tallies const tallies =
        empty_tallies(scratch_, clumps_.count, outline.extreme_count(), outline.sum_count());
    merge_pieces(columns, tallies);
    merge_shapes(outline, nullptr, tallies);
    if (outline.has_wall_area)
      geometry().sum_walls({frame(), clumps_.map, walls_, tallies, outline.wall_sum()});
    return tallies;
  }

  /// Of a whole domain: the links across its periodic seams, and how many they are.
  std::pair<Link const*, std::int64_t> periodic_links() {
    auto* const links = scratch_.template take<Link>(periodic_.leaves);
    analysis::for_each(exec_, "isoblock::bodies::link_seams", periodic_.leaves,
                       LinkSeams{{frame(), clumps_.map, periodic_}, links});
    return {links, periodic_.leaves};
  }

  void list_skins(int first_clump, std::vector<SkinRun>& skins) {
    std::vector<LevelBox> boxes;
    for (Face const& face : faces_.foreign.faces) boxes.push_back({face.leaves, face.level});
    int* const labels = scratch_.template take<int>(faces_.foreign.leaves);
    label_boxes(scratch_, frame(), {clumps_.map, {}}, boxes, labels);
    append_skins(frame(), faces_.foreign, analysis::download(exec_, labels, faces_.foreign.leaves),
                 first_clump, skins);
  }

  /// Appends boxes that hold the departure points.
  void list_departures(double elapsed, std::vector<LevelBox>& boxes) {
    int const count = tiles_->set.count;
    auto* const bounds = zeroed<Extremes>(scratch_, 3 * std::int64_t{count});
    for_each_batch(false, [&](Batch const& batch) {
      launch_on_tiles("isoblock::bodies::bound_departures", exec_,
                      BoundDepartures{departures(batch, elapsed), bounds});
    });
    std::vector<Extremes> const found = analysis::download(exec_, bounds, 3 * std::int64_t{count});
    for (int tile = 0; tile < count; ++tile) {
      Extremes const* const of_tile = found.data() + 3 * std::ptrdiff_t{tile};
      if (of_tile->above == 0) continue;
      LevelBox& some = boxes.emplace_back(LevelBox{{}, tiles_->places[tile].level});
      for (int a = 0; a < 3; ++a) {
        some.box.begin[a] = static_cast<std::int64_t>(std::floor(of_tile[a].lower()));
        some.box.end[a] = static_cast<std::int64_t>(std::floor(of_tile[a].upper())) + 1;
      }
    }
  }

  /// Each clump's, about the centroid of its body.
  Tallies moments(Outline const& outline, Verdict const* verdicts) {
    Tallies const tallies = empty_tallies(scratch_, clumps_.count, 0, outline.moment_count());
    if (outline.counts_cells) {
      merge_shapes(outline, verdicts, tallies);
      return tallies;
    }
    PieceColumns const columns = piece_columns(0, 0, 0, outline.moment_count());
    Kokkos::Array<PieceSum*, second_moments> sums{columns.sums(0), columns.sums(1), nullptr, columns.sums(2)};
    for (int n = 0; frame().dimension == 3 && n < second_moments; ++n) sums[n] = columns.sums(n);
    for_each_batch(false, [&](Batch const& batch) {
      Masses const masses = weigh(batch);
      geometry().place(placing(batch, /*with_centres=*/true));
      sum(SumPieces<second_moments>{batch, clumps_.map, masses, vectors(), verdicts, sums});
    });
    merge_pieces(columns, tallies);
    return tallies;
  }

  /// Completes the footprint that `label` began.
  void name_bodies(Verdict const* verdicts, Footprint<ExecutionSpace>& footprint) {
    int* const bodies = footprint.memory.template take<int>(clumps_.piece_count);
    analysis::for_each(exec_, "isoblock::bodies::name", clumps_.piece_count,
                       NameBodies{clumps_.map.labels, verdicts, bodies});
    footprint.map.labels = bodies;
  }

  /// `top` is that of the largest leaf of the whole domain.
  void add_overlaps(KnownLabels const& old, int const* piece_bodies, double elapsed, int top,
                    std::vector<PairSum>& found) {
    for (std::uint64_t size = Kokkos::bit_ceil(3 * static_cast<std::uint64_t>(clumps_.piece_count) + 1000);;
         size *= 4) {
      PairTable const table{zeroed<PairSum>(scratch_, static_cast<std::int64_t>(size)), size,
                            zeroed<std::uint64_t>(scratch_, 2)};
      for_each_batch(false, [&](Batch const& batch) {
        if (!frame().is_even()) geometry().place(placing(batch, /*with_centres=*/false));
        launch_on_tiles("isoblock::bodies::overlaps", exec_,
                        SumOverlaps{departures(batch, elapsed), old, unweighted(), top, table});
      });
      if (collect_overlaps(scratch_, table, piece_bodies, top, found)) return;
    }
  }

 private:
  /// A batch has room for these, after the three components of a vector.
  enum Room : int { weight_room = 3, volume_room, room_count };

  /// What the tiles and the faces were planned for.
  struct PlanKey {
    std::shared_ptr<void const> identity;
    std::array<std::int64_t, 14> numbers{};
  };

  [[nodiscard]] Frame const& frame() const { return part_->domain.frame; }
  [[nodiscard]] LeafGeometry const& geometry() const {
    return frame().map == MapKind::none ? flat_ : part_->domain.curved;
  }

  void plan(bool is_whole) {
    PartDomain const& domain = part_->domain;
    Order<3> const order = part_->field.order;
    CellBox const box = domain.grid.value_or(domain.region.value_or(CellBox{{}, {-1}}));
    Cell const counts = frame().counts(0);
    PlanKey const key{
        domain.identity,
        {box.begin[0], box.begin[1], box.begin[2], box.end[0], box.end[1], box.end[2], counts[0], counts[1],
         counts[2], frame().dimension, frame().finest, order.key(), is_whole ? 1 : 0,
         // A grid has no identity, and the volumes are planned too.
         Kokkos::bit_cast<std::int64_t>(frame().is_even() ? frame().even_volume(0) : 0.0)}};
    if (tiles_ && key.identity == key_.identity && key.numbers == key_.numbers) return;
    tiles_.reset();
    auto const tiles =
        std::make_shared<OwnedTiles<ExecutionSpace>>(exec_, resource_, frame().dimension, order);
    std::vector<Piece<3>> const leaves = domain.own_leaves();
    faces_ = PartFaces(frame(), leaves, is_whole);
    if (domain.kept_plan && !domain.region) {
      tiles->cover(*domain.kept_plan(order));
    } else if (domain.grid && !leaves.empty()) {
      frame().dimension == 2 ? tiles->template cover_grid<2>(box) : tiles->template cover_grid<3>(box);
    } else {
      frame().dimension == 2 ? tiles->template cover_blocks<2>(leaves)
                             : tiles->template cover_blocks<3>(leaves);
    }
    planned_.start_over();
    auto const on_device = [&](FaceList const& list) {
      return FaceRange{planned_.copy_of(list.faces), static_cast<int>(list.faces.size()), list.leaves};
    };
    coarser_ = on_device(faces_.coarser);
    periodic_ = on_device(faces_.periodic);
    walls_ = on_device(faces_.walls);
    std::vector<double> volumes;
    for (int level = 0; frame().is_even() && level <= frame().finest; ++level)
      volumes.push_back(frame().even_volume(level));
    volumes_ = planned_.copy_of(volumes);
    key_ = key;
    tiles_ = tiles;
  }

  [[nodiscard]] bool needs_copy(LeafField const& field) const {
    return !field.is_plain || tiles_->mixes_blocks;
  }

  /// As many as a host thread's cache holds. A GPU takes all, unless it needs copies.
  [[nodiscard]] int tiles_at_once() const {
    bool copies = !frame().is_even() || (part_->weight && needs_copy(part_->weight));
    for (auto const* fields : {&part_->integrals, &part_->means, &part_->extremes, &part_->velocity}) {
      for (LeafField const& field : *fields) copies = copies || needs_copy(field);
    }
    if (is_device<ExecutionSpace> && !copies) return clumps_.active.count;
    int const in_3d = is_device<ExecutionSpace> ? 2048 : 8 * core_count(exec_);
    return least(clumps_.active.count, in_3d * (Shape<3>::words / tiles_->set.words));
  }

  template <class Work>
  void for_each_batch(bool with_rest, Work const& work) {
    Batch const& all = clumps_.active;
    batch_size_ = tiles_at_once();
    tile_values_ = scratch_.template take<TileValues>(std::int64_t{room_count} * batch_size_);
    for (int first = 0; first < all.count; first += batch_size_)
      work(Batch{all.list, all.tiles + first, least(batch_size_, all.count - first), all.words, with_rest});
  }

  [[nodiscard]] TileValues* values_in(int number) const {
    return tile_values_ + std::int64_t{number} * batch_size_;
  }

  /// With a copy of this many doubles for each tile, if any.
  ValueRoom room(int number, int doubles) {
    if (doubles == 0) return {values_in(number), nullptr};
    copies_[number].start_over();
    return {values_in(number), copies_[number].template take<double>(std::int64_t{doubles} * batch_size_)};
  }

  [[nodiscard]] int tile_samples() const { return tiles_->set.words * word_bits; }

  TileValues const* fetch(LeafField const& field, Batch const& batch, int number) {
    field.fetch(tiles_->supply, batch, room(number, needs_copy(field) ? tile_samples() : 0));
    return values_in(number);
  }

  [[nodiscard]] Kokkos::Array<TileValues const*, 3> vectors() const {
    return {values_in(0), values_in(1), frame().dimension == 3 ? values_in(2) : nullptr};
  }

  PieceColumns piece_columns(int first_extremes, int extremes_end, int first_sum, int sums_end) {
    std::int64_t const pieces = clumps_.piece_count;
    return {pieces,
            first_extremes,
            first_sum,
            sums_end,
            zeroed<Extremes>(scratch_, pieces * (extremes_end - first_extremes)),
            zeroed<PieceSum>(scratch_, pieces * (sums_end - first_sum))};
  }

  /// Uneven volumes are there once the leaves have been placed.
  [[nodiscard]] Masses unweighted() const {
    return {nullptr, frame().is_even() ? nullptr : values_in(volume_room), volumes_};
  }

  Masses weigh(Batch const& batch) {
    Masses masses = unweighted();
    if (part_->weight) masses.weights = fetch(part_->weight, batch, weight_room);
    return masses;
  }

  Placement placing(Batch const& batch, bool with_centres) {
    Placement placement{batch, frame(), clumps_.map};
    if (!frame().is_even()) placement.volumes = room(volume_room, tile_samples());
    for (int a = 0; with_centres && a < frame().dimension; ++a)
      placement.vectors[a] =
          room(a, frame().map == MapKind::none ? Placement::centres_in_tile : tile_samples());
    return placement;
  }

  template <Terms Count>
  void sum(SumPieces<Count> const& kernel) const {
    char const* const label =
        Count == one_factor ? "isoblock::bodies::integral" : "isoblock::bodies::moments";
    if constexpr (may_run_teams<ExecutionSpace>) {
      if (runs_teams<ExecutionSpace>())
        return launch_on_teams(label, exec_, SumOnTeams<Count>{kernel}, kernel.count, 0);
    }
    if constexpr (!is_device<ExecutionSpace>)
      launch_on_threads(label, exec_, SumOnThreads<Count>{kernel}, kernel.count, 1);
  }

  void merge_pieces(PieceColumns const& columns, Tallies const& tallies) const {
    for (bool const adds : {false, true}) {
      analysis::for_each(exec_, "isoblock::bodies::merge_pieces", clumps_.piece_count,
                         MergePieces{clumps_.map.labels, columns, tallies, adds});
    }
  }

  void merge_shapes(Outline const& outline, Verdict const* verdicts, Tallies const& tallies) {
    if (shapes_ == nullptr) {
      bool const needs_squares = outline.counts_cells && outline.has_moments;
      shapes_ = zeroed<PieceShape>(scratch_, clumps_.piece_count);
      squares_ = needs_squares ? zeroed<PieceSquares>(scratch_, clumps_.piece_count) : nullptr;
      launch_on_tiles("isoblock::bodies::shapes", exec_,
                      ShapePieces{clumps_.active, clumps_.map, shapes_, squares_});
    }
    analysis::for_each(
        exec_, "isoblock::bodies::merge_shapes", clumps_.piece_count,
        MergeShapes{frame(), clumps_.map, shapes_, squares_, verdicts, outline.counts_cells, tallies});
  }

  /// Fetches the velocity, if the leaves have moved.
  Departures departures(Batch const& batch, double elapsed) {
    if (elapsed == 0 || part_->velocity.empty()) return {batch, frame(), clumps_.map, {}, 0};
    for (int a = 0; a < frame().dimension; ++a) fetch(part_->velocity[a], batch, a);
    if (frame().map == MapKind::none) return {batch, frame(), clumps_.map, vectors(), -elapsed};
    geometry().place(
        {batch, frame(), clumps_.map, {}, placing(batch, /*with_centres=*/true).vectors, true, elapsed});
    return {batch, frame(), clumps_.map, vectors(), 1};
  }

  ExecutionSpace exec_;
  MemoryResource<ExecutionSpace> resource_;
  LeafGeometry flat_;
  Scratch<ExecutionSpace> scratch_, planned_;
  std::vector<Scratch<ExecutionSpace>> copies_;  ///< For each room.

  PlanKey key_;
  std::shared_ptr<OwnedTiles<ExecutionSpace>> tiles_;
  PartFaces faces_;
  FaceRange coarser_, periodic_, walls_;
  double const* volumes_ = nullptr;  ///< Of a leaf on each level, if the frame is even.

  Part const* part_ = nullptr;
  Clumps clumps_;
  PieceShape* shapes_ = nullptr;  ///< Null until they are needed.
  PieceSquares* squares_ = nullptr;
  int batch_size_ = 0;
  TileValues* tile_values_ = nullptr;
};

}  // namespace isoblock::detail::census
