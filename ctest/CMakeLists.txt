foreach(folder IN ITEMS unit emulator schemas fuzz lint cmake)
  add_subdirectory(${folder})
endforeach()
