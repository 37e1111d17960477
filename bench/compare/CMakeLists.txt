add_executable(snn-compare json.c main.c race.c table.c teams.c)
target_include_directories(snn-compare PUBLIC .)
target_link_libraries(snn-compare PUBLIC snn_bench_harness PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(snn-compare PROPERTIES ENABLE_EXPORTS ON) # The peers' modules call the harness.
snn_strict_warnings(snn-compare)
