<module>
  <name>gazeFollower</name>
  <description>Keeps the shown object in view, and looks where it is told to.</description>
  <arguments>
    <param default="v2" desc="The robot's kinematics.">head</param>
    <param default="off" desc="off leaves the head alone, still obeys `look`, follow also tracks the shown object.">mode</param>
    <param default="40.0" desc="The fastest that the head turns.">speed_deg_s</param>
    <param default="0.75" desc="The camera's focal length, in widths of its picture.">focal_widths</param>
  </arguments>
  <data>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/gazeFollower/target:i</port>
      <description>The segmenter's target:o.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/gazeFollower/head:i</port>
      <description>The head's state:o.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/gazeFollower/torso:i</port>
      <description>The torso's state:o.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/gazeFollower/gaze:rpc</port>
      <description>To iKinGazeCtrl's rpc. While connected, that moves the head.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/gazeFollower/xd:o</port>
      <description>To iKinGazeCtrl's xd:i.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/gazeFollower/board:rpc</port>
      <description>To the head's rpc:i, for when iKinGazeCtrl is not running.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/gazeFollower/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
