foreach(folder IN ITEMS unit schemas fuzz lint cmake)
  add_subdirectory(${folder})
endforeach()
