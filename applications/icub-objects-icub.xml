<application>
  <name>icub-objects-icub</name>
  <description>The real iCub, with depth from its two eyes.</description>
  <var name="node">localhost</var>

  <module>
    <name>stereoDepth</name>
    <node>${node}</node>
  </module>
  <module>
    <name>sceneKeeper</name>
    <node>${node}</node>
  </module>

  <application>
    <name>icub-objects-part-icub</name>
  </application>

  <connection persist="true">
    <from>/icub/camcalib/left/out</from>
    <to>/stereoDepth/left:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/camcalib/right/out</from>
    <to>/stereoDepth/right:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/head/state:o</from>
    <to>/stereoDepth/head:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/torso/state:o</from>
    <to>/stereoDepth/torso:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/stereoDepth/img:o</from>
    <to>/objectDiscoverer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/stereoDepth/depth:o</from>
    <to>/objectDiscoverer/depth:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectDiscoverer/camera:rpc</from>
    <to>/stereoDepth/rpc</to>
    <protocol>tcp</protocol>
  </connection>
</application>
