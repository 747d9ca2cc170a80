foreach(folder IN ITEMS unit emulator golden schemas fuzz lint cmake benchmarks)
  add_subdirectory(${folder})
endforeach()
