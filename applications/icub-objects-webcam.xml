<application>
  <name>icub-objects-webcam</name>
  <description>This computer's camera.</description>
  <var name="node">localhost</var>

  <module>
    <name>yarpdev</name>
    <parameters>--device deviceBundler --wrapper_device frameGrabber_nws_yarp --attached_device openCVGrabber --name /webcam</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>rlsClassifier</name>
    <parameters>--platform webcam</parameters>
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
    <from>/webcam</from>
    <to>/motionSegmenter/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/webcam</from>
    <to>/objectViewer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
</application>
