<module>
  <name>objectViewer</name>
  <description>Shows what the robot sees and knows, in yarpview and on a web page.</description>
  <arguments>
    <param default="4.0" desc="How long a sentence stays up.">caption_s</param>
    <param default="127.0.0.1" desc="Where the page listens; 0.0.0.0 opens it to the network.">host</param>
    <param default="8731" desc="The page's port; a free one if it is taken.">http_port</param>
    <param default="" desc="What the page's address must carry. Default: random, beyond loopback.">token</param>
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
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/objectViewer/heard:i</port>
      <description>The listener's heard:o.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/objectViewer/table:i</port>
      <description>sceneKeeper's objects:o.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectViewer/sentences:o</port>
      <description>What is typed on the page, for the teacher.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectViewer/teacher:rpc</port>
      <description>To the teacher's rpc.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectViewer/classifier:rpc</port>
      <description>To the classifier's rpc.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectViewer/listener:rpc</port>
      <description>To the listener's rpc.</description>
    </output>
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
