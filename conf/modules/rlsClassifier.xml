<module>
  <name>rlsClassifier</name>
  <description>Learns objects by incremental regularised least squares, names them, and owns the memory.</description>
  <arguments>
    <param default="" desc="The memory's folder. Default: memory/PLATFORM in the user's YARP context.">memory</param>
    <param default="default" desc="Which of the user's memories to open, if none is given.">platform</param>
    <param default="false" desc="At the end, throw away all changes to the memory.">visitor</param>
    <param default="15" desc="Frames that vote on an answer.">window_frames</param>
  </arguments>
  <data>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/views:i</port>
      <description>The extractor's views.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/views:o</port>
      <description>The same views, each with its answer.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/answers:o</port>
      <description>((name familiarity (tlx tly brx bry)) ...); unknown is "".</description>
    </output>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/table:i</port>
      <description>The extractor's table:o.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/table:o</port>
      <description>The same views, each with its answer.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/extractor:rpc</port>
      <description>To the extractor's rpc, to vary and re-learn pictures.</description>
    </output>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/features:i</port>
      <description>Instead of views: bare vectors, as caffeCoder sends them.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/scores:o</port>
      <description>((name score) ...) for each frame, as linearClassifier's.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/classification:o</port>
      <description>The name, or ?, as linearClassifier's.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/rlsClassifier/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
