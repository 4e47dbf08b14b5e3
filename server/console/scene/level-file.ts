// A level from a file that is dropped on the page. OBJ is read by the library, and glTF by three.js.
import { type Axes, CamsyncError, fromAxes, Level } from 'camsync';
import * as THREE from 'three';
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/examples/jsm/loaders/GLTFLoader.js';

const FILE_MAX_MIB = 256;

interface Document {
  buffers?: { uri?: string }[];
  meshes?: { primitives: { material?: number }[] }[];
}

/** Leaves out materials, and fetches nothing: a buffer is in the file, or the file is refused. */
function geometryAlone(parser: GLTFParser): GLTFLoaderPlugin {
  const { buffers = [], meshes = [] } = parser.json as Document;
  const loadBinaryChunk = parser.loadBuffer.bind(parser);
  for (const { primitives } of meshes) for (const primitive of primitives) delete primitive.material;
  parser.loadBuffer = async (index) => {
    const uri = buffers[index]?.uri;
    if (uri === undefined) return loadBinaryChunk(index);
    const [, base64] = /^data:[^,]*;base64,(.*)$/s.exec(uri) ?? [];
    if (base64 === undefined) throw new CamsyncError('its data is in another file: save it as one .glb');
    return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)).buffer;
  };
  return { name: 'geometry alone' };
}

function addTriangles(mesh: THREE.Mesh, toWorld: THREE.Matrix4, positions: number[], indices: number[]): void {
  const { index } = mesh.geometry;
  const position = mesh.geometry.getAttribute('position');
  const first = positions.length / 3;
  const vertex = new THREE.Vector3();
  for (let each = 0; each < position.count; each++)
    positions.push(...vertex.fromBufferAttribute(position, each).applyMatrix4(toWorld));
  // A mirror turns triangles inside out.
  const order = toWorld.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
  for (let corner = 0; corner + 3 <= (index ?? position).count; corner += 3)
    for (const step of order) indices.push(first + (index ? index.getX(corner + step) : corner + step));
}

async function readGltf(bytes: ArrayBuffer): Promise<Level> {
  const { scene } = await new GLTFLoader().register(geometryAlone).parseAsync(bytes, '');
  const positions: number[] = [];
  const indices: number[] = [];
  scene.updateMatrixWorld();
  scene.traverse((node) => {
    if (node instanceof THREE.Mesh) addTriangles(node as THREE.Mesh, node.matrixWorld, positions, indices);
  });
  return Level.fromMesh({ positions, indices });
}

function readObj(bytes: Uint8Array, axes: Axes): Level {
  const level = Level.read(bytes);
  if (axes === 'gltf') return level;
  const { positions, indices } = level.mesh();
  level.close();
  const [x, y, z] = [fromAxes(axes, [1, 0, 0]), fromAxes(axes, [0, 1, 0]), fromAxes(axes, [0, 0, 1])];
  const toOwn = new THREE.Matrix4().makeBasis(
    new THREE.Vector3(...x),
    new THREE.Vector3(...y),
    new THREE.Vector3(...z),
  );
  new THREE.BufferAttribute(positions, 3).applyMatrix4(toOwn);
  return Level.fromMesh({ positions, indices: toOwn.determinant() < 0 ? indices.reverse() : indices });
}

/** In camsync's own axes. An OBJ is taken to be in `axes`; glTF has its own. The caller closes it. */
export async function readLevelFile(file: File, axes: Axes = 'gltf'): Promise<Level> {
  try {
    if (file.size > FILE_MAX_MIB << 20) throw new CamsyncError(`the limit is ${FILE_MAX_MIB} MiB`);
    const bytes = await file.arrayBuffer();
    const isGltf = /^(glTF|\s*\{)/.test(new TextDecoder().decode(bytes.slice(0, 256)));
    return isGltf ? await readGltf(bytes) : readObj(new Uint8Array(bytes), axes);
  } catch (error) {
    const cause = error instanceof Error ? error.message.replace(/^THREE\.\w+: /, '') : 'it could not be read';
    throw new CamsyncError(`${file.name}: ${cause}`);
  }
}
