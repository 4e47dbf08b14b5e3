// A span of the program as a video file. A replay of the log is stepped frame by frame, so the file
// is smooth however slowly this machine draws.
import { CamsyncError } from 'camsync';
import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  WebMOutputFormat,
} from 'mediabunny';
import { make } from '../page/dom';
import type { Painter } from '../scene/painter';
import { ASPECT, type Show } from './show';

export const VIDEO_SECONDS_MAX = 600;
const FRAMES_PER_SECOND = 30;

export interface VideoSpan {
  /** Room time. */
  from: number;
  seconds: number;
  /** In pixels. */
  height: number;
}

/** `report` is given the share done, and gives false to stop. Then there is no file. */
export async function recordVideo(
  show: Show,
  painter: Painter,
  { from, seconds, height }: VideoSpan,
  report: (share: number) => boolean,
): Promise<{ data: Blob; extension: string } | undefined> {
  const size = { width: Math.round(height * ASPECT), height };
  if (!isSecureContext) throw new CamsyncError('a browser encodes video only on a page at localhost or behind https');
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'vp8'], size);
  if (!codec) throw new CamsyncError('this browser cannot encode video');
  await show.history.catchUp(show.status);

  const canvas = make('canvas', size);
  const format = codec === 'avc' ? new Mp4OutputFormat() : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const source = new CanvasSource(canvas, { codec, quality: new Quality('high') });
  const frames = Math.max(1, Math.round(seconds * FRAMES_PER_SECOND));
  const replay = show.history.replay();
  try {
    output.addVideoTrack(source, { frameRate: FRAMES_PER_SECOND });
    await output.start();
    show.cast.seek(replay, from);
    for (let frame = 0; frame < frames; frame++) {
      if (!report(frame / frames)) return undefined;
      await show.cast.prepare(replay);
      show.cast.advance(replay, frame ? 1 / FRAMES_PER_SECOND : 0, true);
      painter.sync(replay, replay.roster());
      painter.paint(show.cast.players, [{ canvas, pose: replay.solve(null, ASPECT), names: false }]);
      await source.add(frame / FRAMES_PER_SECOND, 1 / FRAMES_PER_SECOND);
      await new Promise((resume) => setTimeout(resume)); // so that the page goes on serving its link
    }
    await output.finalize();
    return { data: new Blob([output.target.buffer ?? ''], { type: format.mimeType }), extension: format.fileExtension };
  } finally {
    replay.close();
    if (output.state !== 'finalized') await output.cancel();
  }
}
