isoblock_add_test(test_sampling SOURCES sampling.cpp)
