isoblock_add_test(test_write SOURCES write.cpp growing.cpp series.cpp LIBRARIES isoblock::write)
if(ISOBLOCK_HAS_HDF5)
  target_link_libraries(test_write PRIVATE HDF5::HDF5 $<$<BOOL:${HDF5_IS_PARALLEL}>:MPI::MPI_CXX>)
endif()

isoblock_add_program(write_samples SOURCES write_samples.cpp LIBRARIES isoblock::write)
set_target_properties(write_samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
isoblock_add_pytest(test_write_read_back FILES test_formats.py test_series.py MODULES vtk h5py)
