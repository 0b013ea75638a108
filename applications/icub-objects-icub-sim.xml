<application>
  <name>icub-objects-icub-sim</name>
  <description>iCub_SIM, with depth from its two eyes, and a head that follows.</description>
  <var name="node">localhost</var>
  <var name="network_node">localhost</var>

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
    <name>stereoDepth</name>
    <parameters>--head icub-sim</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>objectDiscoverer</name>
    <node>${network_node}</node>
  </module>
  <module>
    <name>sceneKeeper</name>
    <parameters>--head icub-sim</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>gazeFollower</name>
    <parameters>--head icub-sim --mode follow</parameters>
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
  <application>
    <name>icub-objects-part-table</name>
  </application>
  <application>
    <name>icub-objects-part-gaze</name>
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
  <connection persist="true">
    <from>/icubSim/cam/left</from>
    <to>/stereoDepth/left:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/cam/right</from>
    <to>/stereoDepth/right:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/head/state:o</from>
    <to>/stereoDepth/head:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/torso/state:o</from>
    <to>/stereoDepth/torso:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/stereoDepth/img:o</from>
    <to>/objectDiscoverer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/stereoDepth/depth:o</from>
    <to>/objectDiscoverer/depth:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectDiscoverer/camera:rpc</from>
    <to>/stereoDepth/rpc</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/head/state:o</from>
    <to>/gazeFollower/head:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/torso/state:o</from>
    <to>/gazeFollower/torso:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/head/state:o</from>
    <to>/sceneKeeper/head:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/torso/state:o</from>
    <to>/sceneKeeper/torso:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/gazeFollower/board:rpc</from>
    <to>/icubSim/head/rpc:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/cartesianController/left_arm/state:o</from>
    <to>/sceneKeeper/left_hand:i</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/cartesianController/right_arm/state:o</from>
    <to>/sceneKeeper/right_hand:i</to>
    <protocol>tcp</protocol>
  </connection>
</application>
