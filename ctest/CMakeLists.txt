foreach(folder IN ITEMS unit lint cmake)
  add_subdirectory(${folder})
endforeach()
