<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.normalscope.Normalscope</id>
  <name>Normalscope</name>
  <summary>Inspect, recompute and repair the normals of 3D models</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Normalscope shows why a 3D model shades wrong. It draws normals as arrows, names faults such as
      flipped faces, recomputes or repairs the normals, and exports the model with nothing else changed.
    </p>
  </description>
  <launchable type="desktop-id">normalscope.desktop</launchable>
  <provides>
    <binary>normalscope</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2027-01-08"/>
    <release version="0.1.0" date="2027-01-05"/>
  </releases>
</component>
