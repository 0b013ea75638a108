<module>
  <name>replayCamera</name>
  <description>Plays a recording as a camera.</description>
  <arguments>
    <param default="33.0" desc="Frames a second.">rate_hz</param>
    <param default="" desc="A video, a folder of frames or a yarpdatadumper folder.">clip</param>
    <param default="true" desc="Start the clip again when it ends.">loop</param>
  </arguments>
  <data>
    <output>
      <type>ImageRgb</type>
      <port carrier="tcp">/replayCamera/img:o</port>
      <description>The clip's frames, and plain grey ones between clips.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/replayCamera/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
