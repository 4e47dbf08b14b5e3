import { schema } from "@colyseus/schema";

export const Camera = schema({ yaw: "float32" });
export const Show = schema({ cameras: { map: Camera } });
