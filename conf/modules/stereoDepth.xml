<module>
  <name>stereoDepth</name>
  <description>Computes depth from the two eyes and the head's encoders.</description>
  <arguments>
    <param default="v2" desc="The robot's kinematics.">head</param>
    <param default="" desc="Default: icubEyes.ini in the context cameraCalibration, or iCub_SIM's own values.">calibration</param>
    <param default="false" desc="The pictures are not yet undistorted by camCalib.">raw</param>
    <param default="8.0" desc="Most pairs to match a second.">max_rate_hz</param>
  </arguments>
  <data>
    <input>
      <type>ImageRgb</type>
      <port carrier="tcp">/stereoDepth/left:i</port>
      <description>The left eye.</description>
    </input>
    <input>
      <type>ImageRgb</type>
      <port carrier="tcp">/stereoDepth/right:i</port>
      <description>The right eye.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/stereoDepth/head:i</port>
      <description>The head's state:o.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/stereoDepth/torso:i</port>
      <description>The torso's state:o.</description>
    </input>
    <output>
      <type>ImageFloat</type>
      <port carrier="tcp">/stereoDepth/depth:o</port>
      <description>Metres along the left eye's axis; 0 is no reading.</description>
    </output>
    <output>
      <type>ImageRgb</type>
      <port carrier="tcp">/stereoDepth/img:o</port>
      <description>The undistorted left picture, on the same pixels.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/stereoDepth/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
