#include "slab_extractor_kokkos.hpp"

namespace isoblock::cli {

template std::unique_ptr<SlabExtractor> make_slab_extractor<1>(ExtractionSettings const& settings);
template std::unique_ptr<SlabExtractor> make_slab_extractor<2>(ExtractionSettings const& settings);

}  // namespace isoblock::cli
