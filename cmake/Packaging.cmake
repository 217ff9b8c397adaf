# `cmake --install build/release` installs, and `cmake --build build/release --target package` makes a .deb.
include(GNUInstallDirs)

install(FILES resources/milliard.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES resources/milliard.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/milliard RENAME copyright)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/milliard)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME milliard)
set(CPACK_PACKAGE_CONTACT "The Milliard developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Opens catalogues in the usual formats and shows them as linked density maps\nand histograms, in which rows can be selected and exported.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# Finding the linked libraries needs Debian's dpkg-dev and file. What Qt loads at run time is listed by hand.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libqt6svg6, libqt6sql6-sqlite, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1-mesa-dri, qt6-wayland, libqt6sql6-psql, libqt6sql6-odbc")
include(CPack)
