# GCC on Linux compiles each kernel for AVX2 and for any x86-64, and picks one at load time. Windows
# cannot pick so, and Clang does not for static functions. There the whole library is compiled a
# second time for AVX2, into one object that shows only its entry points, under the prefix avx2_.
# lib/jobs/twin.h hands a run over to those where the processor has AVX2.
function(toonbake_add_avx2_twin objects_variable)
  get_target_property(sources toonbake_objects SOURCES)
  add_library(toonbake_twin OBJECT ${sources})
  set_target_properties(toonbake_twin PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
  toonbake_configure(toonbake_twin)
  toonbake_reach_inside(toonbake_twin)
  target_compile_options(toonbake_twin PRIVATE -mavx2)
  if(MINGW)
    # Its stack is not aligned for AVX, and its usual code model shares symbols between objects.
    target_compile_options(toonbake_twin PRIVATE -Wa,-muse-unaligned-vector-move -mcmodel=small)
  endif()
  target_compile_definitions(toonbake_objects PRIVATE TB_HAS_AVX2_TWIN)

  set(renames --wildcard --keep-global-symbol=.gomp*) # the two copies share their locks
  foreach(name IN ITEMS tb_run tb_run_settings tb_smooth_normals tb_face_map)
    # GNU's objcopy keeps a symbol by its new name, and LLVM's by its old one.
    list(APPEND renames --redefine-sym=${name}=avx2_${name}
      --keep-global-symbol=avx2_${name} --keep-global-symbol=${name})
  endforeach()
  set(twin ${PROJECT_BINARY_DIR}/toonbake_avx2${CMAKE_C_OUTPUT_EXTENSION})
  add_custom_command(OUTPUT ${twin} DEPENDS toonbake_twin $<TARGET_OBJECTS:toonbake_twin>
    COMMAND ${CMAKE_LINKER} -r -o ${twin} $<TARGET_OBJECTS:toonbake_twin>
    COMMAND ${CMAKE_OBJCOPY} ${renames} ${twin}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(toonbake_avx2 DEPENDS ${twin})
  add_dependencies(toonbake_objects toonbake_avx2)
  set(${objects_variable} ${${objects_variable}} ${twin} PARENT_SCOPE)
endfunction()
