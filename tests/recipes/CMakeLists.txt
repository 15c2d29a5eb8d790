isoblock_add_test(test_recipes SOURCES recipes.cpp LIBRARIES $<TARGET_NAME_IF_EXISTS:isoblock_io>
                  $<$<BOOL:${ISOBLOCK_HAS_HDF5}>:hdf5::hdf5_hl> $<$<BOOL:${ISOBLOCK_HAS_HDF5}>:HDF5::HDF5>)
target_include_directories(test_recipes PRIVATE ${PROJECT_SOURCE_DIR}/examples)
isoblock_add_pytest(recipe_docs FILES test_recipe_docs.py MODULES pytest)
