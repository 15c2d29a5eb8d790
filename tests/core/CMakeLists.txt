find_package(Threads REQUIRED)
isoblock_add_test(core_tests
  SOURCES blocks.cpp block_plans.cpp random_calls.cpp measures.cpp stored.cpp sample_types.cpp fields.cpp cases.cpp
          guest.cpp ../released/results.cpp
  LIBRARIES Threads::Threads)
target_compile_definitions(core_tests PRIVATE RELEASED_FILES="${PROJECT_SOURCE_DIR}/tests/released/files")
isoblock_compile_early(core_tests)
