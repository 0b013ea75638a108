<application>
  <name>icub-objects-stage</name>
  <description>Rendered objects, with no hardware.</description>
  <var name="node">localhost</var>
  <var name="network_node">localhost</var>

  <module>
    <name>stageCamera</name>
    <node>${node}</node>
  </module>
  <module>
    <name>rlsClassifier</name>
    <parameters>--platform stage</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>speechListener</name>
    <parameters>--wake_word false</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>objectDiscoverer</name>
    <node>${network_node}</node>
  </module>
  <module>
    <name>sceneKeeper</name>
    <node>${node}</node>
  </module>

  <application>
    <name>icub-objects-part-voice</name>
  </application>
  <application>
    <name>icub-objects-part-hand</name>
  </application>
  <application>
    <name>icub-objects-part-view</name>
  </application>
  <application>
    <name>icub-objects-part-table</name>
  </application>

  <connection persist="true">
    <from>/stageCamera/img:o</from>
    <to>/motionSegmenter/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/stageCamera/img:o</from>
    <to>/objectViewer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/stageCamera/img:o</from>
    <to>/objectDiscoverer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/stageCamera/depth:o</from>
    <to>/objectDiscoverer/depth:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectDiscoverer/camera:rpc</from>
    <to>/stageCamera/rpc</to>
    <protocol>tcp</protocol>
  </connection>
</application>
