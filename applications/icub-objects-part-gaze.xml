<application>
  <name>icub-objects-part-gaze</name>
  <description>Shared part: the connections of gazeFollower, which a platform adds.</description>

  <connection persist="true">
    <from>/motionSegmenter/target:o</from>
    <to>/gazeFollower/target:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/gaze:rpc</from>
    <to>/gazeFollower/rpc</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/gazeFollower/gaze:rpc</from>
    <to>/iKinGazeCtrl/rpc</to>
    <protocol>tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/gazeFollower/xd:o</from>
    <to>/iKinGazeCtrl/xd:i</to>
    <protocol>tcp</protocol>
  </connection>
</application>
