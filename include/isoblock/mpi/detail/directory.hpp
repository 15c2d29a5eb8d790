#pragma once

#include <isoblock/detail/domain/box_tree.hpp>
#include <isoblock/detail/domain/level_scale.hpp>
#include <isoblock/mpi/detail/buckets.hpp>
#include <isoblock/mpi/detail/ordered.hpp>

#include <utility>

namespace isoblock::detail {

/// A box of cells within the domain, as one rank tells others of it.
template <int Dim>
struct Notice {
  /// One with `Provenance::none` is a question: the rank asks what others have there, on any level.
  Piece<Dim> piece;
  int rank;
  int number;  ///< Among the rank's notices.

  [[nodiscard]] bool is_question() const { return piece.provenance == Provenance::none; }
};

/// Tells ranks which boxes others have at some places, on any level.
///
/// A notice goes to the homes of the buckets of its own level. A bucket lies within one parent on the next
/// coarser level, which hands its notices down, level by level. So two boxes meet in a bucket of the finer
/// one, and no home hears of the many fine boxes under a coarse bucket.
template <int Dim>
class Directory {
 public:
  /// `levels` holds every rank's blocks, and `scale` reaches the finest of them.
  Directory(Collective& ranks, Buckets<Dim> const& buckets, LevelScale<Dim> const& scale, LevelSpan levels)
      : ranks_(ranks), buckets_(buckets), scale_(scale), levels_(levels) {}

  /// Those of the other ranks' `pieces` that overlap a question among this rank's, in the order of the ranks.
  /// Collective.
  std::vector<Notice<Dim>> exchange(std::vector<Piece<Dim>> const& pieces) {
    if (ranks_.size() == 1) return {};
    Mail<Posting> postings;
    for (std::size_t n = 0; n < pieces.size(); ++n) {
      buckets_.places_of(pieces[n].box).for_each([&](Index<Dim> const& place) {
        post({pieces[n], ranks_.rank(), static_cast<int>(n)}, pieces[n].level, place, postings);
      });
    }
    hosted_.assign(levels_.finest + 1, {});
    deliver(postings);
    for (int level = levels_.finest; level > levels_.coarsest; --level) tell_parents(level);
    for (int level = levels_.coarsest; level < levels_.finest; ++level) hand_down(level);
    return distinct(joined(ranks_.exchange(answers())));
  }

 private:
  using Place = std::array<std::int64_t, Dim>;

  struct Posting {
    Notice<Dim> notice;
    Index<Dim> place;
    int level;
  };

  struct Bucket {
    std::vector<Notice<Dim>> notices;
    std::vector<Index<Dim>> children;  ///< Those that have a notice, or a descendant with one.
  };

  Bucket& bucket(int level, Index<Dim> const& place) { return hosted_[level][ordered(place)]; }

  [[nodiscard]] Index<Dim> parent_of(Index<Dim> place) const {
    for (int a = 0; a < Dim; ++a) place[a] /= scale_.lattice().ratio;
    return place;
  }

  void post(Notice<Dim> const& notice, int level, Index<Dim> const& place, Mail<Posting>& postings) const {
    postings[buckets_.home(level, place)].push_back({notice, place, level});
  }

  void deliver(Mail<Posting> const& postings) {
    for (Posting const& posting : joined(ranks_.exchange(postings)))
      bucket(posting.level, posting.place).notices.push_back(posting.notice);
  }

  void tell_parents(int level) {
    Mail<Index<Dim>> children;
    for (auto const& hosted : hosted_[level]) {
      Index<Dim> place{};
      for (int a = 0; a < Dim; ++a) place[a] = hosted.first[a];
      children[buckets_.home(level - 1, parent_of(place))].push_back(place);
    }
    for (Index<Dim> const& place : joined(ranks_.exchange(children)))
      bucket(level - 1, parent_of(place)).children.push_back(place);
  }

  void hand_down(int level) {
    Mail<Posting> postings;
    for (auto const& hosted : hosted_[level]) {
      for (Index<Dim> const& child : hosted.second.children) {
        IndexBox<Dim> const region = scale_.on_finest(buckets_.samples_in(level + 1, child), level + 1);
        for (Notice<Dim> const& notice : hosted.second.notices) {
          if (on_finest(notice).overlaps(region)) post(notice, level + 1, child, postings);
        }
      }
    }
    deliver(postings);
  }

  [[nodiscard]] IndexBox<Dim> on_finest(Notice<Dim> const& notice) const {
    return scale_.on_finest(notice.piece.box, notice.piece.level);
  }

  [[nodiscard]] Mail<Notice<Dim>> answers() const {
    std::vector<Notice<Dim>> heard;
    for (auto const& level : hosted_) {
      for (auto const& hosted : level)
        heard.insert(heard.end(), hosted.second.notices.begin(), hosted.second.notices.end());
    }
    heard = distinct(std::move(heard));
    std::vector<typename BoxTree<Dim>::Entry> entries;
    for (std::size_t n = 0; n < heard.size(); ++n) {
      if (!heard[n].is_question()) entries.push_back({on_finest(heard[n]), 0, static_cast<int>(n)});
    }
    BoxTree<Dim> const tree(std::move(entries));
    Mail<Notice<Dim>> mail;
    std::vector<int> last_told(heard.size(), -1);  // A rank's questions come together.
    for (Notice<Dim> const& question : heard) {
      if (!question.is_question()) continue;
      tree.for_each_overlap(on_finest(question), {}, [&](auto const& entry) {
        Notice<Dim> const& answer = heard[entry.number];
        if (answer.rank != question.rank &&
            std::exchange(last_told[entry.number], question.rank) != question.rank)
          mail[question.rank].push_back(answer);
      });
    }
    return mail;
  }

  static std::vector<Notice<Dim>> distinct(std::vector<Notice<Dim>> notices) {
    auto const key = [](Notice<Dim> const& notice) { return std::pair(notice.rank, notice.number); };
    std::sort(notices.begin(), notices.end(), [&](auto const& a, auto const& b) { return key(a) < key(b); });
    auto const same = [&](auto const& a, auto const& b) { return key(a) == key(b); };
    notices.erase(std::unique(notices.begin(), notices.end(), same), notices.end());
    return notices;
  }

  Collective& ranks_;
  Buckets<Dim> const& buckets_;
  LevelScale<Dim> const& scale_;
  LevelSpan levels_;
  std::vector<std::map<Place, Bucket>> hosted_;  ///< For each level.
};

}  // namespace isoblock::detail
