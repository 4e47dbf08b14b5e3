// camsync for browsers and Node: libcamsync as wasm. docs/web.md is the manual.
export type { Quaternion, Values, Vec3 } from './abi.js';
export * from './axes.js';
export * from './client.js';
export * from './director.js';
export { CamsyncError, type ErrorCode } from './error.js';
export * from './level.js';
export * from './log.js';
export { AXES, BONES, EASES, parameter, parameters, ROLES } from './parameters.js';
export type { Axes, Bone, Ease, Id, Param, ParamName, ParamValues, Role } from './parameters.js';
export * from './pose.js';
export type { RailPoint } from './rail.js';
export * from './recording.js';
export { type CastFunction, init, version } from './runtime.js';
export * from './tokens.js';
