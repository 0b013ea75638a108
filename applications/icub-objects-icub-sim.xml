<application>
  <name>icub-objects-icub-sim</name>
  <description>The left eye of iCub_SIM.</description>
  <var name="node">localhost</var>

  <module>
    <name>rlsClassifier</name>
    <parameters>--platform icub-sim</parameters>
    <node>${node}</node>
  </module>

  <application>
    <name>icub-objects-part-hand</name>
  </application>
  <application>
    <name>icub-objects-part-view</name>
  </application>

  <connection persist="true">
    <from>/icubSim/cam/left</from>
    <to>/motionSegmenter/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/cam/left</from>
    <to>/objectViewer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
</application>
