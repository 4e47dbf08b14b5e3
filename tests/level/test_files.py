"""Level files, as the command line reads them."""

import base64
import json
import struct
import subprocess

import pytest

from programs import BUILD

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"
HALVES = [[0, 0, 0, 1, 0, 0, 1, 1, 0], [0, 0, 0, 1, 1, 0, 0, 1, 0]]


def probe(path, *arguments):
    return subprocess.run([BUILD / "bin/level_probe", path, *map(str, arguments)],
                          capture_output=True, text=True, timeout=100)


@pytest.fixture
def level(tmp_path):
    """Writes a file, and gives its triangles, or with `refused` the error."""
    def read(content, *arguments, refused=False):
        if isinstance(content, dict):
            content = json.dumps(content)
        path = tmp_path / "map"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        done = probe(path, *arguments)
        assert done.returncode == refused, done.stderr
        if refused:
            assert done.stderr.startswith(f"{str(path)[:120]}: ") and done.stderr.count("\n") == 1
            return done.stderr
        return [[round(float(n), 5) for n in line.split()] for line in done.stdout.splitlines()]
    return read


@pytest.mark.parametrize("content", [
    SQUARE, SQUARE.rstrip(), SQUARE.upper(), SQUARE.replace("\n", "\r\n"),
    SQUARE.replace("\n", "\r"), SQUARE.replace(" ", " \t").replace("\n", " # note \\\n\n  "),
    SQUARE.replace(" ", "\u00a0"), SQUARE.encode("utf-8-sig"), SQUARE.encode("utf-16"),
    ("\ufeff" + SQUARE).encode("utf-16-be"), SQUARE.replace("2 3", "2\\\r\n3"),
    SQUARE.replace("f 1 2 3 4", "f -4 -3 -2 -1\nv 9 9 9"),
    "f 1 2 3 4\n" + SQUARE.replace("f 1 2 3 4", ""),
    "mtllib a b.mtl\no caf\xe9\nvt 0 0\nvn 0 0 1\ns off\nusemtl x\nl 1 2\n".encode("latin-1")
    + SQUARE.replace("1 2 3 4", "1/1 2//1 3/1/1 4").replace("1 1 0", "1. +1e0 -.0 1 0 0").encode(),
])
def test_an_obj_reads_the_same_however_it_was_saved(level, content):
    assert level(content) == HALVES


@pytest.mark.parametrize("start", range(8))
def test_a_concave_face_leaves_its_doorway_open(level, start):
    outline = [(0, 0), (1, 0), (1, 2), (2, 2), (2, 0), (3, 0), (3, 3), (0, 3)]
    triangles = level("".join(f"v {x} {y} 0\n" for x, y in outline)
                      + "f " + " ".join(str((start + i) % 8 + 1) for i in range(8)))
    areas = [((t[3] - t[0]) * (t[7] - t[1]) - (t[6] - t[0]) * (t[4] - t[1])) / 2 for t in triangles]
    assert min(areas) >= 0 and sum(areas) == 9 - 2


@pytest.mark.parametrize("content, cause", [
    ("", "no faces"), ("v 0 0 0\n", "no faces"),
    (SQUARE + "v 1 2", "line 6: a vertex needs x, y and z"),
    (SQUARE + "v 1,5 2 3", 'line 6: "1,5" is not a number; OBJ has decimal points'),
    (SQUARE + "v nan 2 3", "not a number"), (SQUARE + "v 1e39 2 3", "within 1e9"),
    (SQUARE + "v " + "1" * 300 + " 2 3", "not a number"),
    (SQUARE + "f 1 2 5", "line 6: a face uses vertex 5, but there are only 4"),
    (SQUARE + "f 1 2 -5", "only 4 before it"), (SQUARE + "f 0 1 2", "the first is 1"),
    (SQUARE + "f 1 2", "3 corners"), (SQUARE + "f" + " 1" * 4097, "at most 4096 corners"),
    (SQUARE + "surf 0 1 0 1 1 2 3 4", "free-form"),
    (SQUARE + "\0\0\0\0", "line 6"), (b"\x89PNG\x1b[2J", "not a statement of an OBJ file"),
])
def test_a_broken_obj_is_refused_by_line_and_cause(level, content, cause):
    assert cause in level(content, refused=True)


def test_a_missing_or_oversized_file_is_refused_without_being_read(tmp_path):
    assert "No such file" in probe(tmp_path / "absent.obj").stderr
    assert "Is a directory" in probe(tmp_path).stderr
    with open(tmp_path / "huge.obj", "wb") as huge:
        huge.truncate(2**30 + 1)
    assert "at most 1 GiB" in probe(tmp_path / "huge.obj").stderr


def test_an_obj_in_unreal_s_axes_is_converted_and_still_faces_up(level):
    [triangle] = level("v 0 0 100\nv 100 0 100\nv 0 100 100\nf 1 2 3", 3)
    assert triangle[1::3] == [1, 1, 1]
    assert triangle[5] * triangle[6] - triangle[3] * triangle[8] == 1


# Four corners, each with 4 bytes of something else after it, and then the indices.
BUFFER = (struct.pack("<16f", 0, 0, 0, 7, 1, 0, 0, 7, 1, 1, 0, 7, 0, 1, 0, 7)
          + struct.pack("<6H", 0, 1, 2, 0, 2, 3))


def gltf(primitive=(), positions=(), **changes):
    uri = "data:application/octet-stream;base64," + base64.b64encode(BUFFER).decode()
    return {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0}, "indices": 1, **dict(primitive)}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", **dict(positions)},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 64, "byteStride": 16},
                        {"buffer": 0, "byteOffset": 64, "byteLength": 12}],
        "buffers": [{"byteLength": len(BUFFER), "uri": uri}], **changes}


def glb():
    text = json.dumps(gltf(buffers=[{"byteLength": len(BUFFER)}])).encode()
    text += b" " * (-len(text) % 4)
    chunks = (struct.pack("<I4s", len(text), b"JSON") + text
              + struct.pack("<I4s", len(BUFFER), b"BIN") + BUFFER)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def test_gltf_reads_whole_or_binary_or_beside_its_buffer_and_needs_no_textures(level, tmp_path):
    (tmp_path / "the map.bin").write_bytes(BUFFER)
    beside = gltf(buffers=[{"byteLength": len(BUFFER), "uri": "the%20map.bin"}],
                  images=[{"uri": "absent.png"}])
    marked = ("\r\n" + json.dumps(gltf(), indent=1)).encode("utf-8-sig")
    assert level(gltf()) == level(glb()) == level(beside) == level(marked) == HALVES


def test_gltf_nodes_place_turn_scale_and_mirror_their_meshes(level):
    quarter = [0, 0, 0.5**0.5, 0.5**0.5]
    mirror = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]
    nodes = [{"translation": [10, 0, 0], "rotation": quarter, "children": [1]},
             {"mesh": 0, "scale": [2, 3, 1], "translation": [1, 0, 0]},
             {"mesh": 0, "matrix": mirror}, {"mesh": 0}]
    triangles = level(gltf(nodes=nodes, scenes=[{"nodes": [3]}, {"nodes": [0, 2]}], scene=1))
    assert len(triangles) == 4
    assert [10, 1, 0, 10, 3, 0, 7, 3, 0] in triangles
    assert [0, 0, 5, -1, 1, 5, -1, 0, 5] in triangles


def test_gltf_fans_strips_and_sparse_accessors_are_read(level):
    def unindexed(mode):
        return gltf(meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "mode": mode}]}])

    assert level(unindexed(6)) == HALVES
    assert level(unindexed(5)) == [HALVES[0], [1, 0, 0, 0, 1, 0, 1, 1, 0]]
    assert "no faces" in level(unindexed(1), refused=True)
    sparse = {"count": 1, "indices": {"bufferView": 1, "componentType": 5123},
              "values": {"bufferView": 0, "byteOffset": 4}}
    assert level(gltf(positions={"sparse": sparse}))[0] == [0, 0, 7, 1, 0, 0, 1, 1, 0]


@pytest.mark.parametrize("content, cause", [
    ("{\"asset\":", "glTF: "), (glb()[:-9], "cut short"), (glb()[:15], "cut short"),
    ('{"extras":' + "[" * 99999, "nested"),
    (gltf(nodes=[{"children": [0]}]), "its own ancestor"),
    (gltf(nodes=[{"mesh": 4}]), "no mesh 4"),
    (gltf(nodes=[{"mesh": 0, "scale": [1]}]), "1 numbers where 3 belong"),
    (gltf(positions={"count": 5}), "past the end of buffer view 0"),
    (gltf(positions={"count": 3}), "an index past its 3 vertices"),
    (gltf(positions={"count": 2**40}), "at most 4000000 triangles"),
    (gltf(buffers=[{"byteLength": 76, "uri": "gone.bin"}]), "gone.bin"),
    (gltf(extensionsRequired=["KHR_draco_mesh_compression"]), "needs KHR_draco_mesh_compression"),
], ids=lambda value: str(value)[:20])
def test_a_broken_gltf_is_refused_by_cause(level, content, cause):
    assert cause in level(content, refused=True)
