<module>
  <name>speechListener</name>
  <description>Finds commands in a microphone's sound.</description>
  <arguments>
    <param default="openai/whisper-base" desc="A multilingual Whisper model's name, or its folder.">model</param>
    <param default="en" desc="en, it, or the path of a phrase file.">language</param>
    <param default="true" desc="Need the robot's name before a command, unless it has just spoken.">wake_word</param>
    <param default="6.0" desc="How long after it has spoken the robot needs no name.">attention_s</param>
    <param default="false" desc="Ignore the microphone, except after `talk`.">muted</param>
    <param default="0.35" desc="The silence that ends an utterance.">pause_s</param>
  </arguments>
  <data>
    <input>
      <type>Sound</type>
      <port carrier="tcp">/speechListener/audio:i</port>
      <description>The recorder's audio:o, at any rate.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/speechListener/text:i</port>
      <description>Sentences from a keyboard or another recogniser.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/speechListener/names:i</port>
      <description>The teacher's names:o.</description>
    </input>
    <input>
      <type>Bottle</type>
      <port carrier="tcp">/speechListener/said:i</port>
      <description>The teacher's text:o, to know its own voice.</description>
    </input>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/speechListener/intents:o</port>
      <description>intent name new_name text, for each command.</description>
    </output>
    <output>
      <type>Bottle</type>
      <port carrier="tcp">/speechListener/heard:o</port>
      <description>text verdict, for all that was heard.</description>
    </output>
  </data>
  <services>
    <server>
      <type>Bottle</type>
      <port carrier="tcp">/speechListener/rpc</port>
      <description>Commands; `help` lists them.</description>
    </server>
  </services>
</module>
