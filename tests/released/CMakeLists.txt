# What the first release promised. results.cpp is part of core_tests, whose kernels it shares.
isoblock_add_pytest(released.series FILES test_released_series.py MODULES vtk h5py
                    ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/write)
