<application>
  <name>icub-objects-part-hand</name>
  <description>Shared part: from the segmenter to the teacher. A platform adds a camera and the classifier.</description>
  <var name="node">localhost</var>
  <var name="network_node">localhost</var>

  <module>
    <name>featureExtractor</name>
    <node>${network_node}</node>
  </module>
  <module>
    <name>motionSegmenter</name>
    <node>${node}</node>
  </module>
  <module>
    <name>objectTeacher</name>
    <node>${node}</node>
  </module>
  <module>
    <name>objectViewer</name>
    <node>${node}</node>
  </module>

  <connection persist="true">
    <from>/motionSegmenter/views:o</from>
    <to>/featureExtractor/views:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/featureExtractor/views:o</from>
    <to>/rlsClassifier/views:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/rlsClassifier/views:o</from>
    <to>/objectViewer/views:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/rlsClassifier/extractor:rpc</from>
    <to>/featureExtractor/rpc</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/segmenter:rpc</from>
    <to>/motionSegmenter/rpc</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/classifier:rpc</from>
    <to>/rlsClassifier/rpc</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/box:o</from>
    <to>/motionSegmenter/box:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/text:o</from>
    <to>/objectViewer/speech:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectViewer/sentences:o</from>
    <to>/objectTeacher/sentences:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectViewer/teacher:rpc</from>
    <to>/objectTeacher/rpc</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectViewer/classifier:rpc</from>
    <to>/rlsClassifier/rpc</to>
    <protocol>tcp</protocol>
  </connection>
</application>
