#pragma once

#include <isoblock/bodies/detail/rows.hpp>
#include <isoblock/bodies/detail/skins.hpp>
#include <isoblock/bodies/detail/vertices.hpp>

namespace isoblock::detail::census {

/// The passes of a census over one part, in the order in which they are called.
template <class ExecutionSpace>
class PartCensus {
 public:
  /// How many 3D tiles are fetched at once: what a host thread's cache holds, or enough to fill a GPU.
  int batch_tiles;

  PartCensus(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource)
      : batch_tiles(is_device<ExecutionSpace> ? 2048 : 8 * core_count(exec)),
        exec_(exec),
        resource_(resource),
        flat_(leaf_geometry(exec, NoMap{})),
        scratch_(exec, resource),
        buffers_(exec, resource),
        planned_(exec, resource) {}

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
  }

  [[nodiscard]] int clump_count() const { return clumps_.count; }
  [[nodiscard]] FaceList const& foreign_faces() const { return faces_.foreign; }

  /// All but the moments. `largest_volume`, on the device, is raised to the top of each leaf's.
  Tallies tally(Outline const& outline, std::uint64_t* largest_volume) {
    int const dimension = frame().dimension;
    bool const is_curved = frame().map != MapKind::none;
    PieceColumns const columns =
        piece_columns(is_curved ? 0 : Tallies::box_extremes, outline.extreme_count(),
                      outline.counts_cells ? Tallies::geometric_sums : 0, outline.wall_sum());
    auto* const shapes = zeroed<PieceShape>(scratch_, clumps_.piece_count);
    launch_on_tiles("isoblock::bodies::shapes", exec_, ShapePieces{clumps_.active, clumps_.map, shapes});
    Buffers const buffers = take_buffers(!outline.counts_cells, !outline.counts_cells ? dimension : 1);
    for_each_batch(clumps_.active.with_rest, [&](Batch const& batch) {
      if (!outline.counts_cells) {
        Placement placement = weighed(batch, buffers);
        for (int a = 0; is_curved && a < 3; ++a) placement.boxes[a] = columns.extremes(a);
        placement.largest_volume = largest_volume;
        geometry().place(placement);
        sum(batch, buffers.masses, nullptr, nullptr, columns.sums(0));
        for (int a = 0; a < dimension; ++a)
          sum(batch, buffers.masses, buffers.vectors[a], nullptr, columns.sums(1 + a));
      }
      double* const values = buffers.vectors[0];
      int column = Tallies::geometric_sums;
      for (auto const* integrands : {&part_->integrals, &part_->means}) {
        for (LeafField const& integrand : *integrands) {
          integrand.fetch(tiles_->supply, batch, values);
          sum(batch, buffers.masses, values, nullptr, columns.sums(column++));
        }
      }
      column = Tallies::box_extremes;
      for (LeafField const& field : part_->extremes) {
        field.fetch(tiles_->supply, batch, values);
        launch_on_tiles("isoblock::bodies::extremes", exec_,
                        BoundPieces{batch, clumps_.map, values, columns.extremes(column++)});
      }
    });
    Tallies const tallies = merged(shapes, columns, outline.extreme_count(), outline.sum_count());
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
    Buffers const buffers = take_buffers(false, moves(elapsed) ? frame().dimension : 0);
    for_each_batch(false, [&](Batch const& batch) {
      launch_on_tiles("isoblock::bodies::bound_departures", exec_,
                      BoundDepartures{departures(batch, buffers, elapsed), bounds});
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
    PieceColumns const columns = piece_columns(0, 0, 0, outline.moment_count());
    Buffers const buffers = take_buffers(true, frame().dimension);
    for_each_batch(false, [&](Batch const& batch) {
      Placement placement = weighed(batch, buffers);
      placement.verdicts = verdicts;
      geometry().place(placement);
      for (int a = 0, column = 0; a < frame().dimension; ++a) {
        for (int b = a; b < frame().dimension; ++b)
          sum(batch, buffers.masses, buffers.vectors[a], buffers.vectors[b], columns.sums(column++));
      }
    });
    return merged(nullptr, columns, 0, outline.moment_count());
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
    bool const is_even = frame().is_even();
    Buffers const buffers = take_buffers(!is_even, moves(elapsed) ? frame().dimension : 0);
    for (std::uint64_t size = Kokkos::bit_ceil(3 * static_cast<std::uint64_t>(clumps_.piece_count) + 1000);;
         size *= 4) {
      PairTable const table{zeroed<PairSum>(scratch_, static_cast<std::int64_t>(size)), size,
                            zeroed<std::uint64_t>(scratch_, 2)};
      for_each_batch(false, [&](Batch const& batch) {
        if (!is_even) geometry().place({batch, frame(), clumps_.map, buffers.masses});
        launch_on_tiles(
            "isoblock::bodies::overlaps", exec_,
            SumOverlaps{departures(batch, buffers, elapsed), old, buffers.masses, volumes_, top, table});
      });
      if (collect_overlaps(scratch_, table, piece_bodies, top, found)) return;
    }
  }

 private:
  /// For a batch's leaves. Those that are not needed are null.
  struct Buffers {
    double* masses = nullptr;
    Kokkos::Array<double*, 3> vectors{};
  };

  /// What the tiles and the faces were planned for.
  struct PlanKey {
    std::shared_ptr<void const> identity;
    std::array<std::int64_t, 14> numbers{};
  };

  [[nodiscard]] Frame const& frame() const { return part_->domain.frame; }
  [[nodiscard]] LeafGeometry const& geometry() const {
    return frame().map == MapKind::none ? flat_ : part_->domain.curved;
  }
  [[nodiscard]] bool moves(double elapsed) const { return elapsed != 0 && !part_->velocity.empty(); }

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
    if (domain.grid && !leaves.empty()) {
      frame().dimension == 2 ? tiles->template cover_grid<2>(box) : tiles->template cover_grid<3>(box);
    } else {
      frame().dimension == 2 ? tiles->template cover_blocks<2>(leaves)
                             : tiles->template cover_blocks<3>(leaves);
    }
    faces_ = PartFaces(frame(), leaves, is_whole);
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

  [[nodiscard]] int tiles_at_once() const {
    return least(clumps_.active.count, batch_tiles * (Shape<3>::words / tiles_->set.words));
  }

  Buffers take_buffers(bool masses, int vectors) {
    std::int64_t const count = clumps_.active.first_value(tiles_at_once());
    buffers_.start_over();
    Buffers taken;
    for (int a = 0; a < vectors; ++a) taken.vectors[a] = buffers_.template take<double>(count);
    if (masses) taken.masses = buffers_.template take<double>(count);
    return taken;
  }

  template <class Work>
  void for_each_batch(bool with_rest, Work const& work) const {
    Batch const& all = clumps_.active;
    for (int first = 0; first < all.count; first += tiles_at_once())
      work(Batch{all.list, all.tiles + first, least(tiles_at_once(), all.count - first), all.words,
                 with_rest});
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

  /// Fetches the weights, and asks for masses and centres.
  [[nodiscard]] Placement weighed(Batch const& batch, Buffers const& buffers) const {
    if (part_->weight) part_->weight.fetch(tiles_->supply, batch, buffers.masses);
    return {batch, frame(), clumps_.map, buffers.masses, static_cast<bool>(part_->weight), buffers.vectors};
  }

  void sum(Batch const& batch, double const* masses, double const* factor, double const* second_factor,
           PieceSum* sums) const {
    launch_on_tiles("isoblock::bodies::sum", exec_,
                    SumPieces{batch, clumps_.map, masses, volumes_, factor, second_factor, sums});
  }

  Tallies merged(PieceShape const* shapes, PieceColumns const& columns, int extreme_count, int sum_count) {
    Tallies const tallies = empty_tallies(scratch_, clumps_.count, extreme_count, sum_count);
    for (bool const adds : {false, true}) {
      analysis::for_each(
          exec_, "isoblock::bodies::merge_pieces", clumps_.piece_count,
          MergePieces{frame(), tiles_->set, clumps_.map.labels, shapes, columns, tallies, adds});
    }
    return tallies;
  }

  /// Fetches the velocity, if there are buffers for it.
  [[nodiscard]] Departures departures(Batch const& batch, Buffers const& buffers, double elapsed) const {
    Departures found{batch, frame(), clumps_.map, buffers.vectors, -elapsed};
    if (buffers.vectors[0] == nullptr) return found;
    for (int a = 0; a < frame().dimension; ++a)
      part_->velocity[a].fetch(tiles_->supply, batch, buffers.vectors[a]);
    if (frame().map == MapKind::none) return found;
    geometry().place({batch, frame(), clumps_.map, nullptr, false, buffers.vectors, nullptr, true, elapsed});
    found.factor = 1;
    return found;
  }

  ExecutionSpace exec_;
  MemoryResource<ExecutionSpace> resource_;
  LeafGeometry flat_;
  Scratch<ExecutionSpace> scratch_, buffers_, planned_;

  PlanKey key_;
  std::shared_ptr<OwnedTiles<ExecutionSpace>> tiles_;
  PartFaces faces_;
  FaceRange coarser_, periodic_, walls_;
  double const* volumes_ = nullptr;  ///< Of a leaf on each level, if the frame is even.

  Part const* part_ = nullptr;
  Clumps clumps_;
};

}  // namespace isoblock::detail::census
