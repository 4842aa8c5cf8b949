<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.warpmeter.Warpmeter</id>
  <name>Warpmeter</name>
  <summary>Compare variants of a CUDA kernel</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Warpmeter compiles the variants of a CUDA kernel, runs them at the grid and block sizes you pick, and charts GPU
      time, instruction counts and throughput above their machine code. It names the cause of a gap, with evidence.
    </p>
    <p>The GPU may be in this machine, or reached through SSH or Slurm. Without one, it opens recorded results.</p>
  </description>
  <launchable type="desktop-id">warpmeter.desktop</launchable>
  <provides>
    <binary>warpmeter</binary>
    <binary>warpmeter-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
