foreach(folder IN ITEMS unit fuzz lint cmake)
  add_subdirectory(${folder})
endforeach()
