<application>
  <name>icub-objects-gazebo</name>
  <description>iCubGazeboV2_5_visuomanip, whose left eye has depth.</description>
  <var name="node">localhost</var>
  <var name="network_node">localhost</var>

  <module>
    <name>rlsClassifier</name>
    <parameters>--platform gazebo</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>speechListener</name>
    <parameters>--wake_word false</parameters>
    <node>${node}</node>
  </module>
  <module>
    <name>objectDiscoverer</name>
    <parameters>--fx 343.12</parameters>
    <node>${network_node}</node>
  </module>
  <module>
    <name>sceneKeeper</name>
    <node>${node}</node>
  </module>
  <module>
    <name>gazeFollower</name>
    <parameters>--mode follow --focal_widths 1.07</parameters>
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
    <from>/icubSim/cam/left/rgbImage:o</from>
    <to>/motionSegmenter/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/cam/left/rgbImage:o</from>
    <to>/objectViewer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/cam/left/rgbImage:o</from>
    <to>/objectDiscoverer/img:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/icubSim/cam/left/depthImage:o</from>
    <to>/objectDiscoverer/depth:i</to>
    <protocol>fast_tcp</protocol>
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
