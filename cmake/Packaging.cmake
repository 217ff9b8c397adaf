# `cmake --install build/release` installs, and scripts/package makes a .deb.
include(GNUInstallDirs)

# As for Debian's own tools, DEBFULLNAME and DEBEMAIL say who maintains the package.
set(maintainer "The Milliard developers")
if(DEFINED ENV{DEBFULLNAME})
    set(maintainer "$ENV{DEBFULLNAME}")
endif()
set(CPACK_PACKAGE_CONTACT "${maintainer} <$ENV{DEBEMAIL}>")
string(TIMESTAMP today "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(resources/debian/changelog.in changelog @ONLY)

# Installs what a command prints as the file NAME.gz in FOLDER. It runs only then, so that no build needs its tools.
function(milliard_install_printed folder name)
    set(file ${PROJECT_BINARY_DIR}/${name}.gz)
    list(JOIN ARGN "]] [[" command)
    install(CODE "execute_process(COMMAND [[${command}]] COMMAND gzip -9n OUTPUT_FILE [[${file}]]
        COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${file} DESTINATION ${folder})
    # After `sudo cmake --install`, it would be in the user's way.
    install(CODE "file(REMOVE [[${file}]])")
endfunction()

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES resources/milliard.desktop DESTINATION ${share}/applications)
install(FILES resources/milliard.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES resources/milliard.mime.xml DESTINATION ${share}/mime/packages RENAME milliard.xml)
install(FILES resources/milliard.metainfo.xml DESTINATION ${share}/metainfo RENAME local.milliard.milliard.metainfo.xml)
install(FILES resources/debian/copyright DESTINATION ${share}/doc/milliard)
install(DIRECTORY docs/ DESTINATION ${share}/doc/milliard PATTERN __pycache__ EXCLUDE PATTERN .* EXCLUDE)
milliard_install_printed(${share}/doc/milliard changelog cat ${PROJECT_BINARY_DIR}/changelog)
milliard_install_printed(${CMAKE_INSTALL_MANDIR}/man1 milliard.1
    python3 ${PROJECT_SOURCE_DIR}/scripts/manual_page.py $<TARGET_FILE:milliard>)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME milliard)
set(CPACK_PACKAGE_DESCRIPTION
    "Opens catalogues in the usual formats and shows them as linked density maps\nand histograms, in which rows can be selected and exported.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Finding the linked libraries needs Debian's dpkg-dev and file. What Qt loads at run time is listed by hand.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libqt6svg6, libqt6sql6-sqlite, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "ca-certificates, libgl1-mesa-dri, qt6-wayland, libqt6sql6-psql, libqt6sql6-odbc")
include(CPack)
