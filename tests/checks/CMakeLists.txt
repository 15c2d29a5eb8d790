isoblock_add_test(test_checks SOURCES checks.cpp)
