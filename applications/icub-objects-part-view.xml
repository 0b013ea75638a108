<application>
  <name>icub-objects-part-view</name>
  <description>Shared part: a window on what the robot sees.</description>
  <var name="node">localhost</var>

  <module>
    <name>yarpview</name>
    <parameters>--name /icub-objects/view --title icub-objects --w 640 --h 480 --compact</parameters>
    <node>${node}</node>
  </module>

  <connection persist="true">
    <from>/objectViewer/img:o</from>
    <to>/icub-objects/view</to>
    <protocol>fast_tcp</protocol>
  </connection>
</application>
