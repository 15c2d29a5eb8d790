isoblock_add_test(amr_tests SOURCES meshes_3d.cpp measures_3d.cpp lower_dimensions.cpp attributes.cpp)
isoblock_compile_early(amr_tests)
