<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- An id must look like a reversed domain. The project has none, and nobody can own one under "local". -->
  <id>local.milliard.milliard</id>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <name>Milliard</name>
  <summary>Explore tables of a billion rows</summary>
  <description>
    <p>
      Milliard is an explorer for very large tables, made for astronomers first. Open a FITS, HDF5, VOTable or text
      file, fly through density maps, lasso a cluster, and see it in every linked view. Counts are exact.
    </p>
    <ul>
      <li>Density maps, histograms, the sky and 3-D views, and figures for a paper</li>
      <li>Browsing, editing, sorting, grouping, joining and cross-matching</li>
      <li>Queries in ADQL, on open tables and at archives of the Virtual Observatory</li>
      <li>Workspaces, scripts and a command line</li>
    </ul>
  </description>
  <launchable type="desktop-id">milliard.desktop</launchable>
  <provides>
    <binary>milliard</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
