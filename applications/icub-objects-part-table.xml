<application>
  <name>icub-objects-part-table</name>
  <description>Shared part: the connections from the discoverer to the keeper, which a platform adds.</description>

  <connection persist="true">
    <from>/objectDiscoverer/views:o</from>
    <to>/featureExtractor/table:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/featureExtractor/table:o</from>
    <to>/rlsClassifier/table:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/rlsClassifier/table:o</from>
    <to>/sceneKeeper/views:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/sceneKeeper/objects:o</from>
    <to>/objectViewer/table:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/scene:rpc</from>
    <to>/sceneKeeper/rpc</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/sceneKeeper/collector:rpc</from>
    <to>/memory/rpc</to>
    <protocol>tcp</protocol>
  </connection>
</application>
