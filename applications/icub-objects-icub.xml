<application>
  <name>icub-objects-icub</name>
  <description>The real iCub's left eye, undistorted by camCalib.</description>
  <var name="node">localhost</var>

  <module>
    <name>rlsClassifier</name>
    <parameters>--platform icub</parameters>
    <node>${node}</node>
  </module>

  <application>
    <name>icub-objects-part-hand</name>
  </application>
  <application>
    <name>icub-objects-part-view</name>
  </application>

  <connection persist="true">
    <from>/icub/camcalib/left/out</from>
    <to>/motionSegmenter/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/camcalib/left/out</from>
    <to>/objectViewer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
</application>
