if(ISOBLOCK_HAS_DEVICE)
  isoblock_add_test(parking_tests SOURCES parking.cpp)
endif()
