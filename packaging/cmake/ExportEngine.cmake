# The component engine: find_package(Warpmeter) and its target Warpmeter::engine. The parts that use CUDA are left out,
# since a program reaches them through the worker.
include(CMakePackageConfigHelpers)

set(exported os text model source formats ptx stats isa cuts plan guess protocol client explain sheets library workflow lesson
             report)
add_library(warpmeter_engine INTERFACE)
add_library(Warpmeter::engine ALIAS warpmeter_engine)
target_compile_features(warpmeter_engine INTERFACE cxx_std_20)
foreach(part IN LISTS exported)
  target_link_libraries(warpmeter_engine INTERFACE warpmeter_${part})
endforeach()
foreach(part IN LISTS exported ITEMS engine)
  set_target_properties(warpmeter_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS warpmeter_${part} EXPORT WarpmeterTargets ARCHIVE DESTINATION lib COMPONENT engine
          INCLUDES DESTINATION include/warpmeter)
endforeach()

# The interface, as docs/installing.md describes it. It holds every header that one of them includes, and at most 40.
set(headers
    client/client client/route text/shell_words protocol/messages
    explain/agreement explain/comparison explain/figures explain/finding explain/findings explain/gate
    explain/output_status explain/run_changes explain/work stats/interval
    formats/bundle_file formats/experiment_file formats/json formats/result_file
    library/library workflow/workflow
    model/bundle model/code model/counts model/cuts model/device model/experiment model/kernel_traits model/launch
    model/named_enum model/options model/outputs model/proposal model/result model/trace model/tuning model/types
    model/version os/errors report/json report/text)
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH part)
  install(FILES engine/${header}.hpp DESTINATION include/warpmeter/${part} COMPONENT engine)
endforeach()

install(EXPORT WarpmeterTargets NAMESPACE Warpmeter:: DESTINATION lib/cmake/Warpmeter COMPONENT engine)
write_basic_package_version_file(WarpmeterConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/WarpmeterConfig.cmake" "${PROJECT_BINARY_DIR}/WarpmeterConfigVersion.cmake"
        DESTINATION lib/cmake/Warpmeter COMPONENT engine)
install(DIRECTORY packaging/example DESTINATION share/doc/warpmeter COMPONENT engine)
