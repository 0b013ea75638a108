<application>
  <name>icub-objects-part-voice</name>
  <description>Shared part: the connections of the listener, which a platform adds.</description>

  <connection persist="true">
    <from>/microphone/audio:o</from>
    <to>/speechListener/audio:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/speechListener/intents:o</from>
    <to>/objectTeacher/intents:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/names:o</from>
    <to>/speechListener/names:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectTeacher/text:o</from>
    <to>/speechListener/said:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/speechListener/heard:o</from>
    <to>/objectViewer/heard:i</to>
    <protocol>fast_tcp</protocol>
  </connection>
  <connection persist="true">
    <from>/objectViewer/listener:rpc</from>
    <to>/speechListener/rpc</to>
    <protocol>tcp</protocol>
  </connection>
</application>
