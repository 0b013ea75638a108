<module>
  <name>objectViewer</name>
  <description>Draws box, name, confidence and lesson progress on the camera's picture.</description>
  <arguments>
    <param default="4.0" desc="How long a sentence stays up.">caption_s</param>
  </arguments>
  <data>
    <input>
      <type>ImageRgb</type>
      <port carrier="tcp">/objectViewer/img:i</port>
      <description>The camera.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/objectViewer/views:i</port>
      <description>The classifier's views.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/objectViewer/speech:i</port>
      <description>What the robot says, shown as a caption.</description>
    </input>
    <output>
      <type>ImageRgb</type>
      <port carrier="tcp">/objectViewer/img:o</port>
      <description>The annotated picture, for yarpview.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/objectViewer/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
