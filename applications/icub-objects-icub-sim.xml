<application>
  <name>icub-objects-icub-sim</name>
  <description>The left eye of iCub_SIM.</description>
  <var name="node">localhost</var>

  <module>
    <name>rlsClassifier</name>
    <parameters>--platform icub-sim</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>speechListener</name>
    <parameters>--wake_word false</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>yarpdev</name>
    <parameters>--device deviceBundler --wrapper_device audioRecorder_nws_yarp --attached_device portaudioRecorder --name /microphone --start --send_sound_on_stop false --min_samples_over_network 1000 --max_samples_over_network 2205</parameters>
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
