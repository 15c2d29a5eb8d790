if(NOT TARGET isoblock::io)
  return()
endif()

isoblock_add_test(test_read SOURCES field_reader.cpp parsers.cpp LIBRARIES isoblock::io)
