<module>
  <name>objectTeacher</name>
  <description>Runs the lessons and answers questions.</description>
  <arguments>
    <param default="en" desc="en, it, or the path of a phrase file.">language</param>
    <param default="30" desc="Different views that end a lesson.">lesson_views</param>
    <param default="20.0" desc="Time after which a lesson ends anyway.">lesson_limit_s</param>
  </arguments>
  <data>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/intents:i</port>
      <description>The listener's intents:o.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/text:o</port>
      <description>Each sentence that the robot says.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/speech:o</port>
      <description>The same for iSpeak, made safe for a shell.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/names:o</port>
      <description>The known names, for the listener.</description>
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
