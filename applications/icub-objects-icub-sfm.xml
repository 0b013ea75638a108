<application>
  <name>icub-objects-icub-sfm</name>
  <description>The real iCub, with depth from a running SFM.</description>
  <var name="node">localhost</var>

  <module>
    <name>sceneKeeper</name>
    <node>${node}</node>
  </module>

  <application>
    <name>icub-objects-part-icub</name>
  </application>

  <connection persist="true">
    <from>/icub/camcalib/left/out</from>
    <to>/objectDiscoverer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/SFM/world/cartesian:o</from>
    <to>/objectDiscoverer/world:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
</application>
