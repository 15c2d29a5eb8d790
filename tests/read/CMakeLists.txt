if(NOT TARGET isoblock::io)
  return()
endif()

isoblock_add_test(test_read SOURCES dataset.cpp field_reader.cpp parsers.cpp refined_placement.cpp LIBRARIES isoblock::io)

add_executable(print_field print_field.cpp)
target_link_libraries(print_field PRIVATE isoblock::read)
isoblock_enable_warnings(print_field)
set_target_properties(print_field PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
if(ISOBLOCK_HAS_HDF5)
  isoblock_add_pytest(read.refined FILES test_refined.py test_refined_refusals.py test_refined_nodes.py
                      MODULES numpy h5py)
  isoblock_add_pytest(read.meaning FILES test_netcdf.py test_coordinates.py test_hdf5.py MODULES numpy h5py)
  isoblock_add_pytest(read.placement FILES test_beside.py test_companions.py test_periodic.py test_steps.py
                      MODULES numpy h5py)
endif()
