if(NOT TARGET isoblock::mpi OR NOT TARGET isoblock::write)
  return()
endif()

isoblock_add_test(test_mpi MAIN ranks.cpp LIBRARIES isoblock::mpi isoblock::write RANKS 1 2 3 8)
isoblock_compile_early(test_mpi)
isoblock_add_pytest(mpi_series FILES test_rank_series.py MODULES vtk h5py
                    ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/write)
if(TARGET insitu_droplets)
  isoblock_add_pytest(insitu_droplets FILES test_droplets.py MODULES pytest
                      ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/write)
endif()
