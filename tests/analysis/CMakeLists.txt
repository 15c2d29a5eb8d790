# The three programs share one compilation of the extractor.
add_library(analysis_scenes OBJECT scenes.cpp)
target_link_libraries(analysis_scenes PUBLIC isoblock::core)
isoblock_enable_warnings(analysis_scenes)

isoblock_add_test(test_components SOURCES components.cpp LIBRARIES analysis_scenes)
if(TARGET isoblock::mpi)
  isoblock_add_test(test_components_mpi MAIN ranks.cpp LIBRARIES analysis_scenes isoblock::mpi RANKS 1 2 3 8)
endif()
if(TARGET isoblock::surface)
  isoblock_add_test(test_surface SOURCES surface.cpp LIBRARIES analysis_scenes isoblock::surface)
endif()
