<resource schema="demo" resdir="demo">
  <meta name="title">A made-up archive</meta>
  <meta name="description">Stars, images and spectra for Milliard's tests.</meta>
  <meta name="creationDate">2025-01-01T00:00:00Z</meta>
  <meta name="subject">surveys</meta>

  <table id="stars" onDisk="True" adql="True" primary="id" mixin="//scs#q3cindex">
    <meta name="description">Stars that are not there.</meta>
    <column name="id" type="bigint" required="True" ucd="meta.id;meta.main" verbLevel="1" description="Number"/>
    <column name="ra" type="double precision" unit="deg" ucd="pos.eq.ra;meta.main" verbLevel="1"
      description="Right ascension"/>
    <column name="dec" type="double precision" unit="deg" ucd="pos.eq.dec;meta.main" verbLevel="1"
      description="Declination"/>
    <column name="mag" type="double precision" unit="mag" ucd="phot.mag" verbLevel="1" description="Brightness"/>
    <column name="err" type="double precision" unit="arcsec" ucd="stat.error;pos" verbLevel="15"
      description="Error of the position"/>
    <column name="name" type="text" ucd="meta.id" verbLevel="25" description="Designation"/>
  </table>
  <data id="load_stars">
    <sources>stars.csv</sources>
    <csvGrammar/>
    <make table="stars"><rowmaker idmaps="*"/></make>
  </data>
  <service id="cone" allowed="scs.xml">
    <meta name="shortName">demo cone</meta>
    <scsCore queriedTable="stars"><FEED source="//scs#coreDescs"/></scsCore>
  </service>

  <table id="images" onDisk="True" adql="True" mixin="//siap#pgs">
    <mixin collectionName="'demo'">//obscore#publishSIAP</mixin>
  </table>
  <data id="load_images">
    <sources pattern="images/*.fits"/>
    <fitsProdGrammar>
      <rowfilter procDef="//products#define"><bind key="table">"demo.images"</bind></rowfilter>
    </fitsProdGrammar>
    <make table="images">
      <rowmaker>
        <apply procDef="//siap#computePGS"/>
        <apply procDef="//siap#setMeta">
          <bind key="title">@OBJECT</bind>
          <bind key="dateObs">@MJD_OBS</bind>
          <bind key="bandpassId">@FILTER</bind>
          <bind key="bandpassLo">@WAVEMIN</bind>
          <bind key="bandpassHi">@WAVEMAX</bind>
        </apply>
      </rowmaker>
    </make>
  </data>
  <service id="links" allowed="dlget,dlmeta">
    <datalinkCore>
      <descriptorGenerator procDef="//soda#fits_genDesc"/>
      <FEED source="//soda#fits_standardDLFuncs"/>
    </datalinkCore>
  </service>
  <service id="sia" allowed="siap.xml">
    <meta name="shortName">demo images</meta>
    <meta name="sia.type">Pointed</meta>
    <dbCore queriedTable="images"><condDesc original="//siap#protoInput"/></dbCore>
  </service>
  <service id="cutout" allowed="siap.xml">
    <meta name="shortName">demo cut-outs</meta>
    <meta name="sia.type">Cutout</meta>
    <siapCutoutCore queriedTable="images"><condDesc original="//siap#protoInput"/></siapCutoutCore>
  </service>

  <table id="spectra" onDisk="True" adql="True">
    <mixin fluxUnit="Jy" spectralUnit="Angstrom">//ssap#mixc</mixin>
  </table>
  <data id="load_spectra">
    <sources>spectra.csv</sources>
    <csvGrammar>
      <rowfilter procDef="//products#define">
        <bind key="table">"demo.spectra"</bind>
        <bind key="accref">"demo/spectra/" + @file</bind>
        <bind key="path">"demo/spectra/" + @file</bind>
        <bind key="mime">@format</bind>
      </rowfilter>
    </csvGrammar>
    <make table="spectra">
      <rowmaker idmaps="*">
        <apply procDef="//ssap#setMeta">
          <bind key="dstitle">@title</bind>
          <bind key="targname">"Demo A"</bind>
          <bind key="pubDID">"ivo://test.invalid/" + @file</bind>
          <bind key="alpha">10.</bind>
          <bind key="delta">10.</bind>
          <bind key="dateObs">float(@mjd)</bind>
          <bind key="specstart">float(@shortest)</bind>
          <bind key="specend">float(@longest)</bind>
        </apply>
        <apply procDef="//ssap#setMixcMeta"><bind key="dstype">@kind</bind></apply>
      </rowmaker>
    </make>
  </data>
  <service id="ssa" allowed="ssap.xml">
    <meta name="shortName">demo spectra</meta>
    <meta name="ssap.dataSource">pointed</meta>
    <meta name="ssap.testQuery">MAXREC=1</meta>
    <ssapCore queriedTable="spectra"><FEED source="//ssap#hcd_condDescs"/></ssapCore>
  </service>
</resource>
