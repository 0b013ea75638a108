<application>
  <name>icub-objects-icub</name>
  <description>The real iCub's left eye, undistorted by camCalib, with a microphone and iSpeak.</description>
  <var name="node">localhost</var>
  <var name="sound_node">localhost</var>

  <module>
    <name>rlsClassifier</name>
    <parameters>--platform icub</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>speechListener</name>
    <node>${node}</node>
  </module>
  <module>
    <name>yarpdev</name>
    <parameters>--device deviceBundler --wrapper_device audioRecorder_nws_yarp --attached_device portaudioRecorder --name /microphone --start --send_sound_on_stop false --min_samples_over_network 1000 --max_samples_over_network 2205</parameters>
    <node>${sound_node}</node>
  </module>
  <module>
    <name>iSpeak</name>
    <parameters>--package espeak</parameters>
    <node>${sound_node}</node>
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
    <from>/icub/camcalib/left/out</from>
    <to>/motionSegmenter/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/camcalib/left/out</from>
    <to>/objectViewer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/speech:o</from>
    <to>/iSpeak</to>
    <protocol>tcp</protocol>
  </connection>
</application>
