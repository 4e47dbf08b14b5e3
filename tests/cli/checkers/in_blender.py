"""Run by Blender: imports FILE, and writes to OUT where its camera is on each of COUNT frames."""

import json
import math
import sys

import addon_utils
import bpy

file, count, out = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = 24
if file.endswith(".gltf"):
    first = 0
    bpy.ops.import_scene.gltf(filepath=file)
else:
    first = 1
    addon_utils.enable("io_anim_nuke_chan")
    bpy.ops.object.camera_add()
    bpy.ops.import_scene.import_chan(filepath=file, rotation_order="ZXY")
camera, = (each for each in scene.objects if each.type == "CAMERA")

frames = []
for index in range(int(count)):
    scene.frame_set(first + index)
    axes = camera.matrix_world.transposed()
    frames.append({"position": axes[3][:3], "forward": (-axes[2])[:3], "up": axes[1][:3],
                   "fov": math.degrees(camera.data.angle_y)})
with open(out, "w") as text:
    json.dump(frames, text)
