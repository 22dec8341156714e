# What an installation holds. base/installation.h finds it all from the programs' folder.
set(programs kindling kindling-askpass kindling-guard kindling-login kindling-practice-supervisor kindling-window
    kindling-worker kindling_vgpu)
set_target_properties(${programs} PROPERTIES
    INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)

set(top ${PROJECT_SOURCE_DIR})
set(share share/kindling)
set(as_they_are USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${top}/resources ${top}/engine/python ${top}/docs DESTINATION ${share} ${as_they_are})
install(DIRECTORY ${top}/lessons/gpu-training/ DESTINATION ${share}/course ${as_they_are})

install(FILES ${top}/LICENSE notice.txt DESTINATION ${share}/licences/kindling)
install(FILES ${top}/engine/LICENSE DESTINATION ${share}/licences/kindling RENAME engine.txt)
install(FILES ${top}/lessons/gpu-training/LICENSE.md DESTINATION ${share}/licences/kindling RENAME course.md)
install(FILES gather_licences.py DESTINATION ${share})

install(FILES menu.json DESTINATION Menu RENAME kindling.json)
install(PROGRAMS uninstall.sh DESTINATION bin RENAME kindling-uninstall)
install(FILES add-cuda.sh ${top}/environment-cuda.yml DESTINATION ${share}/cuda)
install(DIRECTORY ${top}/engine DESTINATION ${share}/cuda PATTERN python EXCLUDE)
