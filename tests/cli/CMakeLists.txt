# The tests read meshes back from .vtkhdf.
if(NOT TARGET isoblock_cli OR NOT ISOBLOCK_HAS_HDF5)
  return()
endif()

foreach(subject analysis bad_input batch blocks curvilinear extract formats formulas meaning mpirun outputs pictures plans
                real_files slabs whole_job)
  isoblock_add_pytest(cli.${subject} FILES test_${subject}.py MODULES numpy h5py scipy
                      ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/read)
endforeach()
