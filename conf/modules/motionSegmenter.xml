<module>
  <name>motionSegmenter</name>
  <description>Finds the object that a person moves in front of the camera.</description>
  <arguments>
    <param default="motion" desc="Where the box comes from: motion, or port for box:i.">source</param>
    <param default="0.4" desc="Side of the box around a point from box:i, as a share of the picture's height.">box_share</param>
  </arguments>
  <data>
    <input>
      <type>ImageRgb</type>
      <port carrier="tcp">/motionSegmenter/img:i</port>
      <description>The camera.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/motionSegmenter/box:i</port>
      <description>With source port: ((tlx tly brx bry)), ((x y size)) or (x y).</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/motionSegmenter/views:o</port>
      <description>Each frame's views: track, box, crop and mask.</description>
    </output>
    <output>
      <type>ImageRgb</type>
      <port carrier="tcp">/motionSegmenter/crop:o</port>
      <description>A square around the object, while there is one.</description>
    </output>
    <output>
      <type>ImageMono</type>
      <port carrier="tcp">/motionSegmenter/mask:o</port>
      <description>The whole frame, 255 on the object.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/motionSegmenter/box:o</port>
      <description>The tight box, ((tlx tly brx bry)), or nothing in the list.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/motionSegmenter/target:o</port>
      <description>(x y): a moving object's place from the middle, in widths.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/motionSegmenter/blobs:o</port>
      <description>((x y size)) as motionCUT gives it, while there is an object.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/motionSegmenter/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
