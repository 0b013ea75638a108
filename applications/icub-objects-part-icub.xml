<application>
  <name>icub-objects-part-icub</name>
  <description>Shared part: all of the real iCub but its depth. The head stays off until gazeFollower is told to follow.</description>
  <var name="node">localhost</var>
  <var name="network_node">localhost</var>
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
    <name>gazeFollower</name>
    <node>${node}</node>
  </module>
  <module>
    <name>objectDiscoverer</name>
    <node>${network_node}</node>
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
  <application>
    <name>icub-objects-part-table</name>
  </application>
  <application>
    <name>icub-objects-part-gaze</name>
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
  <connection persist="true">
    <from>/icub/head/state:o</from>
    <to>/gazeFollower/head:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/torso/state:o</from>
    <to>/gazeFollower/torso:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/head/state:o</from>
    <to>/sceneKeeper/head:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/torso/state:o</from>
    <to>/sceneKeeper/torso:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/gazeFollower/board:rpc</from>
    <to>/icub/head/rpc:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/cartesianController/left_arm/state:o</from>
    <to>/sceneKeeper/left_hand:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icub/cartesianController/right_arm/state:o</from>
    <to>/sceneKeeper/right_hand:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/are/cmd:io</from>
    <to>/actionsRenderingEngine/cmd:io</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/are/get:io</from>
    <to>/actionsRenderingEngine/get:io</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/are/hand:io</from>
    <to>/actionsRenderingEngine/get:io</to>
    <protocol>tcp</protocol>
  </connection>
</application>
