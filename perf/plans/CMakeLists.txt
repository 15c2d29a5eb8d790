if(TARGET isoblock::plan)
  isoblock_add_program(isoblock_perf_plans SOURCES plans.cpp LIBRARIES isoblock::plan benchmark::benchmark)
endif()
