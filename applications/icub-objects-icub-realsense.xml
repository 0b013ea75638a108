<application>
  <name>icub-objects-icub-realsense</name>
  <description>The real iCub with a RealSense. Give sceneKeeper's camera option its mounting, to get the root frame.</description>
  <var name="node">localhost</var>

  <module>
    <name>sceneKeeper</name>
    <parameters>--camera unknown</parameters>
    <node>${node}</node>
  </module>

  <application>
    <name>icub-objects-part-icub</name>
  </application>

  <connection persist="true">
    <from>/depthCamera/rgbImage:o</from>
    <to>/objectDiscoverer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/depthCamera/depthImage:o</from>
    <to>/objectDiscoverer/depth:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectDiscoverer/camera:rpc</from>
    <to>/depthCamera/rpc:i</to>
    <protocol>tcp</protocol>
  </connection>
</application>
