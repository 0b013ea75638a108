<module>
  <name>objectTeacher</name>
  <description>Runs the lessons and answers questions.</description>
  <arguments>
    <param default="en" desc="en, it, or the path of a phrase file.">language</param>
    <param default="30" desc="Different views that end a lesson.">lesson_views</param>
    <param default="20.0" desc="Time after which a lesson ends anyway.">lesson_limit_s</param>
    <param default="human" desc="Who holds the object; robot needs actionsRenderingEngine.">holder</param>
    <param default="0.67" desc="Side of the crop at the robot's hand, in picture heights.">hand_share</param>
    <param default="" desc="Where `record` writes, on the segmenter's machine.">dataset</param>
    <param default="20.0" desc="Length of a take.">record_s</param>
  </arguments>
  <data>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/intents:i</port>
      <description>The listener's intents:o.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/sentences:i</port>
      <description>Typed sentences; the replies go to text:o.</description>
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
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/scene:rpc</port>
      <description>To sceneKeeper's rpc. Optional, as are all below.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/gaze:rpc</port>
      <description>To gazeFollower's rpc.</description>
    </output>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/human:io</port>
      <description>Takes onthefly-recognition's commands.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/are/cmd:io</port>
      <description>To actionsRenderingEngine's cmd:io.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/are/get:io</port>
      <description>To its get:io.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/are/hand:io</port>
      <description>To its get:io too, to locate the hand.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectTeacher/box:o</port>
      <description>Where the robot's hand is, for the segmenter's box:i.</description>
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
