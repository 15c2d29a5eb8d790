isoblock_add_test(test_ranges SOURCES numbers.cpp predicates.cpp)
isoblock_add_pytest(test_comparison FILES test_comparison.py MODULES numpy
                    ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/perf)
