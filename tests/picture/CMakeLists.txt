isoblock_add_test(test_picture SOURCES picture.cpp LIBRARIES isoblock::io $<TARGET_NAME_IF_EXISTS:PNG::PNG>)
