<module>
  <name>objectDiscoverer</name>
  <description>Finds unknown objects in depth pictures.</description>
  <arguments>
    <param default="context" desc="Ours, or the paper's.">method</param>
    <param default="" desc="A folder that `icub-objects train` wrote.">weights</param>
    <param default="0.0" desc="Focal length in pixels; 0 asks the camera.">fx</param>
    <param default="0.0" desc="The vertical one; 0 means fx.">fy</param>
    <param default="0.0" desc="Principal point's column; 0 means the middle.">cx</param>
    <param default="0.0" desc="Its row; 0 means the middle.">cy</param>
    <param default="10.0" desc="Most frames to work on a second.">max_rate_hz</param>
    <param default="40" desc="How many to report, largest first.">max_objects</param>
  </arguments>
  <data>
    <input>
      <type>ImageFloat</type>
      <port carrier="tcp">/objectDiscoverer/depth:i</port>
      <description>Depth in metres, or as ImageMono16 in millimetres.</description>
    </input>
    <input>
      <type>ImageRgbFloat</type>
      <port carrier="tcp">/objectDiscoverer/world:i</port>
      <description>Instead of depth: SFM's points, in the root frame.</description>
    </input>
    <input>
      <type>ImageRgb</type>
      <port carrier="tcp">/objectDiscoverer/img:i</port>
      <description>Colour on the same pixels, paired by time stamp. Optional.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectDiscoverer/camera:rpc</port>
      <description>To the depth camera's rpc, for its intrinsics.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectDiscoverer/objects:o</port>
      <description>(frame F) (objects (((label N) (centre_m ...) ...) ...))</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectDiscoverer/blobs:o</port>
      <description>((tlx tly brx bry) ...) as float64, like lbpExtract's.</description>
    </output>
    <output>
      <type>ImageMono</type>
      <port carrier="tcp">/objectDiscoverer/labels:o</port>
      <description>0 no reading, 1 background, and from 2 each object's mask.</description>
    </output>
    <output>
      <type>ImageRgb</type>
      <port carrier="tcp">/objectDiscoverer/img:o</port>
      <description>The objects in colours, for yarpview.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/objectDiscoverer/views:o</port>
      <description>The objects' views, for featureExtractor.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/objectDiscoverer/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
