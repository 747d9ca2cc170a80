foreach(folder IN ITEMS unit emulator golden schemas fuzz lint cmake)
  add_subdirectory(${folder})
endforeach()
