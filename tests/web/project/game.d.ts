// What the manual's examples take from the game around them.
declare const game: {
  players: { id: number; name: string; head: [number, number, number]; facing: number }[];
  camera: import('three').PerspectiveCamera;
  aspect: number;
  levelGeometry: import('three').BufferGeometry;
};
