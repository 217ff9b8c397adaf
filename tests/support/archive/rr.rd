<resource schema="rr" resdir="rr">
  <meta name="title">A small registry</meta>
  <meta name="description">The columns of RegTAP 1.1 that a search for services reads.</meta>
  <meta name="creationDate">2025-01-01T00:00:00Z</meta>
  <meta name="subject">virtual-observatories</meta>

  <table id="resource" onDisk="True" adql="True">
    <column name="ivoid" type="text"/>
    <column name="short_name" type="text"/>
    <column name="res_title" type="unicode"/>
    <column name="res_description" type="unicode"/>
  </table>
  <table id="res_subject" onDisk="True" adql="True">
    <column name="ivoid" type="text"/>
    <column name="res_subject" type="text"/>
  </table>
  <table id="capability" onDisk="True" adql="True">
    <column name="ivoid" type="text"/>
    <column name="cap_index" type="smallint" required="True"/>
    <column name="standard_id" type="text"/>
  </table>
  <table id="interface" onDisk="True" adql="True">
    <column name="ivoid" type="text"/>
    <column name="cap_index" type="smallint" required="True"/>
    <column name="intf_type" type="text"/>
    <column name="intf_role" type="text"/>
    <column name="access_url" type="text"/>
    <column name="mirror_url" type="text"/>
  </table>

  <LOOP listItems="resource res_subject capability interface">
    <events>
      <data id="load_\item">
        <sources>\item.csv</sources>
        <csvGrammar enc="utf-8"/>
        <make table="\item"><rowmaker idmaps="*"/></make>
      </data>
    </events>
  </LOOP>
</resource>
