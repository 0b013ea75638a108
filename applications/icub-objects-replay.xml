<application>
  <name>icub-objects-replay</name>
  <description>A recording in place of the camera.</description>
  <var name="node">localhost</var>

  <module>
    <name>replayCamera</name>
    <node>${node}</node>
  </module>
  <module>
    <name>rlsClassifier</name>
    <parameters>--platform replay</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>speechListener</name>
    <parameters>--wake_word false</parameters>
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

  <connection persist="true">
    <from>/replayCamera/img:o</from>
    <to>/motionSegmenter/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/replayCamera/img:o</from>
    <to>/objectViewer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
</application>
