<module>
  <name>objectTeacher</name>
  <description>Runs the lessons and answers questions.</description>
  <arguments>
    <param default="30" desc="Different views that end a lesson.">lesson_views</param>
    <param default="20.0" desc="Time after which a lesson ends anyway.">lesson_limit_s</param>
  </arguments>
  <data>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/speech:o</port>
      <description>Each sentence that the robot says.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/segmenter:rpc</port>
      <description>To the segmenter's rpc.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/classifier:rpc</port>
      <description>To the classifier's rpc.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
