<module>
  <name>sceneKeeper</name>
  <description>Keeps the names and places of the things on the table.</description>
  <arguments>
    <param default="v2" desc="The robot's kinematics.">head</param>
    <param default="left" desc="Where the depth camera is: left (the eye), unknown, or x,y,z,rx,ry,rz from between the eyes: metres right, down and ahead, and a rotation vector in degrees.">camera</param>
    <param default="false" desc="Take the torso's joints as 0 while it sends no state.">torso_at_rest</param>
    <param default="1.5" desc="Things further from the camera are left out.">reach_m</param>
    <param default="30.0" desc="How long a thing out of sight keeps its id.">keep_s</param>
  </arguments>
  <data>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/sceneKeeper/views:i</port>
      <description>The classifier's table:o.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/sceneKeeper/head:i</port>
      <description>The head's state:o.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/sceneKeeper/torso:i</port>
      <description>The torso's state:o.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/sceneKeeper/left_hand:i</port>
      <description>The left Cartesian controller's state:o. Optional.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/sceneKeeper/right_hand:i</port>
      <description>The same for the right.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/sceneKeeper/objects:o</port>
      <description>(((id N) (name S) (seen B) (frame F) (centre_m ...) ...) ...)</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/sceneKeeper/collector:rpc</port>
      <description>To objectsPropertiesCollector's rpc. Optional.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/sceneKeeper/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
