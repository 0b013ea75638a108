<module>
  <name>featureExtractor</name>
  <description>Turns crops into vectors with a pretrained network.</description>
  <arguments>
    <param default="mobilenetv3_large_100.ra_in1k" desc="A timm model's name, or a folder with its config.json and model.safetensors.">model</param>
    <param default="160" desc="Side of the picture that the network sees.">side_px</param>
    <param default="auto" desc="Where it runs: cpu, cuda, or auto for a GPU if any.">device</param>
  </arguments>
  <data>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/featureExtractor/views:i</port>
      <description>The segmenter's views.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/featureExtractor/views:o</port>
      <description>The same views, each with its vector.</description>
    </output>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/featureExtractor/table:i</port>
      <description>The discoverer's views.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/featureExtractor/table:o</port>
      <description>The same views, each with its vector.</description>
    </output>
    <input>
      <type>ImageRgb</type>
      <port carrier="tcp">/featureExtractor/img:i</port>
      <description>Crops from another program, as caffeCoder takes them.</description>
    </input>
    <output>
      <type>ImageRgb</type>
      <port carrier="tcp">/featureExtractor/img:o</port>
      <description>Each crop that was described.</description>
    </output>
    <output>
      <type>Vector</type>
      <port carrier="tcp">/featureExtractor/code:o</port>
      <description>Each crop's vector, as caffeCoder gives it.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/featureExtractor/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
