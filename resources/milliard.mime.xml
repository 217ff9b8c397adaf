<?xml version="1.0" encoding="UTF-8"?>
<!-- What shared-mime-info 2.2 lacks of the types that milliard.desktop names. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-milliard-workspace">
    <comment>Milliard workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="milliard"/>
    <glob pattern="*.milliard"/>
  </mime-type>
  <mime-type type="application/x-votable+xml">
    <comment>VOTable</comment>
    <sub-class-of type="application/xml"/>
    <generic-icon name="x-office-spreadsheet"/>
    <glob pattern="*.vot"/>
    <glob pattern="*.votable"/>
    <magic priority="60">
      <match type="string" offset="0:512" value="&lt;VOTABLE"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-ecsv">
    <comment>ECSV table</comment>
    <sub-class-of type="text/plain"/>
    <generic-icon name="x-office-spreadsheet"/>
    <glob pattern="*.ecsv"/>
    <magic priority="60">
      <match type="string" offset="0" value="# %ECSV"/>
    </magic>
  </mime-type>
  <mime-type type="application/fits">
    <glob pattern="*.colfits"/>
  </mime-type>
</mime-info>
