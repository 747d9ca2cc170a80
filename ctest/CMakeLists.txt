foreach(folder IN ITEMS unit emulator golden mock_gpu schemas fuzz lint cmake benchmarks)
  add_subdirectory(${folder})
endforeach()
