<module>
  <name>stageCamera</name>
  <description>Renders a hand that shows objects before cluttered shelves, and a table.</description>
  <arguments>
    <param default="33.0" desc="Frames a second.">rate_hz</param>
    <param default="320" desc="Width of the picture.">width_px</param>
    <param default="240" desc="Height of the picture.">height_px</param>
    <param default="1.0" desc="How fast the hand moves; 0 holds it still.">pace</param>
    <param default="1.0" desc="How far to the sides the hand goes.">sway</param>
    <param default="0" desc="Chooses the clutter and the movements.">seed</param>
  </arguments>
  <data>
    <output>
      <type>ImageRgb</type>
      <port carrier="tcp">/stageCamera/img:o</port>
      <description>The rendered frames.</description>
    </output>
    <output>
      <type>ImageMono</type>
      <port carrier="tcp">/stageCamera/labels:o</port>
      <description>The truth: 1 room, 2 shown thing, 3 arm, from 4 the table's.</description>
    </output>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/stageCamera/head:i</port>
      <description>A head's state:o, whose neck pitch and yaw turn the camera.</description>
    </input>
    <output>
      <type>ImageFloat</type>
      <port carrier="tcp">/stageCamera/depth:o</port>
      <description>Their depth in metres, while the table is set.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/stageCamera/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
