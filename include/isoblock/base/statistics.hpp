#pragma once

#include <cstddef>
#include <cstdint>

namespace isoblock {

/// Seconds in each pass. They are measured only on request, because that waits for each pass.
struct PassTimes {
  double descend = 0;
  double classify = 0;
  double select = 0;
  double count = 0;
  double scan = 0;
  double emit = 0;
  double measure = 0;
};

/// What an extractor's last call did. A tile is a block of the pipeline: 32 x 32 x 8 samples in 3D, else
/// 1024.
struct Statistics {
  std::int64_t tiles_seen = 0;    ///< Classified, once for each level.
  std::int64_t tiles_active = 0;  ///< Those that the later passes worked on.
  int rounds = 0;                 ///< Runs of the pipeline: one for each slab and each group of levels.
  int repeats = 0;                ///< Times the field had to be classified again, after scratch had grown.
  int reallocations = 0;
  std::size_t scratch_bytes = 0;  ///< Held now, apart from the output.
  std::size_t bytes_held = 0;     ///< Held now, in all.
  std::size_t bytes_at_peak = 0;  ///< The most held during the call.
  PassTimes seconds;
};

}  // namespace isoblock
